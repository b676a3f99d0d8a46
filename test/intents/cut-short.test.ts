import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { before, governed, sh, working } from './support.js';

/** File times are coarser than the clock. */
const tick = () => sleep(20);

async function given(script = 'echo x > docs/d.txt') {
  const repo = governed({ 'gen.sh': script });
  const session = working(repo, 'AUTH');
  session.prompt('go');
  await tick();
  const scans = () => repo.events('scope.exceeded').map(({ source, files }) => [source, ...files]);
  const held = () =>
    readdirSync(repo.path('.git/orch'), { recursive: true, encoding: 'utf8' })
      .filter((name) => name.includes('held-'))
      .map((name) => readFileSync(repo.path(`.git/orch/${name}`), 'utf8'));
  return { repo, session, scans, held };
}

describe('a turn that is cut short', () => {
  it.each(['StopFailure', 'Interrupt'])('is scanned at %s, and reported once at the next prompt', async (event) => {
    const { repo, session, scans } = await given();
    sh(repo, session, 'sh gen.sh');
    session.send(event);
    expect(scans()).toEqual([['scan', 'docs/d.txt']]);
    await tick();
    repo.write('billing/b.txt', 'by hand\n');
    expect(session.prompt('again').notice).toMatch(/^orch: changed during the last turn: docs\/d.txt, outside/);
    session.stop();
    expect(session.prompt('once more').notice).toBe('');
    expect(scans()).toHaveLength(1);
  });

  it('keeps no secret in the notice that waits, and no notice after a purge', async () => {
    const { repo, session, held } = await given('touch docs/project-osprey.txt');
    repo.configure({ privacy: { patterns: ['osprey'] } });
    sh(repo, session, 'sh gen.sh');
    session.send('Interrupt');
    expect(held()).toEqual([expect.stringContaining('docs/project-')]);
    expect(held()[0]).not.toContain('osprey');
    repo.orch('purge', '--match', 'docs/project-');
    expect(held()).toEqual([]);
  });

  it("does not end with a subagent's failure", async () => {
    const { repo, session } = await given();
    session.subagent('a1').send('StopFailure');
    expect(repo.events('turn.ended')).toEqual([]);
  });
});

describe('a turn whose end the host never reports', () => {
  it.each([
    ['UserPromptSubmit', { prompt: 'again' }],
    ['SessionEnd', {}],
    ['SessionStart', { source: 'resume' }],
  ])('is scanned at %s, without what the person changed after its last call', async (event, fields) => {
    const { repo, session, scans } = await given();
    sh(repo, session, 'sh gen.sh');
    await tick();
    repo.write('billing/b.txt', 'by hand\n');
    expect(session.send(event, fields).notice).toContain('the last turn: docs/d.txt, outside');
    session.prompt('once more');
    expect(scans()).toEqual([['scan', 'docs/d.txt']]);
  });

  it('includes what an interrupted command wrote, which "orch check" then holds against it', async () => {
    const { repo, session, scans } = await given();
    const base = repo.git('rev-parse', 'HEAD');
    before(session, 'Bash', { command: 'sh gen.sh' });
    await tick();
    repo.run('sh', ['gen.sh']);
    session.prompt('stop that');
    expect(scans()).toEqual([['scan', 'docs/d.txt']]);
    repo.commit();
    expect(repo.orch('check', `${base}..HEAD`)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('sh gen.sh'),
    });
  });

  it('goes on through a compaction', async () => {
    const { repo, session, scans } = await given();
    sh(repo, session, 'sh gen.sh');
    session.send('SessionStart', { source: 'compact' });
    expect(scans()).toEqual([]);
    expect(session.stop().notice).toContain('this turn: docs/d.txt');
  });
});
