/** Tells a command from other code, and makes sure that a rule against it spares what is recommended. */
import { analyseShell } from '../../analysis/shell/analyse.js';
import { Candidate } from '../../analysis/shell/pattern.js';
import { among } from '../../analysis/shell/programs/options.js';
import { namedCommand } from '../rules/file/command.js';

const INSTALLERS = 'npm npx pnpm pnpx yarn bun bunx pip pip3 pipx pipenv poetry conda uv uvx brew apt apt-get';
/** Names that mean a program even alone. */
const PROGRAMS = `${INSTALLERS} sudo sed awk grep rg curl wget rm pkill killall ssh scp rsync python python3 node ts-node \
tsx deno tsc pytest jest vitest mocha eslint prettier biome black flake8 mypy ruff docker docker-compose podman kubectl \
helm terraform tofu pulumi git gh cargo rustfmt gofmt mvn gradle xcodebuild psql mysql vercel wrangler`;
/** Alone, these are as likely to be a function, a keyword or a library. */
const PROGRAMS_WITH_WORDS = `go make just cat find kill chmod rails rake bundle composer php dotnet swift flutter dart mix \
prisma drizzle-kit supabase firebase expo next vite turbo nx playwright alembic aws gcloud az bazel cmake nix mise`;

const WORDS = /^[\w./][\w./-]*( [\w@./:=+~-]+)*$/;
const SCRIPT = /^(\.\/|bin\/)[\w./-]+$|\.(sh|bash|ps1)$/;
/** Only where it can go without the rule growing wider: `npm install <package>` does not forbid `npm install`. */
const PLACEHOLDER = /(?<=^\S+|\b(?:run|exec|pip3? install|(?:yarn|pnpm|bun|poetry|uv) add))( (<[\w -]+>|\.{3}|…))+$/;

export interface CommandContext {
  /** The verb was "run", so what follows is not a function or a type. */
  isRun: boolean;
  /** Programs that the document's shell examples start. */
  shown: ReadonlySet<string>;
}

/** The commands that a code span names. */
export function commandsNamedBy(span: string, { isRun, shown }: CommandContext): string[] {
  if (span === '--no-verify') return ['git commit --no-verify', 'git push --no-verify'];
  const text = span.replace(/^\$ /, '').replace(PLACEHOLDER, '');
  // A rule cannot hold on to `--`, a pipe, a variable or a wildcard, so it would forbid more than was meant.
  if (!WORDS.test(text) || /( --$| -- (?!\.$)|\.{3})/.test(text)) return [];
  const [program = '', ...rest] = text.split(' ');
  const isKnown = among(PROGRAMS_WITH_WORDS, program) || shown.has(program);
  const isCommand =
    among(PROGRAMS, program) ||
    SCRIPT.test(program) ||
    (rest.length > 0 ? isKnown || (isRun && /^[a-z][a-z\d-]*$/.test(program)) : isKnown && isRun);
  return isCommand ? [text] : [];
}

/** Whether a rule against `command` would fire on the shell line. */
export function firesOn(command: string, line: string, exact: boolean = false): boolean {
  const program = /[\w-]+(?=\.\w+( |$)| |$)/.exec(command)?.[0] ?? '';
  // Spares most pairs the parsing.
  if (!line.toLowerCase().includes(program.toLowerCase())) return false;
  const named = namedCommand(command);
  if (typeof named === 'string') return false;
  const { commands, wrappers } = analyseShell(line.replace(/<([\w ./-]+)>/g, 'x'));
  return [...commands, ...wrappers].some((one) => new Candidate(one).matches(named.pattern, exact));
}

/** How a rule against `command` must match so that it spares the `recommended` code. Undefined if none can. */
export function matchingFor(
  command: string,
  recommended: readonly string[],
  isBare: boolean,
): 'any' | 'exact' | undefined {
  // "Pass `--run`" recommends the same command with a flag.
  const withFlags = command.includes(' -') ? [] : recommended.filter((code) => code.startsWith('-'));
  const lines = [...recommended.filter((code) => code !== command), ...withFlags.map((flags) => `${command} ${flags}`)];
  if (!isBare && !lines.some((line) => firesOn(command, line))) return 'any';
  const isNeverBare = among(`${INSTALLERS} git python python3 node`, command);
  if (isNeverBare) return lines.some((line) => firesOn(command, line)) ? undefined : 'any';
  return lines.some((line) => firesOn(command, line, true)) ? undefined : 'exact';
}
