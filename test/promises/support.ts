import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { Repo, scratch } from '../support/repo.js';

export const inPackage = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const fixture = (path: string) => inPackage(`test/fixtures/promises/${path}`);
export const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));
export const linesOf = (text: string) => text.split('\n').filter(Boolean);
export const jsonLines = (text: string) => linesOf(text).map((line) => JSON.parse(line));
export const released = (snapshot: string) => linesOf(readFileSync(fixture(`released/${snapshot}.txt`), 'utf8'));

/** Holds `facts` against a snapshot of what has been released, one fact a line. An update only ever adds lines. */
export function expectReleased(snapshot: string, facts: string[]) {
  if (process.env.UPDATE_PROMISES === '1') {
    const grown = [...new Set([...released(snapshot), ...facts])].sort();
    writeFileSync(fixture(`released/${snapshot}.txt`), `${grown.join('\n')}\n`);
  }
  const promised = released(snapshot);
  const lost = promised.filter((fact) => !facts.includes(fact));
  expect(lost, `released/${snapshot}.txt promises these, and the build has lost or changed them`).toEqual([]);
  const fresh = [...new Set(facts)].filter((fact) => !promised.includes(fact));
  const howToAdd = 'To promise them for good, run "UPDATE_PROMISES=1 npx vitest run test/promises"';
  expect(fresh, `released/${snapshot}.txt lacks these. ${howToAdd}`).toEqual([]);
}

/** The files below `dir`, by their paths from it. */
export function filesIn(dir: string): [path: string, text: string][] {
  return readdirSync(dir, { recursive: true, encoding: 'utf8' })
    .filter((path) => statSync(join(dir, path)).isFile())
    .sort()
    .map((path) => [path, readFileSync(join(dir, path), 'utf8')]);
}

/** A frozen tree's files under their real names. They are stored under others, so that neither git nor a host obeys them. */
export function frozen(tree: string): [path: string, text: string][] {
  const realName = (path: string) => path.replace(/(^|\/)dot-/g, '$1.').replace(/\.frozen$/, '');
  return filesIn(fixture(`release-1/${tree}`)).map(([path, text]) => [realName(path), text]);
}

export function emptyRepo() {
  const repo = new Repo(join(scratch(), 'project'));
  repo.git('init', '-q', '-b', 'main');
  return repo;
}

/** A project whose ledger release 1 wrote, as a fresh clone has it. */
export function frozenProject() {
  const repo = emptyRepo();
  for (const [path, text] of frozen('project')) repo.write(path, text);
  repo.commit('Start');
  return repo;
}

/** The text of each segment of the ledger. */
export function segmentsOf(repo: Repo) {
  return filesIn(repo.path('.orchestration/agent_trace'))
    .filter(([path]) => path !== 'agent_trace.jsonl')
    .map(([, text]) => text);
}
