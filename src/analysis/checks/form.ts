/** What a check's command runs, and how much of the project, told from its words alone. */

export interface Form {
  /** What only finds the program: `npx`, `uv run`. */
  launcher: string;
  program: string;
  /** The project's own script or task, if it runs one. */
  script?: string;
  /** The program with its subcommand or script: `go test`, `npm test`. */
  job: string;
  /** The packages of a workspace that it picks, and flags that leave some of the suite out. */
  parts: string[];
  /** Flags that make it another suite, such as build tags or a configuration. */
  suite: string[];
  /** Flags and further tasks that ask for more, so that a pass without them says too little. */
  demands: string[];
  /** The files and folders that it names. Empty for the whole. */
  paths: string[];
  /** What picks tests by name. */
  filters: string[];
  flags: string[];
}

const WORD = /(?:[^\s"']|"[^"]*"|'[^']*')+/g;
const LAUNCHERS = [
  '(npx|bunx|pnpx|uvx)( -y| --yes| --no-install)?',
  '(npm|pnpm|yarn|bundle|mise) exec( --)?',
  '(uv|poetry|pipenv|pdm) run( --(extra|group|with|python) \\S+| --[\\w=-]+)*',
  '(\\S*/)?(python[\\d.]*|py)( -m)?',
  '(php|ruby|bash|sh)',
  `(bash|sh) -l?c(?! ['"])`,
  '(dotenv|doppler|op|infisical) .{0,200}?--',
  '(docker|podman)([ -]compose( -f \\S+)?)? (exec|run)( -[euvw] \\S+| -[\\w=-]+)* \\S+',
];
const LAUNCHER = new RegExp(`^((${LAUNCHERS.join('|')}) (?!-))+`);
const ONE_COMMAND_FOR_SHELL = /(sh -l?c) (['"])([^'"&|;<>]*)\2$/;
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun|composer)$/;
export const TASK_RUNNER = /^(g?make|just|task|mise|rake|turbo|nx|tox|nox)$/;
const TAKES_SEVERAL_TASKS = /^(g?make|mvnw?|gradlew?)$/;
const HAS_SUBCOMMAND =
  /^(go|cargo|deno|dotnet|swift|mix|rails|bazel|sbt|mvnw?|gradlew?|biome|ruff|ty|playwright|cypress|next|vite|ng|golangci-lint|pre-commit|dart|flutter|manage\.py|artisan)$/;
/** Package managers also start these by name. */
const INSTALLED_TOOL = /^(vitest|jest|mocha|playwright|cypress|eslint|prettier|biome|tsc|vue-tsc)$/;

const FILTER =
  /^(-[tkgm]|-run|-Dtest|--(grep|tests?|test\w+Patterns?|filter|only|lf|last-failed|changed|onlyChanged|related|shard))$/;
const PACKAGE = /^(--filter|-F|-w|--workspace|--package|--prefix|-C|--dir|--cwd|-pl|--manifest-path)$/;
const LEAVES_OUT = /^(-short|--(lib|doc|bins))$/;
const EXCLUDES = /^--(ignore|exclude|deselect)$/;
const SUITE = /^(-tags|--features|--config|--project|-[cpf])$/;
const DEMANDS = /^(-D|--(all-features|all-targets|deny|strict|max-warnings|(include-)?ignored))$/;
/** Other flags whose value is the next word. */
const VALUED =
  /^(-[onjDW]|-count|-timeout|-parallel|-coverprofile|--(timeout|testTimeout|reporters?|deny|durations|cov-report|loglevel|console|verbosity|max-warnings|maxWorkers|workers|jobs|tb|ext|format|target|maxfail|cov|color))$/;
const FILE = /::|^[^*]*\.\w+(:\d+)?$/;
const SOURCE_FILE = /^([\w@][\w@./-]*\.(?:[cm]?[jt]sx?|py|rb|go|rs|php|exs))(?::.*)?$/;
/** The usual names for all of a project's code or tests. */
const ALL_CODE = /^(tests|spec|src)$/;

const isSwitch = (word: string, program: string): boolean =>
  (program === 'cargo' && word === '--workspace') ||
  (/^(node|tsx)$/.test(program) && word === '--test') ||
  (/^(prettier|go)$/.test(program) && /^-[cw]$/.test(word));

function listFor(form: Form, flag: string, next: string, isForRunner: boolean): string[] | undefined {
  if (EXCLUDES.test(flag) || (flag === '-m' && next.startsWith('not '))) return form.parts;
  if ((isForRunner && PACKAGE.test(flag)) || (form.program === 'cargo' && /^(-p|--package)$/.test(flag)))
    return form.parts;
  if (FILTER.test(flag)) return form.filters;
  return SUITE.test(flag) ? form.suite : undefined;
}

function addOperand(form: Form, word: string): void {
  const { program, job } = form;
  const isFirst = job === program;
  const runsScripts = PACKAGE_MANAGER.test(program) || TASK_RUNNER.test(program);
  if (TAKES_SEVERAL_TASKS.test(program) && word === 'clean') form.flags.push(word);
  // A variable, as in `make test PKG=./api`, may pick a part.
  else if (TASK_RUNNER.test(program) && /^\w+=/.test(word)) form.parts.push(word);
  else if (isFirst && HAS_SUBCOMMAND.test(program) && !/[/.]/.test(word))
    form.job = `${program} ${word.replace('nextest', 'test')}`;
  else if (/^(run|run-script|exec|discover)$/.test(word) && (isFirst || program === 'cargo')) form.flags.push(word);
  else if (isFirst && runsScripts && INSTALLED_TOOL.test(word)) Object.assign(form, { program: word, job: word });
  else if (isFirst && program === 'bun' && word === 'test' && !form.flags.includes('run')) form.job = 'bun test';
  else if (isFirst && runsScripts) {
    form.script = word === 't' ? 'test' : word;
    form.job = `${program} ${form.script}`;
  } else if (TAKES_SEVERAL_TASKS.test(program)) form.demands.push(word);
  else if (!/[/.]/.test(word) && /^(cargo test|vitest|jest|\w+ test(:.*)?)$/.test(job)) form.filters.push(word);
  else if (!/^\.(\/(\.\.\.)?)?$/.test(word)) form.paths.push(word.replace(/^\.\/|\/(\.\.\.)?$/g, ''));
}

export function formOf(typed: string): Form {
  const command = typed.replace(ONE_COMMAND_FOR_SHELL, '$1 $3');
  const launcher = LAUNCHER.exec(command)?.[0] ?? '';
  const [first = '', ...args] = (command.slice(launcher.length).match(WORD) ?? []).map((word) =>
    word.replace(/["']/g, ''),
  );
  const folder = first.slice(0, first.lastIndexOf('/') + 1);
  const program = first.slice(folder.length).replace(/\.(exe|cmd|bat)$/i, '');
  const form: Form = {
    launcher: launcher + folder,
    program,
    script: /^(.+)\.sh$/.exec(program)?.[1],
    job: program,
    parts: [],
    suite: [],
    demands: [],
    paths: [],
    filters: [],
    flags: [],
  };
  let isForRunner = PACKAGE_MANAGER.test(program) || TASK_RUNNER.test(program) || /^mvnw?$/.test(program);
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? '';
    if (word === '--') isForRunner = false;
    else if (word === 'workspace' && form.job === 'yarn') form.parts.push(args[++at] ?? '');
    else if (LEAVES_OUT.test(word)) form.parts.push(word);
    else if (!word.startsWith('-')) addOperand(form, word);
    else {
      const [flag = '', attached] = word.split(/=(.*)/s);
      const list = isSwitch(flag, form.program)
        ? undefined
        : listFor(form, flag, attached ?? args[at + 1] ?? '', isForRunner);
      const takesNext = attached === undefined && (list || VALUED.test(flag)) && !args[at + 1]?.startsWith('-');
      const value = takesNext ? args[++at] : attached;
      if (list) list.push(value ?? flag);
      else if (DEMANDS.test(flag)) form.demands.push(flag);
      else form.flags.push(flag);
    }
  }
  // Go goes into a folder's packages only when `...` says so.
  if (program === 'go' && args.some((word) => word.endsWith('...'))) form.demands.push('...');
  else if (program === 'go' && form.paths.length === 0) form.parts.push('.');
  return form;
}

/** `pinpoint` names files or tests, and `folders` only some folders. */
export function reachOf({ paths, filters }: Form): 'whole' | 'folders' | 'pinpoint' {
  if (filters.length > 0 || paths.some((path) => FILE.test(path))) return 'pinpoint';
  return paths.length > 0 ? 'folders' : 'whole';
}

/** Whether it leaves out some of what its job could check. `pytest tests` does not. */
export function isPartial({ parts, paths, filters }: Form): boolean {
  return parts.some((part) => part !== '.') || filters.length > 0 || paths.some((path) => !ALL_CODE.test(path));
}

export const sourceFilesOf = ({ paths }: Form): string[] => paths.flatMap((path) => SOURCE_FILE.exec(path)?.[1] ?? []);

/** The same for commands that differ only in their launcher, their spelling, or flags that leave nothing out. */
export function workOf({ program, job, parts, suite, paths, filters }: Form, dir: string = ''): string {
  // pnpm finds a package by its name from any folder.
  const where = program === 'pnpm' && /^[@\w]/.test(parts[0] ?? '') ? '' : dir;
  return JSON.stringify([where, job, parts, suite, paths, filters]);
}
