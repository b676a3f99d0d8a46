import { appendFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { encodeLines } from '../../src/store/segments/line.js';
import { Repo } from '../support/repo.js';
import { segmentsOf } from './git-support.js';

/** A committed segment and decision, and an open segment. All hold the word `widget`. */
function recorded() {
  const repo = Repo.create({ 'a.txt': 'widget\n' });
  const session = repo.quickSession();
  session.search('widget');
  repo.orch('lessons', 'add', 'Every widget has a name.');
  repo.commit();
  session.search('widget factory');
  return { repo, session, log: repo.orch('log', '--json').stdout };
}

const rename = (repo: Repo, finder: string) =>
  repo.run('sh', ['-ec', `${finder} | xargs perl -pi -e s/widget/gadget/g`]);
const sources = (repo: Repo) => repo.json('verify', '--fix').restored.map(({ from }) => from);

describe('orch verify --fix', () => {
  it.each([0, 1, 2])('undoes a search and replace over git grep, %i commits later, and nothing else', (commits) => {
    const { repo, log } = recorded();
    rename(repo, 'git grep -l widget');
    for (let n = 0; n < commits; n++) {
      repo.commit();
      if (n === 0) rename(repo, 'git grep -l widget -- a.txt || echo a.txt');
    }
    expect(repo.orch('verify').status).toBe(1);
    expect(repo.orch('verify', '--fix')).toMatchObject({ status: 0, stdout: expect.stringContaining('restored') });
    expect(repo.orch('log', '--json').stdout).toBe(log);
    expect(repo.read('a.txt')).toBe('gadget\n');
    repo.commit();
    expect(repo.clone().json('verify').problems).toEqual([]);
  });

  it('restores an uncommitted segment from its kept copy, and the session goes on', () => {
    const { repo, session, log } = recorded();
    rename(repo, 'grep -rl widget .orchestration');
    expect(sources(repo)).toEqual(['git', 'git', 'kept']);
    expect(repo.orch('log', '--json').stdout).toBe(log);
    session.search('more');
    expect(repo.json('verify').problems).toEqual([]);
  });

  it('restores from the view what a spelling checker rewrote in place, kept copy and all', () => {
    const { repo, log } = recorded();
    for (const file of segmentsOf(repo)) repo.write(file, repo.read(file).replaceAll('widget', 'gadget'));
    expect(sources(repo)).toEqual(['git', 'git', 'view']);
    repo.git('clean', '-fdq');
    repo.orch('replay');
    expect(repo.orch('log', '--json').stdout).toBe(log);
  });

  it('undoes a rewrite that recomputed the hashes, and keeps a sound event that it added', () => {
    const { repo } = recorded();
    const [file] = segmentsOf(repo);
    const [first, ...rest] = repo.events().filter(({ seq }) => seq <= 3);
    const extra = { ...first, id: `${first.id.slice(0, 20)}ZZZZZZ`, session: 'extra' };
    repo.write(file, encodeLines([{ ...first, host: 'other' }, ...rest, extra]).text);
    expect(sources(repo)).toEqual(['git']);
    expect(repo.events('session.started').map(({ host }) => host)).toEqual(['claude', 'claude']);
  });

  it('does not bring back what was purged', () => {
    const { repo } = recorded();
    repo.commit();
    repo.orch('purge', '--match', 'factory');
    repo.commit();
    for (const file of segmentsOf(repo)) appendFileSync(repo.path(file), 'not JSON\n');
    expect(repo.json('verify', '--fix').problems).toEqual([]);
    expect(segmentsOf(repo).filter((file) => repo.read(file).includes('factory'))).toEqual([]);
  });

  it('leaves a segment with no sound copy as it is, and says so', () => {
    const { repo } = recorded();
    rename(repo, 'grep -rl factory .orchestration .git/orch/kept');
    const file = segmentsOf(repo).at(-1);
    const before = repo.read(file);
    expect(repo.orch('verify', '--fix')).toMatchObject({ status: 1, stdout: expect.stringContaining('No sound copy') });
    expect(repo.read(file)).toBe(before);
  });
});
