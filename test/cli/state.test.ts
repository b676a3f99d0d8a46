import { appendFileSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { EXAMPLES, exampleRepo, fakeClock, started, untilTold } from '../support/examples.js';
import { Repo, scratch } from '../support/repo.js';

const LESSONS = '.orchestration/lessons/CLAUDE.md';
const VIEW = '.orchestration/agent_trace/agent_trace.jsonl';
const linesOf = (text) => text.trimEnd().split('\n');

function worked(repo = exampleRepo()) {
  const session = started(repo);
  untilTold(session);
  session.delegate(session.ask('Always').context, (agent) => agent.read('auth/utils.py'));
  for (const call of EXAMPLES.debugging) call(session);
  session.stop();
  return repo;
}

describe('orch prefs', () => {
  it('sets, changes and clears from any folder, and stores no repeat', () => {
    const repo = exampleRepo();
    const below = new Repo(repo.path('auth'));
    expect(below.json('prefs', 'set', 'Debugging', 'ALWAYS')).toEqual({ debugging: 'always' });
    repo.orch('prefs', 'set', 'debugging', 'always');
    expect(repo.orch('prefs', 'set', 'debugging', 'never').stdout).toMatch(/exploration +ask[\s\S]*debugging +never/);
    expect(repo.json('prefs', 'clear', 'debugging')).toEqual({});
    expect(repo.events().map(({ type }) => type)).toEqual(['preference.set', 'preference.set', 'preference.cleared']);
  });

  it('names the choices when given another', () => {
    const repo = exampleRepo();
    const refusal = (text) => ({ status: 2, stderr: expect.stringContaining(text) });
    expect(repo.orch('prefs', 'set', 'reading', 'always')).toMatchObject(refusal('exploration'));
    expect(repo.orch('prefs', 'set', 'debugging', 'often')).toMatchObject(refusal('always, never'));
    expect(repo.orch('prefs', 'debugging').status).toBe(2);
    expect(repo.events()).toEqual([]);
  });
});

describe('orch status', () => {
  it('shows no pattern at first, and the auth module at 0.9 after the seventh call', () => {
    const repo = exampleRepo();
    expect(repo.json('status')).toMatchObject({ enabled: true, pattern: null });
    const session = started(repo);
    for (const call of EXAMPLES.exploration) call(session);
    const { pattern, window } = repo.json('status');
    expect(pattern).toMatchObject({ type: 'exploration', confidence: 0.9, goal: 'the auth module' });
    expect(window).toHaveLength(7);
    expect(repo.orch('status').stdout).toContain('orch respond');
  });
});

describe('orch log', () => {
  it('prints one event a line, in order, and the one-file view has the same events', () => {
    const repo = worked();
    const events = linesOf(repo.orch('log', '--json').stdout).map((line) => JSON.parse(line));
    for (const event of events) {
      const v = [
        'check.fingerprinted',
        'lines.marked',
        'branch.entered',
        'person.identified',
        'preference.chosen',
      ].includes(event.type)
        ? 2
        : 1;
      expect(event).toMatchObject({ v, id: expect.stringMatching(/^[0-9A-Z]{26}$/), session: 'session-1' });
    }
    const places = events.flatMap(({ seq }) => seq ?? []);
    expect(places).toEqual(places.map((_, at) => at + 1));
    const idsOf = (list) => list.map(({ id }) => id).sort();
    expect(idsOf(linesOf(repo.read(VIEW)).map((line) => JSON.parse(line)))).toEqual(idsOf(events));
    const text = repo.orch('log').stdout;
    expect(linesOf(text)).toHaveLength(events.length);
    expect(text).toContain('Read auth/routes.py');
  });

  it('prints nothing for an empty ledger', () => {
    expect(exampleRepo().orch('log', '--json')).toMatchObject({ status: 0, stdout: '', stderr: '' });
  });
});

describe('orch replay', () => {
  it('gives the same state and lessons, byte for byte, without caches and in a clone', () => {
    const repo = worked();
    const live = repo.read(LESSONS);
    const state = repo.json('replay');
    expect(state).toMatchObject({ events: repo.events().length, preferences: { exploration: 'always' }, problems: [] });
    expect(live).toContain('npm test');
    repo.commit();
    for (const path of [repo.project.local, repo.path(LESSONS), repo.path(VIEW)]) rmSync(path, { recursive: true });
    const clone = repo.clone('-c', 'core.autocrlf=true');
    Object.assign(clone.env, { TZ: 'Asia/Kolkata', LC_ALL: 'de_DE.UTF-8' });
    for (const place of [repo, clone]) {
      expect(place.json('replay')).toEqual(state);
      expect(place.read(LESSONS)).toBe(live);
      expect(linesOf(place.read(VIEW))).toHaveLength(state.events);
      expect(place.git('status', '--porcelain')).toBe('');
    }
    started(repo, 'later').read('auth/utils.py');
    expect(repo.json('replay').digest).not.toBe(state.digest);
  });

  it('--check writes nothing, and exits 1 with the place of a damaged line', () => {
    const repo = worked();
    repo.commit();
    const clone = repo.clone();
    expect(clone.orch('replay', '--check').status).toBe(0);
    expect([LESSONS, VIEW].filter((file) => existsSync(clone.path(file)))).toEqual([]);
    const segment = linesOf(clone.git('ls-files', '.orchestration/agent_trace'))[0];
    appendFileSync(clone.path(segment), 'not an event\n');
    const { status, stdout } = clone.orch('replay', '--check');
    expect(status).toBe(1);
    expect(stdout).toContain(`${segment.split('/').at(-1)}:${linesOf(clone.read(segment)).length}`);
  });

  it('--check finds tracked lessons that are behind', () => {
    const repo = exampleRepo();
    repo.orch('init', '--track-lessons');
    repo.commit();
    expect(worked(repo).orch('replay', '--check').status).toBe(1);
    repo.orch('replay');
    expect(repo.orch('replay', '--check').status).toBe(0);
  });

  it('--until gives the state as it was, and leaves the lessons alone', () => {
    const pass = fakeClock('2025-03-01T10:00:00Z');
    const repo = exampleRepo();
    const session = started(repo);
    untilTold(session);
    const before = repo.json('replay');
    pass(60);
    session.ask('Never');
    expect(repo.json('replay').preferences).toEqual({ exploration: 'never' });
    const lessons = repo.read(LESSONS);
    expect(repo.json('replay', '--until', '2025-03-01T10:30Z')).toEqual(before);
    expect(repo.read(LESSONS)).toBe(lessons);
    expect(repo.orch('replay', '--until', '2025-02-30').status).toBe(2);
  });
});

it.each(['status', 'log', 'prefs', 'replay', 'respond', 'enable'])(
  'orch %s outside a project points to init',
  (name) => {
    expect(new Repo(scratch()).orch(name)).toMatchObject({ status: 2, stderr: expect.stringContaining('orch init') });
  },
);

it('orch demo tells the whole story without a terminal, and leaves nothing behind', () => {
  const place = new Repo(scratch());
  const { status, stdout, stderr } = place.orch('demo');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).toMatch(/the auth module[\s\S]*Agent\(\{[\s\S]*Always[\s\S]*delegation\.finished[\s\S]*node --test/);
  expect([...readdirSync(place.root), ...readdirSync(place.home)]).toEqual([]);
});
