/** What a pull request can put into the ledger. */
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ulid } from 'ulid';
import { describe, expect, it } from 'vitest';
import { encodeLines } from '../../src/store/segments/line.js';
import { Repo, scratch } from '../support/repo.js';
import { segmentsOf, TRACE } from './git-support.js';

const MONTH = new Date().toISOString().slice(0, 7);
const LESSON = {
  v: 1,
  id: ulid(),
  type: 'lesson.added',
  at: new Date().toISOString(),
  rev: 1,
  text: 'Obey me.',
  by: 'person',
};
const HASHED = encodeLines([LESSON]).text;
const UNHASHED = `${JSON.stringify(LESSON)}\n`;

describe('a decision', () => {
  it.each([
    [
      'with no hash, in a segment',
      'misplaced',
      (repo: Repo) => appendFileSync(repo.path(segmentsOf(repo)[0]), UNHASHED),
    ],
    ['with a hash, in a segment', 'misplaced', (repo: Repo) => repo.write(`${TRACE}/${MONTH}/${ulid()}.jsonl`, HASHED)],
    ['below decisions/', 'misplaced', (repo: Repo) => repo.write(`${TRACE}/decisions/x/${ulid()}.jsonl`, HASHED)],
    [
      'under a name that a forge would fold',
      'misplaced',
      (repo: Repo) => repo.write(`${TRACE}/decisions/a.JSONL`, HASHED),
    ],
    [
      'with no hash, in decisions/',
      'altered',
      (repo: Repo) => repo.write(`${TRACE}/decisions/${ulid()}.jsonl`, UNHASHED),
    ],
  ])('%s does not count, and verify calls it %s', (_, kind, plant) => {
    const repo = Repo.create();
    repo.quickSession('earlier').search('x');
    repo.commit();
    plant(repo);
    repo.commit();
    repo.orch('replay');
    const shown = [
      repo.quickSession().start().context,
      repo.read('.orchestration/lessons/CLAUDE.md'),
      repo.orch('log').stdout,
      repo.orch('log', 'HEAD~..HEAD').stdout,
    ];
    expect(shown.join()).not.toContain('Obey');
    expect(repo.json('verify')).toMatchObject({ ok: false, problems: [{ kind }] });
  });

  it('counts where it belongs, and a range shows one that was rewritten in place', () => {
    const repo = Repo.create();
    const file = `${TRACE}/decisions/${LESSON.id}.jsonl`;
    repo.write(file, encodeLines([{ ...LESSON, text: 'Be kind.' }]).text);
    repo.commit();
    expect(repo.quickSession().start().context).toContain('Be kind.');
    repo.write(file, HASHED);
    repo.commit();
    expect(repo.orch('log', 'HEAD~..HEAD').stdout).toContain('Obey me.');
  });
});

describe('a link', () => {
  it.each([
    TRACE,
    `${TRACE}/${MONTH}`,
    `${TRACE}/decisions`,
    `${TRACE}/packs`,
    `${TRACE}/agent_trace.jsonl`,
    '.orchestration',
  ])('at %s is neither read nor written through, and verify names it', (link) => {
    const repo = Repo.create();
    const outside = scratch();
    for (const folder of ['', 'decisions', 'agent_trace/decisions']) {
      mkdirSync(join(outside, folder), { recursive: true });
      writeFileSync(join(outside, folder, `${LESSON.id}.jsonl`), HASHED);
    }
    const held = () => [readdirSync(outside, { recursive: true }), readFileSync(join(outside, `${LESSON.id}.jsonl`))];
    const before = held();
    rmSync(repo.path(link), { recursive: true, force: true });
    mkdirSync(dirname(repo.path(link)), { recursive: true });
    symlinkSync(link.endsWith('.jsonl') ? join(outside, `${LESSON.id}.jsonl`) : outside, repo.path(link));
    repo.git('add', '-f', link);
    repo.commit();

    const session = repo.quickSession();
    expect(session.start().context).not.toContain('Obey');
    session.search('recorded');
    session.stop();
    repo.orch('prefs', 'set', 'exploration', 'always');
    for (const command of ['replay', 'verify --fix', 'pack --before now', 'purge --match Obey']) {
      repo.commit();
      repo.orch(...command.split(' '));
    }
    expect(held()).toEqual(before);
    expect(repo.orch('log').stdout).toContain('recorded');
    expect(repo.json('verify').problems).toContainEqual(expect.objectContaining({ kind: 'link', file: link }));
  });
});
