/** When two commands are the same check. */
import { baseName } from '../../analysis/shell/paths.js';
import type { Invocation, ShellAnalysis } from '../../analysis/shell/types.js';
import { shortHash } from '../../platform/sha256.js';

/** Words that only find the program that follows them. */
const LAUNCHER =
  /^((npx|bunx|pnpx|uvx)( -y| --yes)?|(npm|pnpm|yarn|bundle) exec|(uv|poetry|pipenv) run|python[\d.]* -m|(ba|z|da)?sh) (?!-)/;

/** Flags that change what is printed, how it is run or when it gives up, and leave nothing out. */
const SWITCHES =
  /^(-v+|-q+|-s|-x|-race|-cover|-B|--(verbose|quiet|silent|(no-)?colou?rs?|(no-)?pretty|no-header|no-progress|nologo|batch-mode|coverage|cov|bail|run|ci|runInBand|no-cache|no-fail-fast|nocapture|locked|offline|no-daemon|stacktrace))(=.*)?$/;
const VALUED =
  /^(-count|-timeout|-coverprofile|--(reporters?|tb|loglevel|console|verbosity|cov-report|durations|maxfail|maxWorkers|workers|timeout|testTimeout))(=.*)?$/;

export interface CheckIdentity {
  /** The same for every spelling of a check, and different for a run that names a file or filters the tests. */
  key: string;
  /** Hashes of the flags that `key` leaves out. */
  extras: string[];
}

function withoutLaunchers(words: readonly string[]): readonly string[] {
  const launcher = LAUNCHER.exec(words.slice(0, 4).join(' '))?.[1];
  return launcher ? withoutLaunchers(words.slice(launcher.split(' ').length)) : words;
}

/** `npm t` is `npm run test`. `bun test` is Bun's own runner, and not the script. */
function asScript(program: string, words: string[]): string[] {
  const [first = '', ...rest] = words;
  if (!/^(npm|pnpm|yarn|bun)$/.test(program) || (program === 'bun' && /^(test|build)$/.test(first))) return words;
  return /^run(-script)?$/.test(first) ? ['run', ...rest] : ['run', first === 't' ? 'test' : first, ...rest];
}

export function identityOf(command: Invocation): CheckIdentity {
  const [typed = '', ...args] = withoutLaunchers([command.program, ...command.args]);
  const program = baseName(typed).replace(/\.(exe|cmd|bat)$/i, '');
  const words: string[] = [];
  const extras: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? '';
    if (VALUED.test(arg)) extras.push(arg.includes('=') ? arg : `${arg}=${args[++at]}`);
    else if (SWITCHES.test(arg)) extras.push(arg);
    else if (arg !== '--') words.push(arg.replace(/^\.\/(?=\w)|(?<=.)\/$/g, ''));
  }
  return { key: JSON.stringify([program, ...asScript(program, words)]), extras: extras.map(shortHash) };
}

/** Whether a run with these extras has all the flags that `wanted` names. */
export const hasExtras = (wanted: CheckIdentity, extras: readonly string[]): boolean =>
  wanted.extras.every((extra) => extras.includes(extra));

/** Whether `xargs` gives the command further arguments, which may narrow it. */
export function isFed({ program }: Invocation, { wrappers }: ShellAnalysis): boolean {
  return wrappers.some((one) => one.program === 'xargs' && one.args.some((word) => baseName(word) === program));
}

/** What a check's runs in one folder of the project are kept under. */
export const historyName = (key: string, dir: string = '.'): string => `${dir} ${key}`;
