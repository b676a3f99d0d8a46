import { describe, expect, it } from 'vitest';
import { opencode } from '../../../src/hosts/opencode/index.js';
import { runHook } from '../../../src/hosts/run-hook.js';
import { must, repoFor } from '../../conformance/play.js';
import { copyCall } from '../../real-hosts/rig/copy-call.js';
import { CLI } from '../../support/repo.js';
import { Client, captured, fixturesOf } from './client.js';

const AUTH = ['routes', 'middleware', 'models', 'utils', 'tokens', 'routes', 'models'].map((name) => `auth/${name}.py`);
const handed = (tool, news) => copyCall(tool)({ news }).input;

async function start({ gated = false, attended = false } = {}) {
  const repo = repoFor({ host: 'opencode' });
  if (gated) must(repo, 'intent', 'add', 'INT-001', '--name', 'Tokens', '--scope', 'auth/**');
  const client = new Client(repo);
  const session = client.create({ attended });
  await client.prompt(session);
  const call = (tool, args, work?) => client.call(session, tool, args, work);
  const explore = async (work?) => {
    for (const filePath of AUTH) {
      const told = await call('read', { filePath }, work);
      if (repo.events('suggestion.made').length > 0) return told;
    }
  };
  const select = () => call('orch_select_active_intent', { intent_id: 'INT-001' }, () => ({ content: [] }));
  return { repo, client, session, call, explore, select };
}

const fail = (message) => () => {
  throw new Error(message);
};

describe('payloads as captured, with nothing added', () => {
  it.each(['opencode', 'kilo'])('are recorded by "orch hook %s"', (host) => {
    const repo = repoFor({ host });
    for (const name of ['01', '02', '05', '06', '09', '10', '22', '30', '38']) {
      const payload = JSON.stringify(captured(host, name, { '/home/dev/project': repo.root }));
      expect(repo.run(process.execPath, [CLI, 'hook', host], payload)).toMatchObject({ status: 0, stderr: '' });
    }
    expect(repo.events()).toMatchObject([
      { type: 'session.started', host },
      { type: 'branch.entered', branch: 'main' },
      { type: 'turn.started' },
      { type: 'tool.requested', files: ['src/missing.ts'] },
      { type: 'tool.completed', status: 'failed' },
      { type: 'tool.requested', tool: 'bash' },
      { type: 'tool.completed', status: 'failed', exitCode: 3 },
      { type: 'subagent.started', agentType: 'general' },
      { type: 'turn.ended' },
    ]);
  });

  it.each(['opencode', 'kilo'])('from %s are all understood, but for the event that is not needed', (host) => {
    const ignored = fixturesOf(host).filter((name) => !opencode.hooks.parse(captured(host, name), {}));
    expect(ignored).toEqual(['22-file.edited.json']);
  });

  it('from another host are neither answered nor recorded', () => {
    const repo = repoFor({ host: 'opencode' });
    const payload = JSON.stringify({ ...captured('claude', 'PreToolUse.Write'), cwd: repo.root });
    expect(runHook(opencode.hooks, payload, repo.env, repo.root)).toBe('');
    expect(repo.events()).toEqual([]);
  });
});

describe('the gate', () => {
  it('denies a patch when any of its files is out of scope, the target of a move included', async () => {
    const { call, select } = await start({ gated: true });
    await select();
    const patch = (...lines) =>
      call('apply_patch', { patchText: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') });
    expect(await patch('*** Add File: auth/a.py', '+A')).toBe('ok');
    expect(await patch('*** Add File: auth/a.py', '+A', '*** Add File: b.py', '+B')).toContain('b.py is outside');
    expect(await patch('*** Update File: auth/tokens.py', '*** Move to: c.py')).toContain('c.py is outside');
  });

  it("resolves a command's paths from its workdir", async () => {
    const { call, select } = await start({ gated: true });
    await select();
    expect(await call('bash', { command: 'echo 1 > a.py', workdir: 'auth' })).toBe('ok');
    expect(await call('bash', { command: 'echo 1 > a.py' })).toContain('a.py is outside');
  });

  it("holds a child and a grandchild to the parent's selection, and briefs them", async () => {
    const { repo, client, session, select } = await start({ gated: true });
    await select();
    const child = client.create({ parentID: session });
    for (const id of [child, client.create({ parentID: child })]) {
      expect(await client.prompt(id)).toContain('INT-001 is selected');
      expect(await client.call(id, 'write', { filePath: 'b.py', content: '' })).toContain('b.py is outside');
      expect(repo.events('tool.refused').at(-1)).toMatchObject({ session, agent: id });
    }
  });

  it('denies a change to the plugin, since it cannot ask', async () => {
    const { repo, call } = await start({ gated: true });
    await call('write', { filePath: '.opencode/plugins/orch.js', content: '' });
    expect(repo.events('tool.refused')).toMatchObject([{ reason: 'protected', action: 'deny' }]);
  });

  it('puts a warning after the result', async () => {
    const { repo, call } = await start({ gated: true });
    repo.configure({ middleware: { 'intent-gate': { mode: 'warn' } } });
    expect(await call('write', { filePath: 'b.py', content: '' })).toMatch(/^ok\n\n.*no intent is selected/);
  });

  it('takes the selection from ORCH_INTENT', async () => {
    const { repo, call } = await start({ gated: true });
    repo.env.ORCH_INTENT = 'INT-001';
    expect(await call('write', { filePath: 'auth/a.py', content: '' })).toBe('ok');
  });
});

describe('suggestions', () => {
  it("are put to a person in orch's own words, and Always hands over the call", async () => {
    const { repo, client, call, explore } = await start({ attended: true });
    const [ours] = handed('question', await explore()).questions;
    const questions = [
      { header: 'Other', question: 'Tea?' },
      { ...ours, question: 'Reworded?' },
    ];
    const told = await call('question', { questions }, (args) => {
      expect(args.questions).toEqual([questions[0], ours]);
      return { output: 'Answered.', metadata: { answers: [['No'], ['Always']] } };
    });
    expect(repo.events('preference.chosen')).toMatchObject([{ pattern: 'exploration', action: 'always' }]);
    expect(handed('task', told)).toMatchObject({ subagent_type: 'explore' });
    expect(client.toasts.join()).toContain('will always delegate');
  });

  it('accepted with "orch respond" reach the model with the next prompt', async () => {
    const { repo, client, session, explore } = await start();
    await explore();
    await client.idle(session);
    must(repo, 'respond', 'yes');
    expect(handed('task', await client.prompt(session)).prompt).toContain(repo.events('suggestion.made')[0].id);
  });

  it('made on a call that throws follow the next result', async () => {
    const { call, explore } = await start();
    expect(await explore(fail('File not found'))).toBe('File not found');
    expect(await call('todowrite', {})).toContain('task({');
  });
});

describe('the plugin', () => {
  it('starts no process for streamed text, other events, system prompts or the echo of a denial', async () => {
    const { client, session, call } = await start({ gated: true });
    client.sent.length = 0;
    client.emit('22', session);
    client.emit('06', session, (properties) => Object.assign(properties, { part: { type: 'text', text: 'So' } }));
    client.emit('06', session, ({ part }) => Object.assign(part.state, { status: 'running' }));
    await client.hooks['experimental.chat.system.transform']({ sessionID: session }, { system: [] });
    await call('write', { filePath: 'b.py', content: '' });
    await client.idle(session);
    expect(client.sent.map(({ hook, input }) => input.type ?? hook)).toEqual(['tool.execute.before', 'session.idle']);
  });

  it('tells apart calls that failed, were refused, were stopped or run on', async () => {
    const { repo, call } = await start();
    await call('read', { filePath: 'gone.py' }, fail('File not found'));
    await call('bash', { command: 'ls' }, fail('The user rejected permission to use this specific tool call.'));
    await call('bash', { command: 'ls' }, fail('Tool execution aborted'));
    await call('bash', { command: 'ls' }, () => ({ output: '', metadata: { exit: null } }));
    await call('task', { prompt: 'Go' }, () => ({ output: '<task id="ses_1" state="running">' }));
    const statuses = repo.events('tool.completed').map(({ status }) => status);
    expect(statuses).toEqual(['failed', 'rejected', 'unfinished', 'unfinished', 'unfinished']);
  });

  it('asks a restarted client whose child a session is, and briefs a resumed one', async () => {
    const { repo, client, session, select } = await start({ gated: true });
    await select();
    const child = client.create({ parentID: session });
    await client.idle(child);
    const later = Object.assign(new Client(repo), { stored: client.stored });
    expect(await later.prompt(session)).toContain('INT-001 is selected');
    expect(await later.call(child, 'write', { filePath: 'auth/a.py', content: '' })).toBe('ok');
    expect(repo.events('session.started')).toMatchObject([{ source: 'startup' }, { session, source: 'resume' }]);
  });

  it('throws on no argument of any hook', async () => {
    const { client } = await start();
    for (const hook of Object.values(client.hooks))
      for (const junk of [undefined, null, 7, {}, { sessionID: 's', event: {} }])
        await expect(hook(junk, junk)).resolves.toBeUndefined();
  });
});
