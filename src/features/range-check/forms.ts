/** What a check's command says of how much it checks, and so when one run speaks for another. */
import { analyseShell } from '../../analysis/shell/analyse.js';
import type { Invocation } from '../../analysis/shell/types.js';
import type { CheckRun } from '../../events/values.js';
import { identityOf } from '../checks/identity.js';
import { isNarrow } from '../lessons/check-summary.js';

/** By program. Any other, such as `make`, may run a tool of any ecosystem. */
const ECOSYSTEMS: Record<string, RegExp> = {
  javascript:
    /^(npm|bun|deno|node|tsx|turbo|nx|vitest|jest|mocha|playwright|cypress|(vue-)?tsc|eslint|biome|prettier|vite)$/,
  python: /^(python[\d.]*|py\.?test|unittest|tox|nox|hatch|pdm|mypy|pyright|ruff|black|isort|flake8|pylint)$/,
  go: /^(go|gofmt|gotestsum|golangci-lint|staticcheck)$/,
  rust: /^(cargo|rustfmt)$/,
  jvm: /^(mvnw?|gradlew?|sbt)$/,
  dotnet: /^dotnet$/,
  ruby: /^(ruby|rails|rake|rspec|rubocop)$/,
  php: /^(php|composer|phpunit|pest|phpstan|psalm|pint)$/,
  elixir: /^mix$/,
  swift: /^(swift|swiftlint|xcodebuild)$/,
};
const FORMATTER = /^(fmt|format|prettier|black|isort|rustfmt|gofmt|spotless)($|[:-]|[A-Z])/;
/** Tests that a project's usual script leaves out. */
const SEPARATE_SUITE = /playwright|cypress|e2e|integration/;
const RUNS_SCRIPTS = /^(npm|make|just|task|mise|rake|turbo|nx|tox|nox|hatch|pdm|composer|gradlew?|mvnw?|.*\.sh)$/;
/** Operands that leave nothing out: a tool's verbs, and the usual names for all of a project. */
const WHOLE = /^(run|test|check|ci|lint|build|vet|clippy|fmt|format|nextest|artisan|\.|\.\/\.\.\.)$/;
const ALL_CODE = /^(tests|spec|src)$/;
const PICKS = /^(-[mpwF]|--(lf|last-failed|changed|onlyChanged|shard|filter|workspace=.*|package|lib|doc))(=|$)/;
const NAMES_A_FILE = /^([\w@][\w@./-]*\.(?:[cm]?[jt]sx?|py|rb|go|rs|php|exs))(?::.*)?$/;

export interface Form {
  /** The same for every spelling of a check. */
  key: string;
  /** The program and its arguments, without launchers and the flags that leave nothing out. */
  words: string[];
  ecosystem?: string;
  /** A script or task of the project, where otherwise a tool is called directly. */
  isScript: boolean;
  /** It names files or filters tests. */
  isNarrow: boolean;
  /** The source files that it names. */
  files: string[];
}

type Formed = CheckRun & Form;

/** As `vitest run login` and `cargo test -p api` do. A task runner's operands are its tasks. */
function picksPart([program, ...args]: readonly string[], isScript: boolean): boolean {
  const isOperand = (word: string, at: number): boolean => !word.startsWith('-') && !args[at - 1]?.startsWith('-');
  const operands = args.filter(isOperand).slice(program === 'npm' ? 2 : 0);
  const takesFilters = program === 'npm' || !isScript;
  return args.some((word) => PICKS.test(word)) || (takesFilters && operands.some((word) => !WHOLE.test(word)));
}

export function formOf(command: string | Invocation): Form {
  const call =
    typeof command === 'string' ? (analyseShell(command).commands[0] ?? { program: command, args: [] }) : command;
  const [program = '', ...args]: string[] = JSON.parse(identityOf(call).key);
  // A script is the same under every package manager, and a linter that passes after fixing has passed.
  const isPackageScript = /^(pnpm|yarn|bun)$/.test(program) && (program !== 'bun' || args[0] === 'run');
  const words = [isPackageScript ? 'npm' : program, ...args.filter((word) => !/^--(fix|write)$/.test(word))];
  const isScript = RUNS_SCRIPTS.test(words[0] ?? '');
  const picking = words.filter((word) => !ALL_CODE.test(word));
  return {
    key: JSON.stringify(words),
    words,
    ecosystem: Object.keys(ECOSYSTEMS).find((name) => ECOSYSTEMS[name]?.test(words[0] ?? '')),
    isScript,
    isNarrow:
      isNarrow({ kind: 'test', outcome: 'unknown', command: picking.join(' ') }) || picksPart(picking, isScript),
    files: words.slice(1).flatMap((word) => NAMES_A_FILE.exec(word)?.[1] ?? []),
  };
}

export const isAkin = (a: Form, b: Form): boolean => !a.ecosystem || !b.ecosystem || a.ecosystem === b.ecosystem;

/** Whether `path` lies in `dir`. Neither is given for the project's root. */
export const isWithin = (dir: string | undefined, path: string | undefined): boolean =>
  !dir || `${path}/`.startsWith(`${dir}/`);

/** Whether it is about formatting, be it to check or to write. */
export const isFormatter = ({ words }: Form): boolean => words.slice(0, 3).some((word) => FORMATTER.test(word));

/** Whether `part` is the same command with more said of what to run: `pytest tests/a.py` of `pytest tests`. */
export function isPartOf(part: Form, whole: Form): boolean {
  const isBegun = whole.words.every((word, at) => {
    const other = part.words[at] ?? '';
    return other === word || (at > 0 && (other.startsWith(`${word}/`) || other.startsWith(`${word}::`)));
  });
  // Any other flag may ask for more, as `--all-features` does.
  return isBegun && (part.isNarrow || !part.words.slice(whole.words.length).some((word) => word.startsWith('-')));
}

export const isSameCheck = (a: Formed, b: Formed): boolean => a.kind === b.kind && a.dir === b.dir && a.key === b.key;

/** Whether a pass of `wide` says that `run` would pass too, as far as their commands show. */
export function covers(wide: Formed, run: Formed): boolean {
  if (wide.kind !== run.kind) return false;
  if (wide.dir === run.dir && isPartOf(run, wide)) return true;
  if (wide.isNarrow || !isWithin(wide.dir, run.dir) || !isAkin(wide, run)) return false;
  if (SEPARATE_SUITE.exec(run.key)?.[0] !== SEPARATE_SUITE.exec(wide.key)?.[0]) return false;
  if (isFormatter(wide) && !isFormatter(run)) return false;
  const isSameTool = wide.words[0] === run.words[0] && !wide.isScript;
  return run.isNarrow ? wide.isScript || run.isScript || isSameTool : wide.isScript && !run.isScript;
}
