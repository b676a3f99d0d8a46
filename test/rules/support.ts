import { Repo } from '../support/repo.js';

export const RULES = '.orchestration/rules.yaml';

/** A repository with these rules committed, and a session in its first turn. */
export function ruled(rules: string | object[], files: Record<string, string> = { 'a.txt': 'a\n' }) {
  const repo = Repo.create(files);
  repo.write(RULES, typeof rules === 'string' ? rules : JSON.stringify({ rules }));
  repo.commit();
  const session = repo.quickSession();
  session.start();
  return { repo, session };
}

/** The ids of the rules that have fired, in order. */
export const fired = (repo: Repo) => repo.events('rule.fired').map(({ rule }) => rule);
