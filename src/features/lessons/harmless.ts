/**
 * Which commands may be taught unasked. The ledger can come from a stranger, and there is no end of ways to make a
 * program load other code, so these lists say what is plainly harmless and all else is in doubt.
 */

/** Matches a whole word against patterns that have spaces between them. */
const anyOf = (patterns: string): RegExp => new RegExp(`^(?:${patterns.trim().split(/\s+/).join('|')})$`);

const SETTING = anyOf(String.raw`
  (CI|NO_COLOR|FORCE_COLOR|HEADLESS|CGO_ENABLED|RUST_BACKTRACE|PYTHON(UNBUFFERED|UTF8|DONTWRITEBYTECODE|HASHSEED))=(\d|true|false)
  (NODE|RAILS|RACK|APP|MIX|FLASK)_ENV=(test|testing|dev|development|ci) (PORT|GOMAXPROCS|RUST_TEST_THREADS)=\d+
  TZ=[A-Za-z]+(/[A-Za-z_]+)? (LANG|LC_ALL|LC_CTYPE|PYTHONIOENCODING)=\w[\w.-]* TERM=dumb PYTHONPATH=src (GIT_)?PAGER=cat
  NODE_OPTIONS=["']?--(max[-_]old[-_]space[-_]size=\d+|openssl-legacy-provider|experimental-vm-modules)["']?`);

const NODE_TOOLS =
  'vitest jest mocha ava eslint prettier biome tsc vue-tsc playwright cypress vite next prisma turbo nx';
const PYTHON_TOOLS = 'pytest unittest ruff mypy pyright black flake8 pylint tox nox pip[\\d.]*';
const READERS = 'e?grep rg ls cat head tail wc stat du df';
const TOOL =
  anyOf(String.raw`${NODE_TOOLS} ${PYTHON_TOOLS} ${READERS} npm pnpm yarn bun deno node python[\d.]* py uv poetry
  go cargo g?make just mise task mvn gradle \./gradlew \./mvnw dotnet swift mix rspec rubocop rake rails phpunit docker podman
  (docker|podman)-compose golangci-lint ctest find fd g?sed g?timeout`);
const NODE_TOOL = anyOf(NODE_TOOLS);
const READER = anyOf(READERS);
/** Where a project's package manager installs its tools. */
const INSTALLED = /^(\.\/)?(\.?venv\/(bin|Scripts)|node_modules\/\.bin|vendor\/bin)\//;

/** What may come before the program. One that would download it names the programs that may follow. */
const PREFIXES: readonly [prefix: RegExp, next?: RegExp][] = [
  [/^(env|xvfb-run( -a)?|nvm use( v?[\d.]+)? &&|(source|\.) (\.\/)?\.?venv\/(bin|Scripts)\/activate &&)(?= )/],
  [/^((uv|poetry|pdm|hatch|pipenv) run|(bundle|pnpm) exec)(?= [^-])/],
  [/^(\.venv\/bin\/)?(python[\d.]*|py) -m(?= )/],
  [/^(npx|bunx|npm exec)( --no-install| --no)?(?= )/, NODE_TOOL],
  [/^(uvx|pipx run)(?= )/, anyOf(PYTHON_TOOLS)],
];

const FLAG = anyOf(String.raw`
  -- -v+ -[qx] -j\d* -race -short -count=\d+ --runInBand --run --ci --legacy-peer-deps --frozen-lockfile --locked --offline
  --no-(cache|watch|daemon|color|pager|coverage|threads|file-parallelism) --watch(All)?=false --noEmit --check --strict
  --coverage --headless --forceExit --release --workspace --all(-targets|-features)? --name-only --stat --oneline
  --verbose --quiet --silent --pool=(forks|threads) --(maxWorkers|workers|jobs|timeout|testTimeout|max-warnings)(=\d+)?`);
/** These pick tests, so what follows is a name. */
const PICKS = anyOf('-k -t -w -run --test --grep --testNamePattern --filter');
/** These change how much a check does, and never which program it starts. */
const TUNES =
  anyOf(String.raw`-cover -timeout(=\w+)? -tags(=[\w,]+)? --features(=[\w,-]+)? --no-default-features --lib -D --verify-no-changes
  --timeout=\w+ -F`);
const SCOPED_PACKAGE = /^@[\w-]+\/[\w.-]+$/;
/** Unlike other tools' configuration, TypeScript's runs nothing. */
const TSC_FLAG = anyOf('-p -b --project --build');
const JOB = anyOf('run compose test t check lint typecheck build vet fmt format clippy verify');
/** After these, a word names something to fetch or to run. */
const LAUNCHES = anyOf(`npx bunx pnpx uvx pipx dlx exec x install i add get create init source eval sh bash zsh env
  curl wget sudo xargs`);

const isName = (word: string): boolean => /^\w[\w:.-]*$/.test(word);
const isInProject = (word: string): boolean =>
  /^(?![-/@])[\p{L}\p{N}_./:@[\]-]+$/u.test(word) && !/:\/|(^|\/)\.\.(\/|$)/.test(word);
const isTool = (program: string): boolean => TOOL.test(program.replace(INSTALLED, ''));

/** How many words come before the program and are harmless. */
function prefixLength(words: readonly string[]): number {
  const lengthAt = (rest: readonly string[]): number => {
    if (SETTING.test(rest[0] ?? '')) return 1;
    if (rest[0] === 'export' && SETTING.test(rest[1] ?? '') && rest[2] === '&&') return 3;
    for (const [prefix, next] of PREFIXES) {
      const length = prefix.exec(rest.join(' '))?.[0].split(' ').length;
      if (length && (!next || next.test(rest[length] ?? ''))) return length;
    }
    return 0;
  };
  let at = 0;
  for (let length = lengthAt(words); length > 0; length = lengthAt(words.slice(at))) at += length;
  return at;
}

/** A folder of the project's own code. */
export function isOwnFolder(dir: string = ''): boolean {
  return dir === '' || (isInProject(dir) && !/(^|\/)(node_modules|\.git|\.orchestration)(\/|$)/i.test(dir));
}

/** Whether `works` runs only what the agent meant to with `fails`, or a well-known tool that does the same job. */
export function isHarmlessVariant(works: readonly string[], fails: readonly string[]): boolean {
  const start = prefixLength(works);
  const [program = '', ...args] = works.slice(start);
  const meant = fails.slice(prefixLength(fails));
  const isMeant = (word: string): boolean => meant.includes(word) && isInProject(word);
  const isSameProgram = program === meant[0] && isInProject(program);
  const unversioned = program.replace(INSTALLED, '').replace(/[\d.]+$/, '');
  if (!isSameProgram && !isTool(program) && !(isName(unversioned) && unversioned === meant[0])) return false;
  const runsScripts = /^(npm|pnpm|yarn)$/.test(program);
  return args.every((word, at) => {
    const before = args[at - 1] ?? program;
    if (word.startsWith('-')) return FLAG.test(word) || (READER.test(program) && /^-[a-zA-Z]+$/.test(word));
    if ([program, ...args.slice(0, at)].some((earlier) => LAUNCHES.test(earlier))) return false;
    const isScript = runsScripts && (before === 'run' || JOB.test(word.split(':')[0] ?? '')) && isName(word);
    return isMeant(word) || isScript || JOB.test(word) || /^\d+$/.test(word);
  });
}

/** A check's command up to its first word that may load other code. */
export function harmlessPart(command: string): string {
  const words = command.split(' ');
  const start = prefixLength(words);
  const doubt = words.findIndex((word, at) => {
    if (at < start) return false;
    const before = words[at - 1] ?? '';
    if (at > start && LAUNCHES.test(before)) return !(before === 'exec' && NODE_TOOL.test(word));
    if (/^(--filter|-F|-w|--workspace)$/.test(before) && SCOPED_PACKAGE.test(word)) return false;
    if (words[start] === 'cargo' && word === '-p') return false;
    if (words[start] === 'tsc' && TSC_FLAG.test(word)) return false;
    return !(isInProject(word) || FLAG.test(word) || PICKS.test(word) || TUNES.test(word));
  });
  return doubt < 0 ? command : [...words.slice(0, doubt), '…'].join(' ');
}

/** Whether an agent may be told, unasked, to run a check. */
export function isHarmlessCheck({ command, dir }: { command: string; dir?: string }): boolean {
  const words = command.split(' ');
  const [program = '', first = ''] = words.slice(prefixLength(words));
  const runsAnyCode =
    /(^|\/)(node|deno|bun|python[\d.]*|py|go|cargo|docker|podman)$/.test(program) &&
    !/^(--)?(test|vet|build|check|clippy|fmt|lint)$/.test(first);
  return isOwnFolder(dir) && isTool(program) && !runsAnyCode && harmlessPart(command) === command;
}
