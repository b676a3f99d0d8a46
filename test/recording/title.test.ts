import { spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { TITLE, titleOf } from '../../src/features/recording/title.js';
import { Taped } from '../import/support.js';
import { quietRepo, run } from '../lessons/support.js';
import { type Repo, scratch } from '../support/repo.js';

const LONG = 'Keep the redirect target when a session expires in the middle of a form';

/** Runs the line in a real shell, with something staged. */
function shell(repo: Repo, session, line: string) {
  repo.write('a.txt', String(Math.random()));
  repo.git('add', 'a.txt');
  session.shell(line, () => {
    const { stdout, stderr, status } = spawnSync('bash', ['-c', line], { cwd: repo.root, env: repo.env });
    return { output: `${stdout}${stderr}`, status };
  });
}

function started() {
  const repo = quietRepo({ 'a.txt': 'a' });
  repo.commit();
  const session = repo.quickSession();
  session.start();
  const title = () => repo.store.aggregate(TITLE, session.id);
  return { repo, session, title, subjects: () => title().commits.map(({ subject }) => subject) };
}

describe("a commit's subject", () => {
  it.each([
    [`git commit -m "${LONG}" -m body`, [LONG]],
    [`git commit -qam '${LONG}'`, [LONG]],
    [`git commit -q --message="${LONG}\n\nbody"`, [LONG]],
    [`git commit -q -m "$(cat <<'EOF'\n${LONG}\n\nbody\nEOF\n)"`, [LONG]],
    [`git commit -q -F - <<'EOF'\n${LONG}\n\nbody\nEOF\ngit log --oneline -3`, [LONG]],
    [`cat <<EOF | git -C . commit -qF -\n${LONG}\nEOF`, [LONG]],
    [`git commit -q -F - <<< 'From a string'`, ['From a string']],
    ['git commit -m "On $(echo Monday)" | tail -5', ['On Monday']],
    ['git commit -m Pushed && git push', ['Pushed']],
    ['git commit -m One && git commit --allow-empty -qm Two', ['One', 'Two']],
    ['git commit -qm Tpyo && git commit --amend -m Typo', ['Typo']],
    ['git reset -q; git commit -m None; git commit --allow-empty -m Second', ['Second']],
    ['git reset -q; git commit -m None', []],
    ['git reset -q; git commit -qm None | tail -1', []],
    ['git commit --dry-run -m None', []],
    ['git commit -qm "$(echo unknown)"', []],
    ['echo "[main 1234567] git commit -m None"', []],
    ['cd "$(mktemp -d)" && git init -q && git commit --allow-empty -m Elsewhere', []],
  ])('of %j', (line, expected) => {
    const { repo, session, subjects } = started();
    shell(repo, session, line.replace('mktemp -d', `echo ${scratch()}`));
    expect(repo.events('commit.made').flatMap((event) => event.subjects)).toEqual(expected);
    expect(subjects()).toEqual(expected);
  });

  it('is replaced by an amend, and stays through one that keeps the message', () => {
    const { repo, session, subjects } = started();
    for (const rest of ['-m First', '-m Tpyo', '--amend -qm Typo', '--amend --no-edit', '--amend -q --no-edit'])
      shell(repo, session, `git commit ${rest}`);
    expect(subjects()).toEqual(['First', 'Typo']);
  });

  it('is masked, and is not stored where only programs are', () => {
    const { repo, session, subjects } = started();
    shell(repo, session, 'git commit -m "Write to ada@example.com"');
    repo.configure({ privacy: { commands: 'program' } });
    shell(repo, session, 'git commit -m Private');
    expect(subjects()).toEqual(['Write to [masked]']);
  });

  it('comes from the stored command in an older ledger', () => {
    const { repo, session } = started();
    for (const line of ['git commit -m "Short one"', `git commit -m "${LONG}"`, 'git commit -m No --bad'])
      shell(repo, session, line);
    const older = repo.events().filter(({ type }) => type !== 'commit.made');
    expect(titleOf(older.sort((a, b) => a.seq - b.seq).reduce(TITLE.evolve, TITLE.initial('')))).toBe(
      'main · "Short one"',
    );
  });

  it.each([false, true])('is imported once (heard live: %s)', (live) => {
    const repo = quietRepo();
    const tape = new Taped(repo, 'session-1', live);
    run(tape.session, `git commit -qm "${LONG}"`);
    repo.json('import', tape.save());
    expect(repo.json('import', tape.save()).events).toBe(0);
    expect(repo.events('commit.made').map(({ subjects }) => subjects)).toEqual([[LONG]]);
  });
});

describe("a session's title", () => {
  it('has its branch, intent, most changed files and latest subjects', () => {
    const { repo, session, title } = started();
    repo.git('checkout', '-qb', 'fix/login');
    for (const [at, file] of ['b.ts', 'c.ts', 'c.ts', 'd.ts', 'e.ts'].entries()) session.write(file, `${at}\n`);
    for (const subject of ['One', 'Two', 'Three']) shell(repo, session, `git commit -m ${subject}`);
    expect(titleOf({ ...title(), intent: 'INT-1' }, [{ id: 'INT-1', name: 'Sign\nin' }])).toBe(
      'fix/login · INT-1 Sign in · c.ts, b.ts, d.ts, … · "Three", "Two", …',
    );
  });
});
