import { rmSync, symlinkSync } from 'node:fs';
import { expect, it } from 'vitest';
import { encodeLines } from '../../src/store/segments/line.js';
import { segmentsOf, TRACE } from '../store/git-support.js';
import { Branch, follow, judged, kindsOf } from './support.js';

/** A branch whose base holds a segment, and which adds one of its own. */
function given() {
  const branch = Branch.of().edit().pass().commit();
  const { repo } = branch;
  repo.git('branch', '-f', 'main');
  branch.edit().pass().commit();
  const [old, own] = segmentsOf(repo);
  return { branch, repo, segments: { old, own } };
}

const DAMAGE = {
  altered: (text: string) => text.replace('npm test', 'npm best'),
  garbled: (text: string) => `not json\n${text}`,
  'cut short': (text: string) => text.replace(/[^\n]+\n$/, ''),
  're-chained': (text: string) => encodeLines(text.replace('npm test', 'npm best').trim().split('\n')).text,
};

it.each(Object.keys(DAMAGE).flatMap((how) => [`${how} old`, `${how} own`]))(
  'finds a segment that is %s, from another branch too, and the step restores it',
  (name) => {
    const { repo, segments } = given();
    const file = segments[name.slice(-3)];
    const text = repo.read(file);
    rmSync(repo.path(file));
    repo.write(file, DAMAGE[name.slice(0, -4)](text));
    expect(judged(repo).findings).toMatchObject([{ kind: 'ledger', file }]);
    repo.commit();
    const [finding] = judged(repo.clone('-b', 'main'), 'main..origin/topic').findings;
    expect(finding).toMatchObject({ kind: 'ledger', file });
    follow(repo, finding.fix);
    repo.commit();
    expect(judged(repo).findings).toEqual([]);
  },
);

it.each(['old', 'own'])('finds that the %s segment was deleted, and the step restores it', (which) => {
  const { repo, segments } = given();
  repo.git('rm', '-q', segments[which]);
  repo.commit();
  const [finding] = judged(repo).findings;
  expect(finding).toMatchObject({ kind: 'ledger', file: segments[which] });
  follow(repo, finding.fix);
  repo.commit();
  expect(judged(repo).findings).toEqual([]);
});

it('does not blame a branch for a deletion that it merged', () => {
  const { branch, repo, segments } = given();
  repo.run('sh', ['-ec', `git switch -q main; git rm -q ${segments.old}; git commit -qm x; git switch -q topic`]);
  repo.git('merge', '-q', 'main');
  expect(judged(branch.repo).findings).toEqual([]);
});

it('reads through a pack, and takes neither it nor a purge for damage', () => {
  const { branch, repo } = given();
  branch.fail().commit();
  expect(repo.orch('purge', '--match', 'src/a.ts', '--mask').status).toBe(0);
  repo.commit();
  expect(repo.orch('pack', '--before', 'now').status).toBe(0);
  repo.commit();
  expect(repo.git('ls-files', TRACE)).toContain('packs/');
  expect(kindsOf(judged(repo.clone('-b', 'main'), 'main..origin/topic').findings)).toEqual(['check-failed']);
});

it("only warns of a newer event and a torn line, leaves another tool's file alone, and finds a link", () => {
  const { repo } = given();
  const newer = { v: 9, id: '01ARZ3NDEKTSV4RRFFQ69G5FAV', type: 'later.thing', at: '2026-01-01T00:00:00.000Z' };
  repo.write(`${TRACE}/2026-01/${newer.id}.jsonl`, `${encodeLines([JSON.stringify(newer)]).text}{"v":1,"id":"01`);
  repo.write(`${TRACE}/theirs.jsonl`, '{"some":"thing"}\n');
  repo.commit();
  expect(judged(repo)).toMatchObject({ findings: [], warnings: [{ subject: 'newer' }, { subject: 'torn' }] });
  symlinkSync('../../src/a.ts', repo.path(`${TRACE}/link.jsonl`));
  repo.commit();
  expect(judged(repo.clone('-b', 'main'), 'main..origin/topic').findings).toMatchObject([{ kind: 'ledger' }]);
});
