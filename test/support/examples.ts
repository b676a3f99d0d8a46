import { onTestFinished, vi } from 'vitest';
import { SAMPLE_FILES } from '../../src/entry/demo/sample.js';
import type { Reply, ScriptedSession } from '../../src/hosts/claude/scripted.js';
import { Repo } from './repo.js';

const NAMES = ['cart', 'order', 'price', 'refund', 'tax'];
const FAILURE = ' FAIL  test/cart.test.ts > adds tax\nAssertionError: expected 1 to be 2\n\n Tests  1 failed (1)\n';

/** A project with the files that the examples work on. */
export function exampleRepo(delegation?: object) {
  const shop = NAMES.map((name) => [`src/shop/${name}.ts`, `export const ${name} = getUser(0);\n`]);
  const repo = Repo.create({ ...SAMPLE_FILES, ...Object.fromEntries(shop) });
  if (delegation) repo.configure({ middleware: { delegation } });
  return repo;
}

export function started(repo: Repo, id?: string) {
  const session = repo.quickSession(id);
  session.start();
  return session;
}

type Call = (session: ScriptedSession) => Reply;

/** The calls that must each bring a suggestion with default settings. */
export const EXAMPLES = {
  exploration: [
    (s) => s.read('auth/routes.py'),
    (s) => s.read('auth/middleware.py'),
    (s) => s.shell('git status'),
    (s) => s.read('auth/models.py'),
    (s) => s.search('login'),
    (s) => s.read('auth/utils.py'),
    (s) => s.read('auth/tokens.py'),
  ],
  implementation: NAMES.map((name) => (s) => s.write(`src/billing/${name}.ts`, `export function ${name}() {}\n`)),
  debugging: [0, 1, 2].flatMap((round): Call[] => [
    (s) => s.shell('npm test', () => ({ status: 1, output: FAILURE })),
    (s) => s.edit('src/shop/cart.ts', `(${round})`, `(${round + 1})`),
  ]),
  refactoring: NAMES.map((name) => (s) => s.edit(`src/shop/${name}.ts`, 'getUser', 'fetchAccount')),
} satisfies Record<string, Call[]>;

/** Plays an example until the hook speaks, and gives that reply; undefined if it never does. */
export function untilTold(session: ScriptedSession, example: Call[] = EXAMPLES.exploration) {
  for (const call of example) {
    const reply = call(session);
    if (reply.context || reply.notice || reply.decision) return reply;
  }
  return undefined;
}

/** What became of the suggestions, as event types. */
export function story(repo: Repo) {
  return repo
    .events()
    .map(({ type }) => type)
    .filter((type) => /^(suggestion|delegation|tool\.refused)/.test(type));
}

/** Freezes `Date` for this test, and gives a way to move it on. */
export function fakeClock(start: string | number = Date.now()) {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(start) });
  onTestFinished(() => void vi.useRealTimers());
  return (minutes: number) => vi.setSystemTime(Date.now() + minutes * 60_000);
}
