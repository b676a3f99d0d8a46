/** The suite's cases for rules, in one session. */
import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { lazy } from '../../src/platform/lists.js';
import type { Driver } from './driver.js';
import { edit, play, read, repoFor, shell, write } from './play.js';

const RULES = [
  { id: 'no-touch', run: 'touch', say: 'Make files with the generator.' },
  { id: 'folders', run: 'mkdir', mode: 'ask', say: 'New folders need a review.' },
  { id: 'copies', run: 'cp', mode: 'warn', say: 'Copies drift apart.' },
  { id: 'no-debugger', edit: '**/*.py', adds: 'breakpoint()', say: 'Use the logger.' },
  { id: 'done', stop: true, unless_passed: 'node --test', say: 'Finish with the tests.' },
];

const CALLS = {
  denied: shell('git status --short && touch denied.txt'),
  asked: shell('mkdir asked'),
  warned: shell('cp auth/utils.py warned.txt'),
  read: read('auth/tokens.py'),
  edited: edit('auth/tokens.py', 'LIFETIME = 60', 'LIFETIME = breakpoint()'),
  written: write('auth/debug.py', 'breakpoint()\n'),
  clean: write('auth/clean.py', 'CLEAN = 1\n'),
};

async function ruling(driver: Driver) {
  const repo = repoFor(driver);
  repo.write('.orchestration/rules.yaml', JSON.stringify({ rules: RULES }));
  repo.commit('Add rules');
  // It changes a file again when it is sent back, so a retry that counted as a new turn would never end.
  const { told, sentBack } = await play(driver, repo, Object.values(CALLS), [shell('echo again >> retries.txt')]);
  const names = ['denied.txt', 'asked', 'warned.txt', 'auth/debug.py', 'auth/clean.py', 'retries.txt'];
  const fired = repo.events('rule.fired');
  return {
    told: (name: keyof typeof CALLS) => told.get(CALLS[name]),
    actionsOf: (id: string) => fired.filter(({ rule }) => rule === id).map(({ action }) => action),
    sentBack,
    made: names.filter((name) => existsSync(repo.path(name))),
    tokens: repo.read('auth/tokens.py'),
    events: repo.events(),
  };
}

export function ruleConformance(title: string, driver: Driver) {
  const ruled = lazy(() => ruling(driver));

  describe(`conformance of rules: ${title}`, () => {
    it('deny: a forbidden command does not run, and the model gets the say', async () => {
      const { told, made, actionsOf } = await ruled();
      expect(made).not.toContain('denied.txt');
      for (const text of ['Make files with the generator.', 'no-touch']) expect(told('denied')).toContain(text);
      expect(actionsOf('no-touch')).toEqual(['deny']);
    });

    it('ask: with nobody to approve it, the command does not run, and the model is told why', async () => {
      const { told, made } = await ruled();
      expect(made).not.toContain('asked');
      expect(told('asked')).toMatch(/New folders need a review\..*approv/);
    });

    it('warn: the command runs, and the model gets the say', async () => {
      const { told, made, actionsOf } = await ruled();
      expect(made).toContain('warned.txt');
      expect(told('warned')).toContain('Copies drift apart.');
      expect(actionsOf('copies')).toEqual(['warn']);
    });

    it('adds: only the changes that bring the text in are denied, and it is not stored', async () => {
      const { told, made, tokens, events } = await ruled();
      for (const name of ['edited', 'written'] as const) expect(told(name)).toContain('Use the logger.');
      expect(made.filter((name) => name.endsWith('.py'))).toEqual(['auth/clean.py']);
      expect(tokens + JSON.stringify(events)).not.toContain('breakpoint');
    });

    it('stop: the rule objects once, and sends the agent back within its turn where the host can', async () => {
      const { sentBack, made, actionsOf, events } = await ruled();
      expect(actionsOf('done')).toHaveLength(1);
      expect(events.filter(({ type }) => type === 'turn.started')).toHaveLength(1);
      expect(sentBack).toEqual(driver.cannotSendBack ? [] : [expect.stringContaining('Finish with the tests.')]);
      expect(made.includes('retries.txt')).toBe(!driver.cannotSendBack);
    });
  });
}
