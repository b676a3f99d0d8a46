import { readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { SAMPLE_FILES } from '../../src/entry/demo/sample.js';
import { ScriptedSession } from '../../src/hosts/claude/scripted.js';
import { FILES, governed, INTENTS, YAML } from '../intents/support.js';
import { callIds, payload } from '../support/faults.js';
import { Repo, scratch } from '../support/repo.js';
import { plainly, repoFor, tell, write } from './story.js';
import { deskOf, pathWith, runFolder, startServer, viaClient, viaServer, wiredCommand } from './support.js';
import { arm, TRAPPED } from './trap.js';

const ODD = `it's "a" $b=c \\n\n é`;

describe.each(['dash', 'bash', 'bash --posix', 'busybox sh'])('under %s', (name) => {
  const shell = name.split(' ');

  it('the server and Node give the same replies and events', async () => {
    const expected = await plainly('claude');
    expect(expected.events.map(({ type, action }) => action ?? type)).toEqual(
      expect.arrayContaining(['turn.started', 'deny', 'intent.selected', 'warn', 'turn.ended']),
    );
    const [served, alone] = [governed(), governed()];
    await startServer(served);
    expect(await tell('claude', served, (text) => viaServer(served, text, { shell }))).toEqual(expected);
    expect(await tell('claude', alone, (text) => viaClient(alone, text, { shell }))).toEqual(expected);
  });

  it('large and non-ASCII text arrives whole both ways, also when Node has to take over', async () => {
    const repo = governed();
    await startServer(repo, TRAPPED);
    const content = '✓ %s \\0 "日本"\n'.repeat(1_000_000);
    const reasonIn = (reply: string) => JSON.parse(reply).hookSpecificOutput.permissionDecisionReason;
    expect(reasonIn(viaServer(repo, write('served', 'é/日本.txt', content), { shell }))).toContain('é/日本.txt');
    const env = arm(repo, 'taken', 'SIGSTOP');
    expect(reasonIn(viaClient(repo, write('retried', 'é/日本.txt', content), { shell, env }))).toContain('é/日本.txt');
    const [served, retried] = repo.events('tool.requested');
    expect(served.inputChars).toBeGreaterThan(100_000);
    expect(retried.inputChars).toBe(served.inputChars);
  });
});

/** Reads through the server until it suggests delegating. */
function explore(repo: Repo, id: string, env = {}) {
  const session = new ScriptedSession(repo.root, id, (text) => viaServer(repo, text, { env }));
  session.start();
  for (const file of Object.keys(SAMPLE_FILES).filter((name) => name.startsWith('auth/'))) session.read(file);
  for (const pattern of ['login', 'token']) session.search(pattern);
}

it('a reply larger than any pipe arrives whole', async () => {
  const repo = Repo.create(SAMPLE_FILES);
  await startServer(repo);
  explore(repo, 'session-1');
  const tool_input = { questions: [{ question: 'Delegate?', header: 'orch' }], more: 'é'.repeat(400_000) };
  const reply = JSON.parse(viaServer(repo, payload('ask', { tool_name: 'AskUserQuestion', tool_input })));
  expect(reply.hookSpecificOutput.updatedInput.more).toBe(tool_input.more);
});

describe("the hook's environment", () => {
  it("counts, and the server's own does not", async () => {
    const repo = governed();
    await startServer(repo, { ORCH_INTENT: 'BILL' });
    expect(viaServer(repo, write('unset'))).toContain('no intent is selected');
    expect(viaServer(repo, write('set'), { env: { ORCH_INTENT: 'AUTH' } })).toContain('outside the scope of AUTH');
    viaServer(repo, payload('', { hook_event_name: 'SessionStart' }), { env: { ORCH_MOD: 'session-1' } });
    expect(repo.events('session.started').at(-1)).toMatchObject({ direct: true });
  });

  it('says whether a person is there to be asked', async () => {
    const repo = Repo.create(SAMPLE_FILES);
    await startServer(repo);
    explore(repo, 'ci', { CI: '1' });
    explore(repo, 'attended', { CI: '1', CLAUDE_CODE_SESSION_ATTENDED: '1' });
    expect(repo.events('suggestion.made')).toMatchObject([{ action: 'advise' }, { action: 'ask' }]);
  });

  it('arrives whole, whatever its values and the names of project and home', async () => {
    const repo = new Repo(Repo.create({ ...FILES, [YAML]: INTENTS }, ODD).root, join(scratch(), ODD));
    const other = Repo.create({}, ODD);
    await startServer(repo);
    expect(viaServer(repo, write('here'))).toContain('"deny"');
    viaServer(repo, payload('there'), { env: { CLAUDE_PROJECT_DIR: other.root } });
    expect([callIds(repo), callIds(other)]).toEqual([['here'], ['there']]);
  });

  it('may reach the project by a symbolic link', async () => {
    const repo = governed();
    const link = join(repo.home, 'link');
    symlinkSync(repo.path('billing'), link);
    await startServer(repo);
    const command = `cd ${link}; ${wiredCommand(repo)}`;
    expect(viaServer(repo, write('w', 'b.txt'), { command })).toContain('billing/b.txt');
  });

  it('leaves its secrets off the disk, where the payload lies in private whatever the umask', async () => {
    const repo = governed();
    const before = process.umask(0);
    const server = await startServer(repo).finally(() => process.umask(before));
    server.kill('SIGSTOP');
    const PATH = pathWith(repo, 'sleep', `cat ${deskOf(repo, server)}/*.request >"$HOME/seen"`);
    viaClient(repo, payload('a-call'), { env: { PATH, API_KEY: 'hunter2' } });
    const seen = readFileSync(join(repo.home, 'seen'), 'utf8');
    expect(seen).toContain('a-call');
    expect(seen).not.toContain('hunter2');
    for (const dir of [runFolder(repo), deskOf(repo, server)]) expect(statSync(dir).mode & 0o777).toBe(0o700);
  });
});

it("Codex's command, which starts a shell of its own, still finds the server", async () => {
  const repo = repoFor('codex');
  await startServer(repo);
  viaServer(repo, payload('call', { turn_id: 't' }), { host: 'codex', shell: ['bash'] });
  expect(callIds(repo)).toEqual(['call']);
});
