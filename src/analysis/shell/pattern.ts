/** A command as a rule names it: a program, words that must follow in order, and flags that may stand anywhere. */
import { gitStep } from './git-step.js';
import { baseName, isCmdletName } from './paths.js';
import { among } from './programs/options.js';
import { POWERSHELL, SHELLS } from './programs/shells.js';
import type { Invocation } from './types.js';

export interface CommandPattern {
  program: string;
  words: string[];
  flags: string[];
  /** The first word is a subcommand, so it must come first: `git push` is not `git stash push`. */
  anchored: boolean;
}

/** Programs whose operands are files, hosts or targets, of which any may be the one that a rule names. */
const TAKE_LISTS = `rm rmdir cp mv ln cat less head tail touch mkdir chmod chown kill killall pkill curl wget ssh scp \
rsync make just rake gradle gradlew mvn mvnw pytest tee`;
/** Programs for which `-race` is one flag, and not four. */
const LONG_SINGLE_DASH = 'go find java javac terraform tofu xcodebuild ffmpeg gcc g++ clang openssl pwsh powershell';
/** Programs that run what follows `--`, with more in its environment. */
const SET_ENVIRONMENT = 'mise dotenv dotenvx doppler op infisical aws-vault';

/** PowerShell has aliases such as `rm` for these, so a rule that names the POSIX program means them too. */
const ALIASED = 'remove-item copy-item move-item get-content get-childitem set-location invoke-webrequest';

/** Other spellings of flags that rules often name, by program and subcommand. */
const SPELLINGS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  rm: { '-R': '-r', '--recursive': '-r', '--force': '-f' },
  npm: { '--global': '-g' },
  'git push': { '--force': '-f', '--delete': '-d' },
  'git commit': { '--no-verify': '-n', '--all': '-a' },
  'git add': { '--all': '-A', '--force': '-f' },
  'git clean': { '--force': '-f' },
  'git checkout': { '--force': '-f' },
  'git rebase': { '--interactive': '-i' },
};
const SUBCOMMANDS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  npm: { i: 'install', add: 'install', t: 'test', 'run-script': 'run' },
  pnpm: { i: 'install', t: 'test' },
  bun: { i: 'install' },
};

interface Operand {
  text: string;
  /** `maybe` follows a flag, whose value it could be. `yes` is known to be one. */
  isValue: 'yes' | 'maybe' | 'no';
}

interface Reading {
  program: string;
  operands: Operand[];
  flags: Set<string>;
}

const own = <T>(table: Readonly<Record<string, T>> | undefined, key: string): T | undefined =>
  table && Object.hasOwn(table, key) ? table[key] : undefined;
const programOf = (typed: string): string =>
  baseName(typed)
    .toLowerCase()
    .replace(/\.(exe|cmd|bat)$/, '');

function flagsIn(word: string, program: string, isGit: boolean): string[] {
  if (isCmdletName(program)) return [word.toLowerCase()];
  if (!/^-[a-zA-Z]{2,}$/.test(word) || among(LONG_SINGLE_DASH, program)) return [word];
  // What follows git's `m` is a message.
  return [...word.slice(1).replace(isGit ? /(?<=m).*/ : /$/, '')].map((letter) => `-${letter}`);
}

function read({ program: typed, args }: Invocation): Reading {
  const program = programOf(typed);
  const git = gitStep({ program, args });
  const operands: Operand[] = git?.verb ? [{ text: git.verb, isValue: 'no' }] : [];
  const spelled: string[] = git ? args.slice(0, args.length - git.rest.length).filter((word) => word[0] === '-') : [];
  let before = '';
  for (const word of git?.rest ?? args) {
    const isMessage = git !== undefined && /^(-[a-zA-Z]*m|--message)$/.test(before);
    const [, flag, value] = (!isMessage && /^(--?[^\s=]+|\+[\w.-]+(?=$))(?:=(.*))?$/s.exec(word)) || [];
    const isFlag = flag !== undefined && (flag[0] === '-' || program === 'cargo');
    if (isFlag) spelled.push(...flagsIn(flag, program, git !== undefined));
    if (isFlag && value !== undefined) operands.push({ text: value, isValue: 'yes' });
    if (!isFlag && !isMessage) {
      const follows = /^-[^=]+$/.test(before) && before !== '--';
      operands.push({ text: word, isValue: !follows ? 'no' : /^\d+$/.test(word) ? 'yes' : 'maybe' });
    }
    before = isMessage ? '' : word;
  }
  const first = operands.find(({ isValue }) => isValue !== 'yes');
  if (first) first.text = own(own(SUBCOMMANDS, program), first.text) ?? first.text;
  const spellings = own(SPELLINGS, git ? `git ${git.verb}` : program);
  const flags = new Set(spelled.filter((flag) => flag !== '--').map((flag) => own(spellings, flag) ?? flag));
  if (git?.verb === 'push' && operands.some(({ text }) => text.startsWith('+'))) flags.add('-f');
  return { program, operands, flags };
}

export function patternOf(typed: Invocation): CommandPattern {
  const { program, operands, flags } = read(typed);
  const [first] = operands;
  const anchored = first?.isValue === 'no' && /^[a-z][\w:-]*$/.test(first.text) && !among(TAKE_LISTS, program);
  return { program, words: operands.map(({ text }) => text), flags: [...flags], anchored };
}

/** `./dist/` is `dist`. */
const bare = (word: string): string => word.replace(/^\.\/(?=.)|(?<=.)\/$/g, '');

function hasWords({ words, anchored }: CommandPattern, operands: readonly Operand[], exact: boolean): boolean {
  let matched = 0;
  for (const { text, isValue } of operands) {
    if (matched < words.length && bare(text) === bare(words[matched] ?? '')) matched++;
    else if (anchored && matched === 0 ? isValue === 'no' : exact && isValue !== 'yes') return false;
  }
  return matched === words.length;
}

/** `bash deploy.sh` runs `deploy.sh`, and `mise exec -- go test` runs `go test`. */
function innerOf({ program, args }: Invocation): Invocation[] {
  let at = among(SET_ENVIRONMENT, program) ? args.indexOf('--') + 1 || -1 : -1;
  if (among(`${SHELLS} source .`, program)) {
    const script = args.findIndex((word) => !word.startsWith('-'));
    at = args.slice(0, script).some((flag) => /^-[a-z]*[cn]/.test(flag)) ? -1 : script;
  }
  if (POWERSHELL.test(program)) at = args.findIndex((word) => /\.ps1$/i.test(word) && !word.includes(' '));
  return at < 0 ? [] : [{ program: args[at] ?? '', args: args.slice(at + 1) }];
}

/** A command, read once for all the patterns that are tried on it. */
export class Candidate {
  private readonly readings: Reading[];

  constructor(readonly command: Invocation & { invoked?: string }) {
    const { cmdlet } = command;
    const asProgram = cmdlet && !among(ALIASED, cmdlet.program) ? [] : [command, ...innerOf(command)];
    const asCmdlet = cmdlet?.program ? [cmdlet, { ...cmdlet, program: command.invoked ?? '' }] : [];
    this.readings = [...asProgram, ...asCmdlet].map(read);
  }

  /** With `exact`, the command has no further words but flags. */
  matches(pattern: CommandPattern, exact: boolean = false): boolean {
    return this.readings.some(
      ({ program, operands, flags }) =>
        program === pattern.program &&
        pattern.flags.every((flag) => flags.has(flag)) &&
        hasWords(pattern, operands, exact),
    );
  }
}
