import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, it, onTestFinished } from 'vitest';
import { CLI, Repo } from '../support/repo.js';
import { FILE, NOTES, quietRepo, stumbleOnPython } from './support.js';

const TEXT = 'Seed the database before the tests.';

describe('written lessons', () => {
  it("puts a person's lesson in the file at once, takes it out on retire, and brings it back on accept", () => {
    const repo = quietRepo();
    const { id } = repo.json('lessons', 'add', 'Run make gen && make, or a -> b breaks.');
    expect(repo.read(FILE)).toContain('Run make gen && make, or a -> b breaks.');
    expect(repo.orch('lessons').stdout).toContain(`a -> b breaks. (${id}`);
    expect(repo.json('lessons', 'retire', id)).toEqual({ id, status: 'retired' });
    expect(repo.read(FILE)).not.toContain('make gen');
    repo.orch('lessons', 'accept', id.slice(-6));
    expect(repo.read(FILE)).toContain('make gen');
  });

  it.each([
    ['add', ' '],
    ['add', 'x'.repeat(401)],
    ['accept', 'absent'],
    ['retire', ''],
  ])('exits 2 on a bad %s, and records nothing', (...args) => {
    const repo = quietRepo();
    expect(repo.orch('lessons', ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining('lesson') });
    expect(repo.events()).toEqual([]);
  });

  it('keeps what record_lesson wrote from every agent until a person accepts it', async () => {
    const repo = quietRepo();
    const client = new Client({ name: 'test', version: '1' });
    const env = repo.env as Record<string, string>;
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: repo.root, env }),
    );
    onTestFinished(() => client.close());
    const record = (text: string, more = {}) =>
      client.callTool({ name: 'record_lesson', arguments: { text, ...more } });
    expect(await record('')).toMatchObject({ isError: true });
    expect(await record(TEXT, { rule: { run: 'npm', when: 'always' } })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('"when" is not a field of a rule') }],
    });
    await record('No npm.', { paths: 'web', rule: { run: 'npm' } });
    const answer = await record(TEXT);

    const [{ id }, proposed] = repo.json('lessons').pending;
    expect(proposed).toMatchObject({ paths: ['web'], rule: { id: 'no-npm', run: 'npm', say: 'No npm.' } });
    expect(JSON.stringify(answer)).toContain(`orch lessons accept ${id}`);
    expect(repo.quickSession('one').start().context + repo.read(FILE)).not.toContain(TEXT);
    repo.orch('lessons', 'accept', id);
    expect(repo.read(FILE)).toContain(TEXT);
    expect(repo.quickSession('two').start().context).toContain(TEXT);
  });

  it("treats an agent's shell as an agent, by the host's mark or by the call that is running", () => {
    const repo = quietRepo();
    repo.env.CLAUDE_CODE_SESSION_ID = 'one';
    const { id, status } = repo.json('lessons', 'add', TEXT);
    expect(status).toBe('pending');
    expect(repo.orch('lessons', 'accept', id)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('only a person'),
    });
    repo.env.CLAUDE_CODE_SESSION_ID = undefined;
    const session = repo.quickSession();
    for (const line of [`orch lessons accept ${id}`, `env -i npx orch lessons --json accept ${id}`])
      expect(session.shell(line).decision).toBe('deny');
    session.shell(`$ORCH lessons accept ${id}`, () => ({ status: repo.orch('lessons', 'accept', id).status ?? 0 }));
    expect(repo.json('lessons')).toMatchObject({ guardrails: [], pending: [{ id }] });
  });

  it('does not let an agent bring a retired lesson back by writing it again', () => {
    const repo = quietRepo();
    const { id } = repo.json('lessons', 'add', TEXT);
    repo.orch('lessons', 'retire', id);
    repo.env.CLAUDE_CODE_SESSION_ID = 'one';
    expect(repo.json('lessons', 'add', TEXT).status).toBe('retired');
    expect(repo.json('lessons').guardrails).toEqual([]);
  });
});

describe('notes and typed text', () => {
  it('includes the notes, and drops a note that was deleted', () => {
    const repo = quietRepo({ [NOTES]: '\ufeffFirst.\r\nSecond.\r\n' });
    repo.orch('replay');
    expect(repo.read(FILE)).toContain('## Notes\n\nFirst.\nSecond.\n');
    repo.write(NOTES, 'First.\n');
    repo.orch('replay');
    expect(repo.read(FILE) + repo.read(NOTES)).not.toContain('Second');
  });

  const TYPED = 'Releases\n=======\n\n```\nmake release\n\n```';
  it.each([
    ['at the end', (text: string) => `${text}${TYPED}\n`],
    ['at the start', (text: string) => `${TYPED}\n${text}`],
    ['in the middle', (text: string) => text.replace('## Notes', `${TYPED}\n\n## Notes`)],
    ['with CRLF and a byte order mark', (text: string) => `\ufeff${text}\n${TYPED}`.replaceAll('\n', '\r\n')],
    ['over everything', () => TYPED],
  ])('moves text typed %s to the notes, whole and once; a hook leaves it be', (_, type) => {
    const notes = 'Build:\n\n```\nmake\n```\n';
    const repo = quietRepo({ [NOTES]: notes });
    const session = repo.quickSession();
    session.start();
    const edited = type(repo.read(FILE));
    repo.write(FILE, edited);
    stumbleOnPython(session);
    stumbleOnPython(session);
    session.stop();
    expect(repo.read(FILE)).toBe(edited);
    repo.orch('replay');
    repo.orch('replay');
    expect(repo.read(NOTES)).toBe(`${notes}\n${TYPED}\n`);
    expect(repo.read(FILE)).toContain(TYPED);
  });

  it('tells typed from outdated lines in a CRLF clone with tracked lessons, and after a merge conflict', () => {
    const repo = Repo.create();
    repo.orch('init', '--track-lessons');
    const { id } = repo.json('lessons', 'add', 'Soon outdated.');
    repo.write(FILE, `${repo.read(FILE)}Typed by a teammate.\n`);
    repo.commit();
    const clone = repo.clone('-c', 'core.autocrlf=true');
    expect(clone.read(FILE)).toContain('\r\n');
    clone.orch('lessons', 'retire', id);
    expect(clone.read(NOTES)).toContain('Typed by a teammate.');
    expect(clone.read(FILE)).not.toContain('Soon outdated');

    clone.commit();
    repo.orch('lessons', 'add', TEXT);
    repo.commit();
    const notes = repo.read(NOTES);
    expect(clone.run('git', ['pull', '--no-rebase']).stdout).toContain(`Merge conflict in ${FILE}`);
    clone.orch('replay');
    expect(clone.read(NOTES).replaceAll('\r', '')).toBe(notes);
    expect(clone.read(FILE)).toContain(TEXT);
    expect(clone.read(FILE)).not.toMatch(/<<<|Soon outdated/);
  });
});
