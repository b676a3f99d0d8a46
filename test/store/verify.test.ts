import { rmSync, statSync, utimesSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { encodeLines } from '../../src/store/segments/line.js';
import { eventsIn } from '../../src/store/segments/read.js';
import { Repo } from '../support/repo.js';
import { segmentsOf, TRACE } from './git-support.js';

const VIEW = `${TRACE}/agent_trace.jsonl`;

/** One segment, whose third line is the request for `echo one`. */
function recorded() {
  const repo = Repo.create();
  const session = repo.quickSession();
  session.send('SessionStart', { source: 'startup' });
  for (const word of ['one', 'two']) session.shell(`echo ${word}`);
  const [file = ''] = segmentsOf(repo);
  const lines = repo.read(file).trimEnd().split('\n');
  const save = (changed: string[]) => repo.write(file, `${changed.join('\n')}\n`);
  return { repo, file, lines, save, session };
}

const third = (change: (line: string) => string) => (lines: string[]) => lines.with(2, change(lines[2] ?? ''));

describe('orch verify', () => {
  it('passes a sound ledger, and says what it cannot prove', () => {
    const { status, stdout } = recorded().repo.orch('verify');
    expect(status).toBe(0);
    expect(stdout).toMatch(/6 events in 1 segment: 0 findings, 0 warnings.*cannot prove/s);
  });

  it.each([
    ['torn', 'warning', 5, /Nothing/, third((line) => line.slice(0, 60))],
    ['newer', 'warning', 5, /Upgrade/, third((line) => line.replace('"v":1', '"v":2'))],
    ['garbled', 'finding', 5, /Restore/, third(() => '\0\0 not json')],
    ['garbled', 'finding', 5, /Restore/, third(() => 'x'.repeat(200_000))],
    ['invalid', 'finding', 5, /Restore/, third((line) => line.replace('"seq":3', '"seq":"3"'))],
    ['altered', 'finding', 6, /orch purge/, third((line) => line.replace('echo', 'true'))],
    ['conflict', 'finding', 6, /marker/, third((line) => `<<<<<<< HEAD\n${line}`)],
    ['unlinked', 'finding', 5, /Restore/, (lines: string[]) => lines.toSpliced(2, 1)],
  ])('reports a line that is %s as a %s, and the other events replay', (kind, severity, events, fix, damage) => {
    const { repo, file, lines, save } = recorded();
    save(damage(lines));
    const { problems } = repo.json('verify');
    expect(problems[0]).toMatchObject({ kind, severity, file, line: 3, fix: expect.stringMatching(fix) });
    expect(problems.slice(1).filter((problem: { kind: string }) => problem.kind !== 'gap')).toEqual([]);
    const { status, stdout } = repo.orch('verify');
    expect(status).toBe(severity === 'finding' ? 1 : 0);
    expect(stdout).toContain(`${severity} ${file}:3: ${problems[0].message}\n  ${problems[0].fix}`);
    expect(repo.json('replay')).toMatchObject({ events, problems: [{ kind, line: 3 }] });
  });

  it('warns of a segment that a revert removed, and of the gap that it leaves', () => {
    const { repo, file, session } = recorded();
    repo.commit();
    session.shell('ls');
    repo.git('revert', '--no-edit', 'HEAD');
    expect(repo.json('verify')).toMatchObject({
      ok: true,
      problems: [
        { kind: 'gap', line: 1, message: expect.stringContaining('lacks 6 events') },
        { kind: 'deleted', file, message: `removed by commit ${repo.git('log', '-1', '--format=%h')}` },
      ],
    });
  });

  it('finds an edit with recomputed hashes, before and after it is committed, until it is undone', () => {
    const { repo, file } = recorded();
    repo.commit();
    const events = eventsIn(repo.path(file)).map((event) => ('command' in event ? { ...event, command: 'ls' } : event));
    repo.write(file, encodeLines(events).text);
    const found = (by: string) => [
      { kind: 'rewritten', severity: 'finding', file, line: 3, message: expect.stringContaining(by) },
    ];
    expect(repo.json('verify').problems).toMatchObject(found('not committed'));
    repo.commit();
    expect(repo.json('verify').problems).toMatchObject(found(repo.git('log', '-1', '--format=%h')));
    repo.git('revert', '--no-edit', 'HEAD');
    expect(repo.json('verify').problems).toEqual([]);
  });

  it('finds the end cut off a committed segment, which no chain can show', () => {
    const { repo, lines, save } = recorded();
    repo.commit();
    save(lines.slice(0, 4));
    expect(repo.json('verify').problems).toMatchObject([{ kind: 'rewritten', line: 5 }]);
  });

  it('sees no change in a byte order mark, CRLF, blank lines or a missing last newline', () => {
    const { repo, file, lines } = recorded();
    repo.commit();
    const { digest } = repo.json('replay');
    repo.write(file, `\uFEFF${lines.join('\r\n\r\n  \r\n')}`);
    repo.commit();
    expect(repo.json('verify')).toMatchObject({ events: 6, problems: [] });
    expect(repo.json('replay')).toMatchObject({ digest, problems: [] });
  });

  it("leaves git's index alone, so it cannot make a git command fail", () => {
    const { repo, file } = recorded();
    repo.commit();
    utimesSync(repo.path(file), 1, 1);
    const before = statSync(repo.path('.git/index')).mtimeMs;
    expect(repo.json('verify').problems).toEqual([]);
    expect(statSync(repo.path('.git/index')).mtimeMs).toBe(before);
  });

  it('does not hold the generated view to its history, if someone once committed it', () => {
    const { repo } = recorded();
    repo.git('add', '-f', VIEW);
    repo.commit();
    rmSync(repo.path(VIEW));
    repo.commit();
    expect(repo.json('verify').problems).toEqual([]);
  });

  it.each([
    ['foreign', `${TRACE}/other.jsonl`, '{"tool":"other","note":"echo one"}\n'],
    ['foreign', `${TRACE}/decisions/other.jsonl`, '{"tool":"other","note":"echo one"}\n'],
    ['foreign', VIEW, '{"version":"0.1.0","id":"a1","note":"echo one"}\n'],
    [
      'newer',
      `${TRACE}/2031-01/01ZZZZZZZZZZZZZZZZZZZZZZZZ.jsonl`,
      '{"v":2,"id":"01ZZZZZZZZZZZZZZZZZZZZZZZZ","note":"echo one"}\n',
    ],
  ])('names a %s file at %s, and hooks, replay and purge leave it untouched', (kind, file, text) => {
    const { repo, session } = recorded();
    rmSync(repo.path(file), { force: true });
    repo.write(file, text);
    session.shell('ls');
    session.stop();
    expect(repo.json('replay').problems).toMatchObject([{ kind, file }]);
    expect(repo.orch('purge', '--match', 'echo one').stdout).toContain(file);
    expect(repo.json('verify')).toMatchObject({ ok: true, problems: [{ kind, file, severity: 'warning' }] });
    expect(repo.read(file)).toBe(text);
  });
});
