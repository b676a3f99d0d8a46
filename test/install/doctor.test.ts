import { readdirSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { HOSTS, nameOf } from '../../src/hosts/index.js';
import { HOOK, Repo } from '../support/repo.js';

const LOCAL = '.claude/settings.local.json';

function diagnose(repo) {
  const { status, stdout } = repo.orch('doctor', '--json');
  const { findings } = JSON.parse(stdout);
  return { status, findings, broken: findings.filter(({ level }) => level === 'broken') };
}

const replaceIn = (repo, file, from, to) => repo.write(file, repo.read(file).replaceAll(from, to));

describe('doctor', () => {
  it('passes a fresh set-up of every host, having run the hook without touching the ledger', () => {
    const repo = Repo.create();
    repo.orch('init', '--host', ...HOSTS.map(nameOf));
    const { status, findings } = diagnose(repo);
    expect(status).toBe(0);
    expect(findings.filter(({ message }) => message === 'is wired')).toHaveLength(HOSTS.length);
    expect(findings.find(({ subject }) => subject === 'hook').message).toMatch(/recorded a trial call in \d+ ms/);
    expect(findings.filter(({ level, fix }) => level !== 'ok' && !fix)).toEqual([]);
    expect(repo.events()).toEqual([]);
  });

  it('only warns in a clone where nothing is wired yet', () => {
    const { status, findings } = diagnose(Repo.create().clone());
    expect(status).toBe(0);
    expect(findings[0]).toMatchObject({ level: 'warning', fix: expect.stringContaining('orch init') });
  });

  it.each([
    ['Node has moved', (repo) => replaceIn(repo, LOCAL, process.execPath, '/gone/bin/node'), '/gone/bin/node'],
    ['the package has moved', (repo) => replaceIn(repo, LOCAL, HOOK, '/gone/dist/hook.cjs'), '/gone/dist/hook.cjs'],
    ['an event is unwired', (repo) => replaceIn(repo, LOCAL, '"PreToolUse"', '"Other"'), 'incomplete'],
    ['the wiring is gone', (repo) => [LOCAL, '.mcp.json'].map((file) => rmSync(repo.path(file))), 'gone'],
  ])('says that %s, and its fix works', (_, damage, cause) => {
    const repo = Repo.create();
    damage(repo);
    expect(diagnose(repo)).toMatchObject({
      status: 1,
      broken: [{ message: expect.stringContaining(cause), fix: 'Run "orch init --host claude".' }],
    });
    repo.orch('init', '--host', 'claude');
    expect(diagnose(repo).status).toBe(0);
  });

  it('reports a broken registry, broken intents, an altered event and past faults', () => {
    const repo = Repo.create();
    repo.quickSession().search('needle');
    repo.hook('not json');
    const segment = readdirSync(repo.project.trace, { recursive: true }).find((name) =>
      /\d\/\w+\.jsonl$/.test(String(name)),
    );
    replaceIn(repo, `.orchestration/agent_trace/${segment}`, 'needle', 'thread');
    repo.configure({ enabled: 'perhaps' });
    repo.write('.orchestration/active_intents.yaml', 'active_intents: [');
    const { status, broken, findings } = diagnose(repo);
    expect([status, broken.map(({ subject }) => subject)]).toEqual([1, ['registry', 'intents', 'ledger']]);
    expect(findings.at(-1)).toMatchObject({ level: 'warning', message: expect.stringContaining('not a JSON object') });
  });
});

it('suggests the command that was meant, and has examples in its help', () => {
  const repo = Repo.create();
  expect(repo.orch('repaly')).toMatchObject({ status: 2, stderr: expect.stringContaining('Did you mean replay?') });
  expect(repo.orch('intent', 'lst')).toMatchObject({ status: 2, stderr: expect.stringContaining('from list, show') });
  expect(repo.orch('log', '--help').stdout).toContain('Examples:\n  orch log main..HEAD');
});
