/** When one run of a check speaks for another. */
import type { CheckKind, CheckRun } from '../../events/values.js';
import { type Form, reachOf, TASK_RUNNER, workOf } from './form.js';

export interface Check extends Pick<CheckRun, 'kind' | 'command' | 'dir' | 'failed' | 'failing'> {
  form: Form;
}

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
  /^(npm|pnpm|yarn|bun|deno|turbo|nx|node|tsx|vitest|jest|mocha|playwright|cypress|eslint|oxlint|prettier|biome|(vue-)?tsc|vite|next)$/,
  /^(tox|nox|hatch|pdm|py\.?test|manage\.py|unittest|ruff|black|isort|flake8|pylint|mypy|pyright|ty)$/,
  /^(go|gotestsum|golangci-lint|staticcheck|gofmt)$/,
  /^(cargo|rustfmt)$/,
  /^(rake|rails|rspec|rubocop)$/,
  /^(composer|php|artisan|phpunit|pest|phpstan|psalm|pint)$/,
  /^(mvnw?|gradlew?|sbt)$/,
  /^dotnet$/,
  /^mix$/,
  /^(swift|swiftlint|xcodebuild)$/,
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

/** An npm script does not run pytest, though `make` may. */
export function shareEcosystem(a: Form, b: Form): boolean {
  const [one, other] = [a, b].map(({ program }) => ECOSYSTEMS.findIndex((tools) => tools.test(program)));
  const runsAnything = [a, b].some(
    ({ program, script }, at) => (TASK_RUNNER.test(program) || script) && [one, other][at] === -1,
  );
  return one === other || runsAnything;
}

/** Whether the two can be about the same code. */
export function areRelated(a: Form, b: Form): boolean {
  return END_TO_END.test(a.job) === END_TO_END.test(b.job) && shareEcosystem(a, b);
}

/** Whether the two differ only in their launcher, their spelling, or flags that neither add nor leave out anything. */
export function isSameCheck(a: Check, b: Check): boolean {
  return (
    a.kind === b.kind &&
    workOf(a.form, a.dir) === workOf(b.form, b.dir) &&
    String(a.form.demands) === String(b.form.demands)
  );
}

const demandsAsMuch = (a: Form, b: Form): boolean => b.demands.every((one) => a.demands.includes(one));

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
  if (a.job === b.job) return String(a.suite) === String(b.suite) && demandsAsMuch(a, b);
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
function mayCover(other: Check, check: Check): boolean {
  const [a, b] = [other.form, check.form];
  if (!reachesAsFar(other, check) || !areRelated(a, b)) return false;
  if (other.kind === 'build') return check.kind === 'typecheck';
  if (other.kind !== 'test') return false;
  if (check.kind === 'test')
    return a.script ? RUNS_ALL_TESTS.test(a.script) : a.suite.length === 0 && isMainScript(check);
  return COMPILES.test(b.program) && (check.kind !== 'lint' || b.job === 'go vet');
}

/** Whether `pass` ends `failure`. What only probably covers it counts once files were edited between the two. */
export function settles(pass: Check, failure: Check, isAfterEdit: boolean): boolean {
  // A missed coverage threshold names no test, and a run that measures nothing cannot meet it.
  const missedCoverage = /--cov/.test(failure.command) && !failure.failed && !failure.failing;
  if (missedCoverage && !/cov/.test(pass.command)) return false;
  return covers(pass, failure) || (isAfterEdit && mayCover(pass, failure));
}

/**
 * Whether `good` can be another way to do what `bad` is meant to. A script that the project made, or a suite of its
 * own, is meant to pass: when it does not, it is broken.
 */
export function isAlternative(good: Check, bad: Check): boolean {
  const [a, b] = [good.form, bad.form];
  const isBeside = good.kind === bad.kind && good.dir === bad.dir && String(a.parts) === String(b.parts);
  if (!isBeside || reachOf(a) !== 'whole' || !areRelated(a, b)) return false;
  if (b.suite.length > 0 && String(a.suite) !== String(b.suite)) return false;
  if (a.job === b.job && !demandsAsMuch(a, b)) return false;
  if (b.script) return a.script === b.script;
  return a.job === b.job || isMainScript(good) || (a.script !== undefined && good.kind === 'test');
}

/** Whether the command picks this failing test or file, by its name or its path. */
export function picks({ paths, filters }: Form, name: string): boolean {
  if (filters.length > 0)
    return filters.some((filter) => filter.split('|').some((part) => part.length > 2 && name.includes(part)));
  const place = name.replace(/ .*|\[[^/]*$/s, '');
  // A runner may name files from another folder than the command did.
  return paths.some((path) => isInside(place, path) || place.endsWith(`/${path}`) || path.endsWith(`/${place}`));
}
