import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ScriptedSession } from '../../src/hosts/claude/scripted.js';
import { CLI, Repo } from '../support/repo.js';

const SCHEMA = new URL('../../../shared/agent-trace/trace-record.schema.json', import.meta.url);
const UUID = /^[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/;

/** One session on main, and one on a branch under an intent. */
function busy() {
  const repo = Repo.create({ 'a/one.ts': 'x'.repeat(100), 'b/two.ts': 'y\n' });
  const early = repo.quickSession('early');
  early.start();
  early.read('a/one.ts');
  early.shell('npm test', () => ({ status: 1, output: 'Tests  1 failed (1)' }));
  early.delegate('Agent({"prompt":"look"})', (subagent) => subagent.read('a/one.ts'));
  repo.orch('intent', 'add', 'B-1', '--scope', 'b/**');
  repo.commit();
  repo.git('switch', '-qc', 'work');
  const late = repo.quickSession('late');
  late.start();
  late.select('B-1');
  late.edit('a/one.ts', 'x', 'z');
  late.edit('b/two.ts', 'y', 'const changed = true;');
  late.shell('npm test', () => ({ output: 'Tests  1 passed (1)' }));
  repo.commit();
  return repo;
}

const lines = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const log = (repo, ...args) => lines(repo.orch('log', '--json', ...args).stdout);
const sessions = (events) => [...new Set(events.map(({ session }) => session))];

describe('log', () => {
  it('filters by session, intent, file, type and time', () => {
    const repo = busy();
    const start = repo.events('session.started')[1].at;
    expect(sessions(log(repo, '--session', 'ear'))).toEqual(['early']);
    expect(log(repo, '--intent', 'b-1', '--type', 'tool.requested').map(({ tool }) => tool)).toEqual([
      'Edit',
      'Edit',
      'Bash',
    ]);
    expect(log(repo, '--file', 'b').map(({ type }) => type)).toEqual(['tool.requested', 'tool.completed']);
    expect(log(repo, '--type', 'subagent').map(({ type }) => type)).toEqual(['subagent.started', 'subagent.finished']);
    expect(sessions(log(repo, '--since', start))).toEqual(['late']);
    expect(log(repo, '--until', '2001-01-01')).toEqual([]);
    expect(log(repo, '-n', '1')).toEqual(log(repo).slice(-1));
  });

  it('shows what a git range adds, even from another branch', () => {
    const repo = busy();
    const added = log(repo, '--session', 'late');
    repo.git('switch', '-q', 'main');
    expect(log(repo, 'main..work')).toEqual(added);
    expect(log(repo, '--range', 'work..main')).toEqual([]);
    expect(log(repo, '--type', 'intent', '--type', 'tool.refused', 'main..work')).toHaveLength(2);
    expect(repo.orch('stats', 'work..main').stdout).toContain('commit .orchestration first');
  });

  it('tells apart sessions whose ids begin with the same minute', () => {
    const repo = Repo.create();
    for (const id of ['01a2aba8-0001-7000', '01a2aba8-0002-7000']) repo.quickSession(id).start();
    const shown = repo.orch('log').stdout.trim().split('\n');
    expect(new Set(shown.map((line) => line.split(' ')[2])).size).toBe(2);
  });

  it.each([
    [['--type', 'tol'], 'not an event type'],
    [['--since', 'lately'], 'not a time'],
    [['nowhere..HEAD'], 'no commit "nowhere"'],
    [['-n', 'many'], 'whole number'],
  ])('refuses %j and says why', (args, cause) => {
    expect(Repo.create().orch('log', ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  });

  it('follows new events, each once', async () => {
    const repo = busy();
    const child = spawn(process.execPath, [CLI, 'log', '--follow', '--json'], { cwd: repo.root, env: repo.env });
    onTestFinished(() => void child.kill());
    let output = '';
    child.stdout.on('data', (chunk) => (output += chunk));
    const ids = () => lines(output.slice(0, output.lastIndexOf('\n'))).map(({ id }) => id);
    const caughtUp = () => expect.poll(ids, { timeout: 30_000 }).toEqual(repo.events().map(({ id }) => id));
    await caughtUp();
    repo.quickSession('live').read('b/two.ts');
    await caughtUp();
  });

  it('exits quietly when its reader has seen enough', () => {
    const repo = Repo.create();
    const session = repo.quickSession();
    for (let n = 0; n < 300; n++) session.shell(`make ${'target '.repeat(60)}`);
    const piped = repo.run('bash', ['-c', `set -o pipefail; "${process.execPath}" "${CLI}" log --json | head -1`]);
    expect(piped).toMatchObject({ status: 0, stderr: '' });
    expect(lines(piped.stdout)).toHaveLength(1);
  });
});

it('lets no stored text send an escape to the terminal', () => {
  const repo = Repo.create();
  const evil = 'x\u001b[2J\u009b31m\u0007';
  const session = repo.quickSession();
  session.write(`${evil}.ts`, `const shown = "${evil}";\n`);
  session.call(evil, {});
  session.shell(`npm test -- '${evil}'`, () => ({ status: 1, output: 'Tests  1 failed (1)' }));
  for (const args of [
    ['log'],
    ['log', '--json'],
    ['stats'],
    ['status'],
    ['lessons', '--all'],
    ['export'],
    ['blame', `${evil}.ts`],
  ]) {
    const { stdout } = repo.orch(...args);
    expect(stdout).toContain('[2J');
    expect([...stdout].filter((mark) => '\u001b\u009b\u0007'.includes(mark))).toEqual([]);
  }
});

describe('stats', () => {
  it('counts tools, context, subagents, refusals and checks', () => {
    const repo = busy();
    expect(repo.json('stats')).toMatchObject({
      sessions: 2,
      calls: 8,
      suggestions: { made: 0, accepted: 0, rejected: 0, acceptanceRate: null },
      files: [{ file: 'a/one.ts', reads: 1, resultChars: 100 }],
      subagents: { count: 1, calls: 1, readChars: 100, returnedChars: 'A scripted report.'.length },
      refusals: [{ reason: 'out-of-scope', count: 1 }],
      checks: [{ command: 'npm test', passed: 1, failed: 1, passRate: 0.5 }],
    });
    expect(repo.json('stats', 'main..work').calls).toBe(4);
  });

  it('gives the acceptance rate by pattern, and tells estimates from what was observed', () => {
    const repo = Repo.create();
    for (const answer of ['Yes', 'No']) {
      const session = repo.quickSession(answer);
      session.start();
      for (let n = 0; n < 7; n++) session.call('Read', { file_path: repo.path(`auth/${n}.py`) });
      const { context } = session.ask(answer);
      if (answer === 'Yes') session.delegate(context);
    }
    const { suggestions, estimates } = repo.json('stats');
    expect(suggestions.byPattern.exploration).toMatchObject({
      made: 2,
      delegated: 1,
      finished: 1,
      acceptanceRate: 0.5,
    });
    expect(estimates.keptFreeTokens).toEqual(repo.events('suggestion.made')[0].estimate);
    expect(repo.orch('stats').stdout).toMatch(/^Observed:.*^Estimated, not observed:/ms);
  });
});

describe('export', () => {
  const records = () => lines(busy().orch('export', '--format', 'agent-trace').stdout);

  it('gives a record for each write', () => {
    const conversation = {
      contributor: { type: 'ai', model_id: 'scripted' },
      ranges: [{ start_line: 1, end_line: 1 }],
    };
    expect(records()).toMatchObject([
      {
        version: '0.1.0',
        tool: { name: 'claude', version: 'unknown' },
        id: expect.stringMatching(UUID),
        files: [{ path: 'b/two.ts', conversations: [conversation] }],
      },
    ]);
  });

  it('gives each write the version that the host had then, and records a version once', () => {
    const repo = Repo.create();
    const session = repo.quickSession();
    for (const [at, version] of ['2-1-1', '2-1-1', '2-2-0'].entries()) {
      repo.env.AI_AGENT = `claude-code_${version}_harness`;
      session.write(`${at}.ts`, `export const a = ${at};\n`);
    }
    expect(lines(repo.orch('export').stdout).map(({ tool }) => tool.version)).toEqual(['2.1.1', '2.1.1', '2.2.0']);
    expect(repo.events('host.identified')).toHaveLength(2);
  });

  it("gives a model's id with its provider", () => {
    const repo = Repo.create();
    const hook = (payload: string) => repo.hook(payload.replace('"scripted"', '"claude-opus-4-5-20251101"')).stdout;
    new ScriptedSession(repo.root, 'session-1', hook).write('a.ts', 'export const a = 1;\n');
    expect(lines(repo.orch('export').stdout)[0].files[0].conversations[0].contributor).toEqual({
      type: 'ai',
      model_id: 'anthropic/claude-opus-4-5-20251101',
    });
  });

  // The specification's schema is other people's work, and is read from beside the checkout when it is there.
  it.skipIf(!existsSync(SCHEMA))('conforms to the schema of Agent Trace', () => {
    const formats = { uuid: UUID, 'date-time': /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$/, uri: /^\w+:/ };
    const validate = new Ajv2020({ formats }).compile(JSON.parse(readFileSync(SCHEMA, 'utf8')));
    expect(records().map((record) => validate(record) || validate.errors)).toEqual([true]);
  });
});
