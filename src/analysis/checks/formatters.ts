/** Whether a formatter, or a linter told to fix, has dealt with what a check found. */
import type { ToolCompleted } from '../../events/types.js';
import { areRelated, type Check, isInside } from './covering.js';
import { type Form, formOf } from './form.js';
import { stepsOf } from './steps.js';

const FORMATS = /\b(fmt|format|prettier|black|isort|rustfmt|gofmt|gofumpt|goimports|pint)\b|spotless/i;
/** These write only when a flag says so. */
const PRINTS = /^(prettier|gofmt|gofumpt|goimports|clang-format|shfmt|biome format)$/;
const WRITES = /^(-w|-i|--write)$/;
const FIXES = /^(--fix|--fix-only|--apply|--apply-unsafe|-a|-A|--autocorrect|--autocorrect-all)$/;
const ONLY_CHECKS = /check|^--(diff|dry-run|verify-no-changes|test)$/i;

const toolOf = ({ job, program }: Form): string =>
  program === 'biome' ? program : job.replace('rustfmt', 'cargo fmt').replace(/^(go fmt|gofumpt|goimports)$/, 'gofmt');

function effectOf({ job, program, script = '', flags }: Form): 'formats' | 'fixes' | undefined {
  const has = (flag: RegExp): boolean => flags.some((one) => flag.test(one));
  if (has(ONLY_CHECKS) || ONLY_CHECKS.test(script)) return undefined;
  if (FORMATS.test(job)) return !PRINTS.test(job) || has(WRITES) ? 'formats' : undefined;
  return has(FIXES) || /\bfix\b/.test(script) || (program === 'biome' && has(WRITES)) ? 'fixes' : undefined;
}

function dealsWith(fixer: Form, { form, failing = [] }: Check): boolean {
  const effect = effectOf(fixer);
  const touches = (file: string): boolean =>
    fixer.paths.some((path) => path.includes('*') || isInside(file, path) || file.endsWith(`/${path}`));
  const files = failing.length > 0 ? failing : form.paths;
  if (!effect || (fixer.paths.length > 0 && files.length > 0 && !files.some(touches))) return false;
  if (toolOf(fixer) === toolOf(form)) return true;
  // What a script runs is not known, so it goes by its name.
  return (
    Boolean(fixer.script ?? form.script) && areRelated(fixer, form) && (effect === 'fixes' || FORMATS.test(form.job))
  );
}

/** Whether a line got as far as its formatter. In `cargo fmt && cargo test`, a failing test does not undo the formatting. */
export function mayHaveRewritten({ status, stumble, checks = [] }: ToolCompleted): boolean {
  return !stumble && (status === 'ok' || checks.some(({ kind, outcome }) => kind !== 'lint' && outcome === 'failed'));
}

/** `line` ran after `failure`, or is the very line that ran it. */
export function isFixedBy(line: { command: string; dir?: string }, failure: Check, isSameLine: boolean): boolean {
  if (failure.kind !== 'lint') return false;
  const steps = stepsOf(line.command, line.dir).map(({ words, dir }) => ({
    form: formOf(words.join(' ').replace(/^(.* && |\w+=\S* )+/, '')),
    dir,
  }));
  const own = steps.findLastIndex(
    ({ form }) => String([form.job, form.flags]) === String([failure.form.job, failure.form.flags]),
  );
  if (isSameLine && own < 0) return false;
  return steps
    .slice(isSameLine ? own + 1 : 0)
    .some(({ form, dir }) => isInside(failure.dir ?? '', dir) && dealsWith(form, failure));
}
