import { ANY_KIND } from './formats/format.js';
import { type Sign, showsWork } from './signs.js';
import type { Check } from './types.js';

export interface Evidence {
  /** The signs that this check printed, in order. */
  own: Sign[];
  /** A failure was shown that may be this check's or another's. */
  suspected: boolean;
  /** A run without tests was shown that may be this check's. */
  mayBeEmpty: boolean;
}

function couldPrint(check: Check, { format, verdict, scope }: Sign): boolean {
  // pnpm and Yarn also report the exit status of a tool that they run directly.
  const relayed = scope === 'status' && format.tools.length === 0 && /^(?:pnpm|yarn)$/.test(check.run.program);
  if (check.tool && !format.tools.includes(check.tool) && !relayed && !format.anyTool) return false;
  // A test script fails when its build step does, but a passing build says nothing about the tests.
  return verdict === 'failed' || verdict === 'stopped' || format.kinds.includes(check.kind);
}

function narrow(checks: Check[], keep: (check: Check) => boolean): Check[] {
  const kept = checks.filter(keep);
  return kept.length > 0 ? kept : checks;
}

function likelyAuthors(sign: Sign, checks: readonly Check[], cleared: (check: Check) => boolean): Check[] {
  const { kinds, tools } = sign.format;
  let authors = checks.filter((check) => couldPrint(check, sign));
  if (sign.verdict === 'failed' || sign.verdict === 'stopped') authors = narrow(authors, (check) => !cleared(check));
  authors = narrow(authors, (check) => !check.run.silenced);
  authors = narrow(authors, (check) => kinds.includes(check.kind));
  // A format that every kind of check prints, such as a runner's exit line, favours none of them.
  if (tools.length === 0 || kinds.length >= ANY_KIND.length) return authors;
  // An earlier script stays a candidate: in `npm run build && npm run typecheck` either may have run tsc.
  const likeliest = authors.findIndex((check) => check.kind === kinds[0]);
  return likeliest < 0
    ? authors
    : authors.filter((check, at) => check.kind === kinds[0] || (at < likeliest && !check.tool));
}

/** Splits signs into runs, each ending in its summary and the counts or exit line that follow it. */
function splitRuns(signs: readonly Sign[]): Sign[][] {
  const runs: Sign[][] = [];
  let closed = true;
  for (const sign of signs) {
    if (runs.length === 0 || (closed && sign.scope !== 'tally' && sign.scope !== 'status')) {
      runs.push([]);
      closed = false;
    }
    runs.at(-1)?.push(sign);
    closed ||= sign.scope === 'run';
  }
  return runs;
}

/**
 * Assigns a command line's output to its checks, by tool, then by kind, then by order.
 * `cleared` says which checks the exit status shows to have passed.
 */
export function attribute(
  checks: readonly Check[],
  signs: readonly Sign[],
  cleared: (check: Check) => boolean,
): Evidence[] {
  const owners = new Map<Sign, Check>();
  const contested = new Map<string, { authors: Check[]; signs: Sign[] }>();
  for (const sign of signs) {
    const authors = likelyAuthors(sign, checks, cleared);
    if (authors.length === 1 && authors[0]) owners.set(sign, authors[0]);
    if (authors.length < 2) continue;
    const key = authors.map((author) => checks.indexOf(author)).join();
    const group = contested.get(key) ?? { authors, signs: [] };
    group.signs.push(sign);
    contested.set(key, group);
  }

  const suspects = new Set<Check>();
  const idle = new Set<Check>();
  const failing = new Set([...owners].filter(([sign]) => sign.verdict === 'failed').map(([, check]) => check));
  for (const { authors, signs: shared } of contested.values()) {
    const runs = splitRuns(shared);
    const oneEach = runs.length === authors.length && runs.every((run) => run.some(({ scope }) => scope === 'run'));
    if (oneEach) {
      for (const [at, author] of authors.entries()) for (const sign of runs[at] ?? []) owners.set(sign, author);
      continue;
    }
    const explained = authors.some((author) => failing.has(author));
    const doubt = shared.some(
      ({ verdict, scope }) => verdict === 'stopped' || (verdict === 'failed' && !(scope === 'status' && explained)),
    );
    if (doubt) for (const author of authors) suspects.add(author);
    const tooFew = shared.some(({ verdict }) => verdict === 'none') && shared.filter(showsWork).length < authors.length;
    if (tooFew) for (const author of authors) idle.add(author);
  }
  return checks.map((check) => ({
    own: signs.filter((sign) => owners.get(sign) === check),
    suspected: suspects.has(check),
    mayBeEmpty: idle.has(check),
  }));
}
