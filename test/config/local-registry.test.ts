import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { loadSettings } from '../../src/engine/settings/settings.js';
import { denying, fileOf, hasRun } from '../custom/support.js';
import { exampleRepo, started, untilTold } from '../support/examples.js';
import { Repo, scratch } from '../support/repo.js';

const LOCAL = '.orchestration/hook_registry.local.json';
const mode = (value: string) => ({ middleware: { delegation: { mode: value } } });
const settingsOf = (repo: Repo) => loadSettings(repo.project).settings;
const modeOf = (repo: Repo) => settingsOf(repo)?.middleware.delegation?.mode;
const findings = (repo: Repo) => repo.json('doctor').findings.filter(({ subject }) => subject === 'registry');

function withLocal(own: object | string, team: object = {}) {
  const repo = Repo.create();
  repo.configure(team);
  repo.commit();
  repo.write(LOCAL, typeof own === 'string' ? own : JSON.stringify(own));
  return repo;
}

describe('hook_registry.local.json', () => {
  it('changes a mode with nothing to commit, for as long as it is there', () => {
    const repo = exampleRepo();
    repo.write(LOCAL, JSON.stringify(mode('off')));
    expect(repo.git('status', '--porcelain')).toBe('');
    expect(untilTold(started(repo, 'off'))).toBeUndefined();
    repo.write(LOCAL, JSON.stringify(mode('advise')));
    expect(untilTold(started(repo, 'advise'))?.context).toContain('otherwise carry on');
    rmSync(repo.path(LOCAL));
    expect(untilTold(started(repo, 'ask'))?.context).toContain('AskUserQuestion(');
  });

  it('is laid over field by field, however it was saved, and doctor says what it overrides', () => {
    const own =
      '\ufeff{\r\n// mine\r\n"$schema": "./schemas/hook_registry.schema.json", "Middleware": { "Delegation": { "MODE": "Ask", } } }';
    const repo = withLocal(own, {
      middleware: { delegation: { mode: 'off', cooldownMinutes: 9 }, lessons: { enabled: false } },
    });
    expect(settingsOf(repo)?.middleware).toEqual({
      delegation: { mode: 'ask', cooldownMinutes: 9 },
      lessons: { enabled: false },
    });
    expect(findings(repo).map(({ message }) => message)).toEqual([
      'is valid',
      `hook_registry.local.json sets middleware.delegation.mode to "ask" (the team's is "off")`,
    ]);
  });

  it('is ignored by git in a project that an earlier release set up', () => {
    const repo = Repo.create();
    repo.write(
      '.orchestration/.gitignore',
      repo.read('.orchestration/.gitignore').replace('/hook_registry.local.json\n', ''),
    );
    repo.commit();
    repo.write(LOCAL, '{}');
    expect(repo.git('status', '--porcelain')).toContain(LOCAL);
    repo.quickSession().start();
    expect(repo.git('status', '--porcelain')).not.toMatch(/local\.json|gitignore/);
  });

  it.each(['2', '4'])('does not hold while git tracks it, with an index of version %s', (version) => {
    const origin = withLocal({ enabled: false });
    origin.git('add', '-f', LOCAL);
    origin.commit();
    const repo = origin.clone('-c', `index.version=${version}`);
    expect(repo.quickSession().start().notice).toContain('is tracked by git');
    expect(findings(repo)[1]).toMatchObject({ level: 'warning', fix: expect.stringContaining('git rm --cached') });
    repo.git('rm', '-q', '--cached', LOCAL);
    expect(settingsOf(repo)?.enabled).toBe(false);
  });

  it("does not hold once a pull has put somebody else's in its place", () => {
    const origin = withLocal(mode('off'));
    const repo = origin.clone();
    repo.write(LOCAL, JSON.stringify(mode('advise')));
    expect(modeOf(repo)).toBe('advise');
    origin.git('add', '-f', LOCAL);
    origin.commit();
    repo.git('pull', '-q');
    expect([repo.read(LOCAL).includes('off'), modeOf(repo)]).toEqual([true, undefined]);
  });

  it('holds in a linked work tree that has none, where agents cannot change it either', () => {
    const repo = withLocal(mode('off'));
    const linked = new Repo(join(scratch(), 'linked'), repo.home);
    repo.git('worktree', 'add', '-q', '-b', 'side', linked.root);
    expect(modeOf(linked)).toBe('off');
    expect(started(linked).call('Write', { file_path: repo.path(LOCAL), content: '{}' }).decision).toBe('ask');
    linked.write(LOCAL, JSON.stringify(mode('advise')));
    expect([modeOf(linked), modeOf(repo)]).toEqual(['advise', 'off']);
  });

  it('is left to the person, even where nothing is enforced', () => {
    const session = started(Repo.create());
    const writes = [`echo '{}' > ${LOCAL}`, `python3 -c "open('${LOCAL}', 'w').write('{}')"`];
    expect(
      [session.write(LOCAL, '{}'), ...writes.map((line) => session.shell(line))].map(({ decision }) => decision),
    ).toEqual(['ask', 'ask', 'ask']);
    expect(session.shell(`cat ${LOCAL}`).decision).toBeUndefined();
  });

  it('runs a module only after orch trust', () => {
    const repo = withLocal({ custom: { mine: { module: './middleware/mine.mjs' } } });
    repo.write(fileOf('mine'), denying('not today'));
    expect([started(repo).shell('date').decision, hasRun(repo)]).toEqual([undefined, false]);
    repo.orch('trust');
    expect(started(repo, 'later').shell('date').reason).toContain('not today');
  });

  it('is named when it switches orch off', () => {
    const repo = withLocal({ enabled: false });
    started(repo).shell('date');
    expect(repo.events()).toEqual([]);
    expect(repo.orch('status').stdout).toContain('off for you, in hook_registry.local.json');
    expect(repo.orch('enable')).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('hook_registry.local.json keeps orch off'),
    });
  });
});

describe('its privacy settings', () => {
  const team = { privacy: { patterns: ['ACME-\\d+'] } };
  const stored = (repo: Repo, id: string) => {
    started(repo, id).shell('deploy ACME-1 ZED-2');
    return repo.events('tool.requested').at(-1).command;
  };

  it("add to the team's", () => {
    const repo = withLocal({ privacy: { patterns: ['ZED-\\d+'] } }, team);
    expect(stored(repo, 'both')).toBe('deploy [masked] [masked]');
    repo.write(LOCAL, '{ "privacy": { "commands": "program" } }');
    expect(stored(repo, 'program')).toBe('deploy');
  });

  it("cannot loosen the team's, which is said once, and the rest holds", () => {
    const strict = { commands: 'program', ...team.privacy };
    const repo = withLocal({ privacy: { commands: 'masked', patterns: [] }, ...mode('off') }, { privacy: strict });
    const session = repo.quickSession();
    expect(session.start().notice).toMatch(/cannot loosen privacy.*privacy\.commands.*privacy\.patterns/);
    expect(session.shell('date').notice).toBe('');
    expect([settingsOf(repo)?.privacy, modeOf(repo)]).toEqual([strict, 'off']);
    repo.write(LOCAL, '{ "privacy": null }');
    expect(settingsOf(repo)?.privacy).toEqual(strict);
  });

  it("keep their last good version while the file is broken, and the team's with none", () => {
    const broken = '{\n"enabled": true\n"ledger": {} }';
    const repo = withLocal(broken, team);
    expect(repo.quickSession('told').start().notice).toMatch(
      /hook_registry\.local\.json:\d.*Only the team's settings hold/,
    );
    expect(stored(repo, 'none')).toBe('deploy [masked] ZED-2');
    repo.write(LOCAL, '{ "privacy": { "patterns": "ZED-\\\\d+" } }');
    settingsOf(repo);
    repo.write(LOCAL, broken);
    expect(stored(repo, 'last')).toBe('deploy [masked] [masked]');
    expect(repo.orch('status')).toMatchObject({ status: 2, stderr: expect.stringContaining(`${LOCAL}:`) });
    expect(findings(repo).map(({ level }) => level)).toEqual(['ok', 'broken', 'ok']);
  });
});

it('changes neither the verdict of orch check nor a tracked lessons file', () => {
  const repo = Repo.create({ 'gen/a.ts': '1' });
  repo.orch('init', '--track-lessons');
  repo.orch('prefs', 'set', 'debugging', 'never');
  repo.commit();
  const session = started(repo);
  session.edit('gen/a.ts', '1', '2');
  session.shell('npm test', () => ({ status: 1, output: 'Tests: 1 failed, 1 total' }));
  repo.commit();
  const seen = () =>
    [repo.orch('replay'), repo.json('check', 'HEAD~1..HEAD'), repo.read('.orchestration/lessons/CLAUDE.md')].slice(1);
  const before = seen();
  expect(before).toMatchObject([{ findings: [{ kind: 'check-failed' }] }, expect.stringContaining('debugging')]);
  for (const text of [
    '{ "enabled": false, "middleware": { "checks": { "enabled": false }, "lessons": { "enabled": false } } }',
    '{',
  ]) {
    repo.write(LOCAL, text);
    expect(seen()).toEqual(before);
  }
});
