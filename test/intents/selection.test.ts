import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parseIntents } from '../../src/features/intents/file/parse.js';
import { promptSection } from '../../src/features/intents/wording.js';
import { CLI } from '../support/repo.js';
import { before, governed, INTENTS, sh, working, YAML } from './support.js';

/** The folders that the gate lets this agent write in. */
const mayWrite = (session) =>
  ['auth', 'billing'].filter((dir) => !before(session, 'Write', { file_path: `${dir}/new.txt` }).decision);

describe('the MCP server', () => {
  it("gives an intent's context and history, and the open intents for an unknown or closed id", async () => {
    const repo = governed();
    working(repo, 'AUTH').write('auth/new.txt', 'x');
    const client = new Client({ name: 'test', version: '1' });
    const server = { command: process.execPath, args: [CLI, 'mcp'], cwd: repo.path('auth'), env: repo.env };
    await client.connect(new StdioClientTransport(server));
    onTestFinished(() => client.close());
    const select = (id) => client.callTool({ name: 'select_active_intent', arguments: { intent_id: id } });
    const says = (isError, text) => ({ isError, content: [{ text: expect.stringMatching(text) }] });

    expect(await select('auth')).toMatchObject(says(false, /auth\/\*\*.*keep working.*Tokens expire.*auth\/new.txt/s));
    expect(await select('NOPE')).toMatchObject(says(true, /no intent NOPE.*- AUTH.*- BILL/s));
    expect(await select('OLD')).toMatchObject(says(true, /OLD is done.*- AUTH.*- BILL/s));
    repo.write(YAML, `${INTENTS}  - id: 7\n`);
    expect(await select(7)).toMatchObject(says(false, /^Intent 7/));
    expect(await client.callTool({ name: 'list_intents' })).toMatchObject(says(false, /OLD \[done\]/));
  });
});

describe('a selection', () => {
  it('holds for its session alone, through resume, compaction and a replay', () => {
    const repo = governed();
    const session = working(repo, 'AUTH');
    for (const source of ['compact', 'resume']) {
      expect(session.start(source).context).toMatch(/AUTH is selected.*Old tokens keep working/s);
      repo.orch('replay');
      expect(mayWrite(session)).toEqual(['auth']);
    }
    expect(mayWrite(working(repo, undefined, 'other'))).toEqual([]);
  });

  it('stays when an unknown or closed id is asked for, and ends when its intent is closed', () => {
    const repo = governed();
    const session = working(repo, 'AUTH');
    session.select('NOPE');
    session.select('OLD');
    expect(mayWrite(session)).toEqual(['auth']);
    repo.orch('intent', 'done', 'AUTH');
    expect(session.write('auth/new.txt', 'x').reason).toContain('AUTH is done');
  });

  it('is made from the shell without touching the file, but not by asking for help', () => {
    const repo = governed();
    const session = working(repo);
    sh(repo, session, `node ${CLI} intent select BILL --help`);
    expect(mayWrite(session)).toEqual([]);
    sh(repo, session, `cd auth && node ${CLI} intent select bill && false`);
    expect(mayWrite(session)).toEqual(['billing']);
    expect(repo.read(YAML)).toBe(INTENTS);
  });

  it('needs a command of its own, and the denial says so', () => {
    const repo = governed();
    const session = working(repo);
    const select = `node ${CLI} intent select BILL`;
    expect(sh(repo, session, `${select} && echo x > auth/new.txt`).decision).toBe('deny');
    expect(sh(repo, session, `${select} && echo x > billing/new.txt`).reason).toContain('as a command of its own');
  });

  it("goes by the session's choice, then ORCH_INTENT, then the default", () => {
    const repo = governed({ [YAML]: `active_intent_id: AUTH\n${INTENTS}` });
    const session = repo.quickSession();
    expect(session.start().context).toContain('Old tokens keep working');
    expect(mayWrite(session)).toEqual(['auth']);
    repo.env.ORCH_INTENT = 'TYPO';
    expect(session.write('auth/new.txt', 'x').reason).toContain('no intent TYPO');
    repo.env.ORCH_INTENT = 'BILL';
    expect(mayWrite(session)).toEqual(['billing']);
    session.select('AUTH');
    expect(mayWrite(session)).toEqual(['auth']);
  });

  it("is inherited by a subagent, whose own choice leaves its parent's alone", () => {
    const session = working(governed(), 'AUTH');
    const subagent = session.subagent('a1');
    expect(subagent.send('SubagentStart').context).toContain('AUTH is selected');
    expect(mayWrite(subagent)).toEqual(['auth']);
    subagent.select('BILL');
    expect([mayWrite(subagent), mayWrite(session)]).toEqual([['billing'], ['auth']]);
  });
});

describe('the prompt section', () => {
  it.each([5, 36, 60])('stays under 300 tokens with five wordy intents whose ids have %i characters', (length) => {
    const entry = (n) => ({
      id: `${n}`.repeat(length),
      name: 'word '.repeat(50),
      scope: Array(9).fill('long/'.repeat(9)),
    });
    const intents = parseIntents(JSON.stringify([1, 2, 3, 4, 5].map(entry)));
    for (const selected of [undefined, intents.all[0]]) {
      const section = promptSection(intents, selected);
      expect(section.length / 2.8).toBeLessThan(300);
      for (const { id } of intents.all) expect(section).toContain(id);
    }
  });

  it('lists only open intents, and is absent when none is open', () => {
    const { context } = governed().quickSession().start();
    expect(context).toMatch(/Read freely.*select_active_intent.*AUTH.*BILL/s);
    expect(context).not.toContain('OLD');
    const closed = governed({ [YAML]: 'intents: [{id: A, status: done}]' });
    expect(closed.quickSession().start().context).not.toMatch(/intent/i);
  });
});
