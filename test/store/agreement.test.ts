/** Hooks, commands and replay go by one store, so none may know more or less than another. */
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { sha256 } from '../../src/platform/sha256.js';
import { governed, working, YAML } from '../intents/support.js';
import { error, PYTHON_LESSON, run, stumbleOnPython } from '../lessons/support.js';
import { EXAMPLES, exampleRepo, started, untilTold } from '../support/examples.js';
import type { Repo } from '../support/repo.js';

const dropCaches = (repo: Repo) => rmSync(repo.project.cache, { recursive: true, force: true });

function filesUnder(dir: string) {
  const paths = existsSync(dir) ? readdirSync(dir, { recursive: true }).map((name) => join(dir, String(name))) : [];
  return paths.filter((path) => statSync(path).isFile());
}

describe.each([[[]], [['--mask']]])('a name purged with the options %j', (options) => {
  const SECRET = 'auth/acme-takeover.py';

  function readOnBranch() {
    const repo = exampleRepo();
    repo.git('checkout', '-qb', 'side');
    repo.write(SECRET, 'x = 1\n');
    const session = started(repo);
    session.read(SECRET);
    repo.commit();
    return { repo, session };
  }

  function expectGone(repo: Repo, session) {
    const told = untilTold(session);
    const handed = session.ask('Yes');
    expect(handed.context).toContain('auth/routes.py');
    expect(JSON.stringify([told, handed, repo.events(), repo.json('status')])).not.toContain('acme-takeover');
  }

  it('on main stays out of a session that goes on after the merge', () => {
    const { repo, session } = readOnBranch();
    repo.git('checkout', '-q', 'main');
    repo.orch('purge', '--match', 'acme-takeover', ...options);
    repo.commit();
    repo.git('merge', '-q', '--no-edit', 'side');
    expectGone(repo, session);
  });

  it('in another clone stays out of a session from the pull on', () => {
    const { repo, session } = readOnBranch();
    const other = repo.clone();
    other.orch('purge', '--match', 'acme-takeover', ...options);
    other.commit();
    repo.git('pull', '-q', other.root, 'side');
    expectGone(repo, session);
  });
});

describe('a cache', () => {
  const RESHAPINGS: Record<string, (json: string) => string> = {
    'an empty object': () => '{}',
    null: () => 'null',
    'renamed fields': (json) => json.replace(/"(calls|window|entries|value|decisions)":/g, '"$1Of":'),
    'lists for numbers': (json) => json.replace(/:\d+([,}])/g, ':[]$1'),
  };

  it.each(Object.entries(RESHAPINGS))('of another build, holding %s, changes nothing', (_, reshape) => {
    const repo = governed();
    const session = working(repo, 'AUTH');
    session.read('auth/a.txt');
    session.stop();
    const paths = [repo.project.cache, join(repo.project.local, 'summaries')].flatMap(filesUnder);
    expect(paths.length).toBeGreaterThan(5);
    for (const path of paths) {
      const json = reshape(readFileSync(path, 'utf8').split('\n')[0].replace(/^\w+ /, ''));
      writeFileSync(path, `${sha256(`another build${json}`).slice(0, 16)} ${json}\n`);
    }
    expect(session.edit('billing/b.txt', 'one', '1').reason).toContain('outside the scope of AUTH');
    expect(session.edit('auth/a.txt', 'one', '1')).toEqual({ context: '', notice: '' });
    expect(session.stop().notice).toBe('');
    expect(repo.json('verify')).toMatchObject({ ok: true, warnings: 0 });
    expect(repo.events('tool.completed').at(-1)).toMatchObject({ tool: 'Edit', intent: 'AUTH' });
  });

  it('that is deleted before every call changes no reply', () => {
    const play = (before: (repo: Repo) => void) => {
      const repo = exampleRepo();
      for (const id of ['one', 'two']) {
        const earlier = started(repo, id);
        stumbleOnPython(earlier);
        earlier.stop();
      }
      const session = started(repo);
      const calls = [
        (s) => run(s, 'python x.py', error('no')),
        ...EXAMPLES.exploration,
        (s) => s.ask('No'),
        (s) => s.stop(),
      ];
      const replies = calls.map((call) => {
        before(repo);
        return call(session);
      });
      return JSON.stringify(replies).replace(/[0-9A-Z]{26}/g, 'ID');
    };
    const kept = play(() => {});
    expect(kept).toContain(PYTHON_LESSON);
    expect(kept).toContain('the auth module');
    expect(play(dropCaches)).toBe(kept);
  });

  it('that is deleted leaves the gate shut while the intents file is broken', () => {
    const repo = governed();
    const session = working(repo, 'AUTH');
    repo.write(YAML, 'active_intents: [');
    dropCaches(repo);
    expect(session.edit('billing/b.txt', 'one', '1').reason).toContain('outside the scope of AUTH');
  });

  it("that is deleted leaves the project's own patterns masking while the registry is broken", () => {
    const repo = exampleRepo();
    repo.configure({ privacy: { patterns: ['ACME-\\d+'] } });
    const session = started(repo);
    repo.write('.orchestration/hook_registry.json', '{');
    dropCaches(repo);
    session.shell('make ACME-42');
    expect(repo.events('tool.requested')).toMatchObject([{ command: 'make [masked]' }]);
  });

  it('that is deleted on another branch leaves the session its intent and its place', () => {
    const repo = governed();
    repo.git('checkout', '-qb', 'side');
    const session = working(repo, 'AUTH');
    repo.commit();
    repo.git('checkout', '-q', 'main');
    dropCaches(repo);
    expect(session.edit('billing/b.txt', 'one', '1').reason).toContain('outside the scope of AUTH');
    repo.commit();
    repo.git('merge', '-q', '--no-edit', 'side');
    const places = repo.events().map(({ seq }) => seq);
    expect(places).toEqual(places.map((_, at) => at + 1));
  });
});

it('gives one set of preferences after a branch switch, whoever is asked', () => {
  const repo = exampleRepo();
  repo.git('checkout', '-qb', 'side');
  repo.orch('prefs', 'set', 'exploration', 'never');
  repo.commit();
  repo.git('checkout', '-q', 'main');
  const checked = repo.json('replay', '--check');
  const answers = [repo.json('prefs'), repo.json('status').preferences, checked.preferences];
  expect(answers).toEqual(Array(3).fill({ exploration: 'never' }));
  expect(repo.orch('lessons').stdout).toContain('Never offer to delegate exploration');
  expect(repo.orch('log').stdout).toContain('exploration: never');
  expect(repo.json('replay')).toEqual(checked);
});

it('folds a resumed session anew, since it may have gone on in another clone', () => {
  const repo = governed();
  const session = working(repo, 'AUTH');
  repo.commit();
  const other = repo.clone();
  other.quickSession().select('BILL');
  other.commit();
  repo.git('pull', '-q', other.root, 'main');
  session.start('resume');
  expect(session.edit('auth/a.txt', 'one', '1').reason).toContain('outside the scope of BILL');
});
