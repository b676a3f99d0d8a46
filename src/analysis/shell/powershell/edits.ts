/** PowerShell has no `sed -i`. A line edits a file by reading it, replacing text and writing it back. */
import type { Arg, Effect, FileText } from '../model.js';
import { resolve } from '../paths.js';
import { patternOf, regexSource } from '../regex.js';
import { unknown } from '../scope.js';
import { GAP } from '../typed-text.js';

/** What only .NET's regular expressions and replacements have. */
const FOREIGN = /\(\?[a-z>]|\\[AZzGp]|\$[{_+0]/;

/** The content of the one file that is read, as lines or as a `whole`. */
export function contentOf(files: readonly Arg[], dir: string | undefined, whole: boolean): Arg | undefined {
  const [file, other] = files;
  const path = file && !other && !file.glob ? resolve(dir, file) : undefined;
  return path === undefined ? undefined : { ...unknown('$(…)'), known: GAP, from: { path, whole, substitutions: [] } };
}

/** A file's text after `-replace`, `-creplace` or the method `replace`. */
export function replaced(text: FileText | undefined, operator: string, from?: Arg, to?: Arg): FileText | undefined {
  if (!text) return undefined;
  const { substitutions, growth, ...rest } = text;
  if (!substitutions || !from?.literal || to?.literal === undefined) return rest;
  const isFixed = operator === 'replace';
  if (!isFixed && (!/^-[ic]?replace$/.test(operator) || FOREIGN.test(`${from.value} ${to.value}`))) return rest;
  const pattern = patternOf(
    isFixed ? regexSource(from.value, 'fixed') : from.value,
    isFixed || operator === '-creplace' ? 'g' : 'gi',
  );
  if (!pattern) return rest;
  const replacement = isFixed ? to.value.replaceAll('$', '$$$$') : to.value;
  return {
    ...rest,
    substitutions: [...substitutions, { pattern, to: replacement, lines: [1, -1], whole: text.whole }],
    growth: growth ?? to.value.length - from.value.length,
  };
}

/** Text that goes back into the file that it was made from builds on that file, and does not replace it. */
export function asEdit(files: readonly Arg[], text: Arg | undefined, dir: string | undefined): Effect | undefined {
  const [arg, other] = files;
  if (!text?.from || !arg || other || resolve(dir, arg) !== text.from.path) return undefined;
  const { substitutions, growth } = text.from;
  return {
    kind: 'write',
    hides: [text],
    swallows: true,
    consumes: true,
    writes: [{ arg, mode: 'modify', text: { substitutions }, growth }],
  };
}
