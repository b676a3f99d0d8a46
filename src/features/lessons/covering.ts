/** When one check does all that another does. */
import type { CheckKind } from '../../events/values.js';
import { type Form, reachOf, TASK_RUNNER } from './form.js';
import type { PastRun } from './history.js';

type Check = Pick<PastRun, 'kind' | 'dir' | 'form'>;

/** The names of a script that does all the checks of its kind. */
const MAIN_SCRIPT: Record<CheckKind, RegExp> = {
  test: /^tests?([:_-](all|ci|run|cov|coverage))?$/,
  lint: /^lint([:_-](all|ci|fix|check))?$/,
  typecheck: /^(type[:_-]?check|check[:_-]types|types|tsc)$/,
  build: /^build([:_-]all)?$/,
};
const RUNS_ALL_KINDS = /^(check|ci|verify|validate)([:_-]all)?$/;
const RUNS_ALL_TESTS = /^tests?[:_-](all|ci)$/;
const END_TO_END = /playwright|cypress|e2e|browser/;
/** These compile the code in order to test it. */
const COMPILES = /^(go|cargo|mvnw?|gradlew?|dotnet|swift|mix|sbt)$/;

const ECOSYSTEMS = [
  /^(npm|pnpm|yarn|bun|turbo|nx|node|vitest|jest|mocha|playwright|cypress|eslint|oxlint|prettier|biome|(vue-)?tsc|vite|next)$/,
  /^(tox|nox|pytest|unittest|ruff|black|isort|flake8|pylint|mypy|pyright|ty)$/,
  /^(go|gotestsum|golangci-lint|staticcheck|gofmt)$/,
  /^(cargo|rustfmt)$/,
  /^(rake|rails|rspec|rubocop)$/,
  /^(composer|php|phpunit|pest|phpstan)$/,
];

export const isInside = (path: string, folder: string): boolean =>
  folder === '' || path === folder || path.startsWith(`${folder}/`) || path.startsWith(`${folder}::`);

/** Whether some run shows that the project has a wider check than this one, of its kind. */
export function hasWider(check: Check, runs: readonly Check[]): boolean {
  return runs.some(
    ({ kind, dir = '', form }) =>
      kind === check.kind &&
      reachOf(form) === 'whole' &&
      isInside(check.dir ?? '', dir) &&
      areRelated(form, check.form),
  );
}

export const isMainScript = ({ kind, form }: Check): boolean => MAIN_SCRIPT[kind].test(form.script ?? '');

/** Whether the two can be about the same code: an npm script does not run pytest, though `make` may. */
export function areRelated(a: Form, b: Form): boolean {
  const [one, other] = [a, b].map(({ program }) => ECOSYSTEMS.findIndex((tools) => tools.test(program)));
  const runsAnything = [a, b].some(({ program }, at) => TASK_RUNNER.test(program) && [one, other][at] === -1);
  return END_TO_END.test(a.job) === END_TO_END.test(b.job) && (one === other || runsAnything);
}

function reachesAsFar({ dir = '', form: wide }: Check, { dir: within = '', form: part }: Check): boolean {
  const isAmong = (some: string[], all: string[]): boolean =>
    all.length === 0 || (some.length > 0 && some.every((one) => all.some((other) => isInside(one, other))));
  return (
    (dir === within || (isInside(within, dir) && reachOf(wide) === 'whole')) &&
    isAmong(part.parts, wide.parts) &&
    isAmong(part.paths, wide.paths) &&
    isAmong(part.filters, wide.filters)
  );
}

/** Whether `wide` is the same job on as much or more, or the project's script for it. */
export function covers(wide: Check, part: Check): boolean {
  const [a, b] = [wide.form, part.form];
  if (!reachesAsFar(wide, part)) return false;
  if (a.job === b.job) return String(a.suite) === String(b.suite);
  if (!a.script || !areRelated(a, b)) return false;
  if (wide.kind === part.kind && a.script === b.script) return true;
  // Tests behind a build tag or a configuration of their own are often left out of the script.
  if (part.kind === 'test' && b.suite.length > 0) return false;
  const isPlain = !b.script || isMainScript(part);
  if (RUNS_ALL_KINDS.test(a.script))
    return isPlain && (wide.kind === part.kind || /^(lint|typecheck)$/.test(part.kind));
  return isPlain && wide.kind === part.kind && isMainScript(wide);
}

/** Whether `other` probably does what `check` does: a build checks types, and a script runs some tool. */
export function mayCover(other: Check, check: Check): boolean {
  const [a, b] = [other.form, check.form];
  if (!reachesAsFar(other, check) || !areRelated(a, b)) return false;
  if (other.kind === 'build') return check.kind === 'typecheck';
  if (other.kind !== 'test') return false;
  if (check.kind === 'test')
    return a.script ? RUNS_ALL_TESTS.test(a.script) : a.suite.length === 0 && isMainScript(check);
  return COMPILES.test(b.program) && (check.kind !== 'lint' || b.job === 'go vet');
}
