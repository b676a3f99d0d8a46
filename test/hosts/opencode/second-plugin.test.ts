import { describe, expect, it, onTestFinished } from 'vitest';
import { opencode } from '../../../src/hosts/opencode/index.js';
import { repoFor } from '../../conformance/play.js';
import { copyCall } from '../../real-hosts/rig/copy-call.js';
import { gatedRepo } from './processes.js';
import { SecondClient, shape } from './second-client.js';

const AUTH = ['routes', 'middleware', 'models', 'utils', 'tokens', 'routes', 'models'].map((name) => `auth/${name}.py`);
const handed = (tool, news) => copyCall(tool)({ news }).input;
const resultOf = (name) => () => shape(`after.${name}`).result;
const fail = (message, type?) => () => {
  throw Object.assign(new Error(message), { type });
};

async function start({ repo = repoFor({ host: 'opencode' }), from = 'run' } = {}) {
  const client = await SecondClient.open(repo);
  onTestFinished(client.end);
  const session = client.create();
  await client.prompt(session, from);
  const call = (tool, input, work?, scriptId?) => client.call(session, tool, input, work, scriptId);
  const explore = async (work?) => {
    for (const path of AUTH) {
      const told = await call('read', { path }, work);
      if (repo.events('suggestion.made').length > 0) return told;
    }
  };
  return { repo, client, session, call, explore };
}

describe('calls', () => {
  it('are told apart by how they ended', async () => {
    const { repo, call } = await start();
    await call('read', { path: 'gone.py' }, fail('File not found'));
    await call('shell', { command: 'ls' }, fail('Use the other one.', 'permission.rejected'));
    await call('question', {}, fail('This non-interactive run cannot ask the user questions'));
    await call('shell', { command: 'ls' }, resultOf('shell'));
    await call('shell', { command: 'ls' }, resultOf('timeout'));
    await call('subagent', { prompt: 'Go' }, resultOf('background-subagent'));
    await call('subagent', { prompt: 'Go' }, resultOf('subagent'));
    const statuses = repo.events('tool.completed').map(({ status }) => status);
    expect(statuses).toEqual(['failed', 'rejected', 'rejected', 'failed', 'unfinished', 'unfinished', 'ok']);
  });

  it('of a script get an id each, and their warnings follow its result', async () => {
    const { repo, call } = await start({ repo: gatedRepo() });
    repo.configure({ middleware: { 'intent-gate': { mode: 'warn' } } });
    const told = await call('execute', { code: '' }, async ({ id }) => {
      const write = (path, work?) => call('files_write_file', { path, content: '' }, work, id);
      expect(await Promise.all([write('a.py'), write('b.py', fail('Full'))])).toEqual(['ok', 'Full']);
      return resultOf('execute')();
    });
    expect(told).toContain('no intent is selected');
    const ends = new Map(repo.events('tool.completed').map(({ callId, status }) => [callId, status]));
    const calls = repo.events('tool.requested').map(({ callId, files }) => [files?.[0], ends.get(callId)]);
    expect(calls).toEqual([
      [undefined, 'ok'],
      ['a.py', 'ok'],
      ['b.py', 'failed'],
    ]);
  });

  it('that began before the plugin was loaded anew have their end recorded', async () => {
    const { repo, client, session } = await start();
    const call = await client.fire('execute.before', { ...shape('before'), sessionID: session });
    const reloaded = Object.assign(await SecondClient.open(repo), { stored: client.stored });
    onTestFinished(reloaded.end);
    await reloaded.fire('execute.after', { ...call, result: resultOf('read')() });
    expect(repo.events('tool.completed')).toMatchObject([{ callId: call.id, status: 'ok' }]);
  });

  it('keep a result that has only an output, and what was to follow it waits', async () => {
    const { call, explore } = await start();
    expect(await explore(() => ({ output: { rows: 1 } }))).toBeUndefined();
    expect(await call('skill', {})).toContain('subagent({');
  });

  it("mark the agent's shell, and not a person's own command", async () => {
    const { client, session, call } = await start();
    const envOf = async (command) => (await client.fire('create.before', { command, env: {} })).env;
    let seen: unknown;
    await call('shell', { command: 'ls' }, async () => {
      seen = [await envOf('ls'), await envOf('pwd')];
      return { content: '' };
    });
    expect(seen).toEqual([{ ORCH_AGENT_SESSION: session }, {}]);
  });
});

describe('suggestions', () => {
  it("are put to a person in orch's own words, and the notice of Always is kept from the model", async () => {
    const { client, session, call, explore } = await start({ from: 'terminal' });
    const [ours] = handed('question', await explore()).questions;
    const told = await call('question', { questions: [{ ...ours, question: 'Reworded?' }] }, ({ input }) => {
      expect(input.questions).toEqual([ours]);
      return { ...resultOf('question')(), metadata: { answers: [['Always']] } };
    });
    expect(handed('subagent', told)).toMatchObject({ agent: 'explore' });
    expect(client.added.at(-1)).toMatchObject({
      description: expect.stringContaining('will always delegate'),
      resume: false,
    });
    const [notice, said] = [
      { role: 'user', content: [{ type: 'text', text: client.added[0].text }] },
      { role: 'assistant', content: [] },
    ];
    const sent = async (...messages) => (await client.request(session, { messages })).messages;
    expect(await sent(notice, said, { ...notice, role: 'tool' }, notice)).toEqual([said, { ...notice, role: 'tool' }]);
    expect(await sent(notice, said, notice)).toEqual([said, notice]);
  });

  it('are recorded as failed when the subagent is stopped in the background, and the model is told', async () => {
    const { repo, client, session, call, explore } = await start();
    const input = handed('subagent', await explore());
    const sessionID = client.create('child', { parentID: session });
    await client.prompt(sessionID);
    await call('subagent', input, () => ({ content: 'Started.', metadata: { sessionID, status: 'running' } }));
    await client.emit('interrupted', { sessionID });
    expect(repo.events('delegation.finished')).toMatchObject([{ outcome: 'failed' }]);
    expect(await call('skill', {})).toMatch(/^ok\n+orch/);
  });
});

describe('sessions', () => {
  it('start anew or resume, by whether the client has run them', async () => {
    const { repo, client } = await start({ repo: gatedRepo() });
    expect((await client.request(client.create('used'))).system[0].text).toContain('INT-001');
    expect(repo.events('session.started')).toMatchObject([{ source: 'startup' }, { source: 'resume' }]);
  });

  it('end a turn once, whether it ran out or was interrupted in a call', async () => {
    const { repo, client, session } = await start();
    await client.stop(session);
    await client.prompt(session);
    const { id } = await client.fire('execute.before', { ...shape('before'), sessionID: session });
    await client.emit('interrupted', { sessionID: session });
    await client.emit('tool-aborted', { sessionID: session, id });
    expect(repo.events('turn.ended')).toHaveLength(2);
    expect(repo.events('tool.completed')).toMatchObject([{ status: 'unfinished' }]);
  });

  it("record the length of a subagent's report", async () => {
    const { repo, client, session } = await start();
    const sessionID = client.create('child', { parentID: session });
    await client.prompt(sessionID);
    // The hook may overtake the events.
    await client.fire('experimental.idle', { ...shape('idle'), sessionID });
    await client.emit('text', { sessionID, text: 'Found.' });
    await client.emit('succeeded', { sessionID });
    expect(repo.events('subagent.finished')).toMatchObject([{ session, resultChars: 6 }]);
  });

  it('of other folders in the same service are left alone', async () => {
    const { repo, client } = await start();
    const events = repo.events();
    for (const name of ['succeeded', 'interrupted', 'tool-failed']) await client.emit(name, {}, '/elsewhere');
    expect(repo.events()).toEqual(events);
  });

  it("take ORCH_INTENT and CI from a server of their own, and not from a service's environment", () => {
    const payload = { hook: 'execute.before', major: 2, input: shape('before') };
    const parse = (isService) => opencode.hooks.parse({ ...payload, isService }, { ORCH_INTENT: 'INT-001', CI: '1' });
    expect(parse(false)).toMatchObject({ presetIntent: 'INT-001', attended: false });
    expect(parse(true)).toMatchObject({ presetIntent: undefined, attended: true });
  });
});

it('denies a change to the config, which could switch the plugin off in mid-session', async () => {
  const { repo, call } = await start({ repo: gatedRepo() });
  for (const path of ['opencode.json', '.opencode/opencode.jsonc']) await call('write', { path, content: '' });
  expect(repo.events('tool.refused')).toMatchObject(Array(2).fill({ reason: 'protected', action: 'deny' }));
});

it('throws on no argument of any hook', async () => {
  const { client } = await start();
  for (const [hook] of client.hooks.values())
    for (const junk of [undefined, null, 7, {}, { sessionID: 's', result: 7, prompt: {} }])
      await expect(hook(junk)).resolves.toBeUndefined();
});
