import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { kill, until } from '../served/support.js';
import { fakeClock } from '../support/examples.js';
import { HOOK, type Repo } from '../support/repo.js';
import { denying, faults, trusted } from './support.js';

const pre = (body: string) => `export default { pre(call) { ${body} } };`;
const FS = "import fs from 'node:fs';";
/** Leaves a line in `starts` for each process. */
const COUNTED = `${FS} fs.appendFileSync('starts', process.pid + '\\n');`;
const starts = (repo: Repo) => repo.read('starts').trim().split('\n');

/** A process that nobody has collected yet has ended all the same. */
const hasEnded = (repo: Repo, pid: string) =>
  existsSync('/proc/self')
    ? !existsSync(`/proc/${pid}`) || /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
    : repo.run('kill', ['-0', pid]).status !== 0;

const FAILURES = {
  'throws or does not load': [
    [pre("throw new Error('boom')"), 'boom'],
    [pre('throw Object.create(null)'), 'failed: '],
    ['export default {', 'Unexpected end of input'],
    ["import { nothing } from 'node:fs';", 'nothing'],
    ['export const pre = () => {};', 'default export'],
    ['export default { pre: 1 };', 'default export'],
  ],
  'prints or exits': [
    [pre("console.log('{}'); return { deny: 'x' }"), 'standard output'],
    [`${FS} fs.writeSync(1, 'x'); ${pre('')}`, 'standard output'],
    [pre('process.exit(0)'), 'exit code 0'],
    ['process.exit(2)', 'exit code 2'],
    [pre("process.kill(process.pid, 'SIGKILL')"), 'SIGKILL'],
  ],
  'returns rubbish': [
    [pre("return 'no'"), 'must return'],
    [pre('return { deny: true }'), 'must return'],
    [pre("return { denied: 'no' }"), 'must return'],
    [pre('return { context: () => 1n }'), 'must return'],
    [pre("return new Error('no')"), 'must return'],
    [pre('const a = {}; a.deny = a; return a'), 'circular'],
    [pre("return Promise.resolve({ deny: 'x' })"), 'must be synchronous'],
    [pre("return { deny: 'x'.repeat(2e6) }"), 'over 1 MB'],
  ],
};

describe('a module', () => {
  it.each(Object.entries(FAILURES))('that %s is skipped and logged, and the next one runs', (_, cases) => {
    const repo = trusted({ ...Object.fromEntries(cases.map(([text], at) => [`m${at}`, text])), no: denying('No.') });
    const reply = repo.session().shell('ls');
    expect(reply).toMatchObject({ decision: 'deny', reason: 'No.' });
    expect(reply.notice.split('\n')).toHaveLength(cases.length);
    expect(faults(repo)).toEqual(cases.map(([, cause]) => expect.stringContaining(cause)));
    expect(repo.events('tool.requested')).toHaveLength(1);
  });

  it('that fails differently each time is told of once, and still runs', () => {
    const body = "if (call.action.command !== 'rm x') throw new Error(call.action.command); return { deny: 'No.' }";
    const repo = trusted({ moody: pre(body) });
    const session = repo.quickSession();
    expect(session.shell('ls').notice).toContain('"moody" failed: ls');
    expect(session.shell('pwd').notice).toBe('');
    expect(session.shell('rm x').reason).toBe('No.');
    expect(faults(repo)).toHaveLength(2);
  });

  it('may say nothing in any falsy way, write to standard error, and leave a timer', () => {
    const quiet = pre("console.error('x'); setInterval(() => {}, 9); return false");
    const long = pre("return { deny: undefined, context: 'x'.repeat(5000) }");
    const repo = trusted({ quiet, long });
    expect(repo.quickSession().shell('ls')).toEqual({ context: `${'x'.repeat(3999)}…`, notice: '' });
  });

  it('starts no process for a handler that it lacks', () => {
    const repo = trusted({ counted: COUNTED + pre('') });
    const session = repo.quickSession();
    session.start();
    session.shell('ls');
    session.stop();
    expect(starts(repo)).toHaveLength(1);
  });
});

describe('a module that hangs', () => {
  const HANGS = {
    'a busy loop at load': 'for (;;);',
    'a top-level await': 'await new Promise(() => {});',
    'a blocking call': `import { execSync } from 'node:child_process';
      process.on('SIGTERM', () => {});
      ${pre("execSync('echo $$ >> children; exec sleep 600', { stdio: 'inherit' })")}`,
  };

  it.each(Object.entries(HANGS))('in %s is ended, and later calls do not wait for it', async (_, text) => {
    const repo = trusted({ stuck: COUNTED + text, no: denying('No.') });
    const session = repo.quickSession();
    expect(session.shell('ls')).toMatchObject({ reason: 'No.', notice: expect.stringContaining('took over 2 s') });
    expect(session.shell('ls')).toMatchObject({ reason: 'No.', notice: '' });
    expect(repo.quickSession('another').shell('ls').notice).toContain('is skipped for 10 minutes');
    expect(starts(repo)).toHaveLength(1);
    const children = text.includes('children') ? [repo.read('children').trim()] : [];
    await until(() => [...starts(repo), ...children].every((pid) => hasEnded(repo, pid)));
  });

  it('gets another chance after ten minutes, or after orch trust', () => {
    const pass = fakeClock();
    const repo = trusted({ stuck: FS + pre("while (call.action.command === 'hang'); return { deny: 'No.' }") });
    const session = repo.quickSession();
    for (const revive of [() => repo.orch('trust'), () => pass(11)]) {
      session.shell('hang');
      expect(session.shell('ls').reason).toBeUndefined();
      revive();
      expect(session.shell('ls').reason).toBe('No.');
    }
  });

  it('does not outlive a hook that is killed', async () => {
    const repo = trusted({ stuck: `${COUNTED} for (;;);` });
    const hook = spawn(process.execPath, [HOOK, 'claude'], { cwd: repo.root, env: repo.env });
    const call = { tool_name: 'Bash', tool_input: { command: 'ls' }, tool_use_id: 'a' };
    hook.stdin.end(JSON.stringify({ session_id: 's', cwd: repo.root, hook_event_name: 'PreToolUse', ...call }));
    await until(() => existsSync(repo.path('starts')) && starts(repo)[0]);
    await kill(hook);
    await until(() => hasEnded(repo, starts(repo)[0]));
  });
});
