/** Which rules a call sets off, going by its text alone. The hook, `rules test` and the backtest all ask here. */
import { ownedByEach } from '../../analysis/scope/match.js';
import { Candidate } from '../../analysis/shell/pattern.js';
import type { Invocation } from '../../analysis/shell/types.js';
import { type CallFacts, inRepository, SEARCHERS } from '../../engine/describe.js';
import type { Place } from '../../engine/workspace/workspace.js';
import { unique } from '../../platform/lists.js';
import type { Rule } from './rule.js';

/** A rule, and what set it off: a command of the line, or files. */
export interface Firing {
  rule: Rule;
  command?: Invocation;
  files: string[];
}

export const pathsOf = (places: readonly Place[]): string[] => unique(inRepository(places).map(({ path }) => path));

/** `ls .env` names a file and takes nothing from it. `grep KEY .env` and `source .env` do. */
export function shown({ reads, searches, shell }: CallFacts): Place[] {
  if (!shell) return [...reads, ...searches];
  const { analysis } = shell;
  const looksInside = analysis.commands.some(({ program }) => SEARCHERS.has(program));
  return shell.filesBehind([...analysis.reads, ...analysis.inputs, ...(looksInside ? analysis.searches : [])]);
}

/** The rules with a trigger of that kind that name any of `paths`. */
export function firedByPaths(rules: readonly Rule[], kind: string, paths: readonly string[]): Firing[] {
  if (paths.length === 0) return [];
  const named = rules.flatMap((rule) =>
    rule.trigger.kind === kind && 'paths' in rule.trigger ? { rule, scope: rule.trigger.paths } : [],
  );
  const owned = ownedByEach(
    named.map(({ scope }) => scope),
    paths,
  );
  return named.flatMap(({ rule }, at) => (owned[at]?.length ? { rule, files: owned[at] } : []));
}

function firedByCommands(rules: readonly Rule[], { shell }: CallFacts): Firing[] {
  if (!shell) return [];
  const candidates = [...shell.analysis.commands, ...shell.analysis.wrappers].map((one) => new Candidate(one));
  return rules.flatMap((rule) => {
    const { trigger } = rule;
    if (trigger.kind !== 'run') return [];
    return candidates
      .filter((candidate) => trigger.commands.some(({ pattern }) => candidate.matches(pattern, trigger.exact)))
      .map(({ command }) => ({ rule, command, files: [] }));
  });
}

/** A rule comes once for each command that it matches, since its conditions may hold for only one of them. */
export function triggered(rules: readonly Rule[], facts: CallFacts): Firing[] {
  return [
    ...firedByCommands(rules, facts),
    ...firedByPaths(rules, 'edit', pathsOf(facts.writes)),
    ...(rules.some(({ trigger }) => trigger.kind === 'read') ? firedByPaths(rules, 'read', pathsOf(shown(facts))) : []),
  ];
}

/** The first firing of each rule. */
export function oncePerRule(firings: readonly Firing[]): Firing[] {
  return firings.filter(({ rule }, at) => firings.findIndex((other) => other.rule === rule) === at);
}
