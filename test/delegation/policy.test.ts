import { describe, expect, it } from 'vitest';
import { subjectOf } from '../../src/features/delegation/goal.js';
import {
  answered,
  as,
  configured,
  earlierSession,
  edit,
  given,
  ignored,
  intentSelected,
  minutesLater,
  ownPreferenceSet,
  preferenceSet,
  read,
  reads,
  type Step,
  search,
  shell,
  times,
  write,
} from './given.js';

const DAY = 24 * 60;
const NAMES = ['cart', 'order', 'price', 'refund', 'tax'];
const FAILURE = ' FAIL  test/cart.test.ts > adds tax\nAssertionError: expected 1 to be 2\n\n Tests  1 failed (1)\n';

// With default settings, each of these brings a suggestion on its last call.
const EXPLORING = [
  read('auth/routes.py'),
  read('auth/middleware.py'),
  shell('git status'),
  read('auth/models.py'),
  search('login'),
  read('auth/utils.py'),
  read('auth/tokens.py'),
];
const IMPLEMENTING = NAMES.map((name) => write(`src/billing/${name}.ts`));
const REFACTORING = NAMES.map((name) => edit(`src/shop/${name}.ts`, 5));
const DEBUGGING = times(3, shell('npm test', 1, FAILURE), edit('src/shop/cart.ts'));

describe('the score', () => {
  it('speaks on the seventh call of the auth example, and ? says why', () => {
    given()
      .when(...EXPLORING.slice(0, 6))
      .thenStaysSilent('the agent has read too little so far to tell')
      .when(read('auth/tokens.py'))
      .thenSuggests({ action: 'ask', confidence: 0.9, goal: 'the auth module' })
      .thenTells('the last 7 calls were lookups')
      .when(answered('?'))
      .thenTells('the chance that enough reading follows to be worth a subagent is about 60%');
  });

  it('speaks on the second lookup of a session that begins by reading', () => {
    given()
      .when(...reads(2, 'lib/parser/', 3000))
      .thenSuggests({ pattern: 'exploration', confidence: 0.4, goal: 'the parser module' })
      .when(answered('?'))
      .thenTells('the agent is 2 calls into the session, with no edit since your prompt and 2 lookups in a row');
  });

  it('does not take searches that found nothing for reading', () => {
    given().when(shell('ls'), search('login'), search('signin')).thenStaysSilent('no pattern holds');
  });

  it('does not take asking git for reading', () => {
    given()
      .when(shell('git status'), shell('git diff', 0, 'x'.repeat(9000)), shell('git log'), read('lib/a.ts', 3000))
      .thenStaysSilent('no pattern holds');
  });

  it('stays silent on the same lookups after several edits', () => {
    given(...times(12, edit('src/shop/cart.ts')))
      .when(...reads(5, 'lib/parser/', 3000))
      .thenStaysSilent('12 edits since your prompt and 5 lookups in a row, so the chance');
  });

  it('speaks on a long turn of edits, and not on a short one, late in a session', () => {
    const late = times(25, shell('make deploy'));
    given(...late)
      .when(...IMPLEMENTING)
      .thenStaysSilent('which is too low to interrupt');
    given(...late, shell('make docs', 0, 'x'.repeat(60_000)))
      .when(...IMPLEMENTING.slice(0, 3))
      .thenSuggests({ pattern: 'implementation' });
  });

  it.each([
    ['implementation', IMPLEMENTING],
    ['refactoring', REFACTORING],
    ['debugging', DEBUGGING],
  ] as const)('lets the plainest %s through early in a session', (pattern, steps) => {
    given()
      .when(...steps)
      .thenSuggests({ pattern });
  });
});

describe("a registry's settings", () => {
  it('replace the score with rules', () => {
    given(configured({ rules: [{ pattern: 'refactoring', minFiles: 4 }] }))
      .when(...EXPLORING)
      .thenStaysSilent('no rule for exploration')
      .when(...REFACTORING.slice(0, 4))
      .thenSuggests({ pattern: 'refactoring' })
      .when(answered('?'))
      .thenTells("the registry's rule for refactoring is met, with 4 files; the chance that");
  });

  it('say what a rule lacks, and raise exploration only once it holds in full', () => {
    given(configured({ rules: [{ pattern: 'exploration', minCount: 6 }] }))
      .when(...reads(4, 'lib/parser/', 3000))
      .thenStaysSilent('no pattern holds')
      .when(read('lib/a.ts'))
      .thenStaysSilent('waits for at least 6 lookups with no edit between (now 5)')
      .when(read('lib/b.ts'))
      .thenSuggests();
  });

  it('give way to the bare patterns and the cooldown under the eager preset', () => {
    given(configured({ preset: 'eager' }))
      .when(...EXPLORING.slice(0, 5))
      .thenSuggests()
      .when(answered('no'))
      .when(...EXPLORING)
      .thenStaysSilent('the cooldown has 5 minutes')
      .when(minutesLater(5.1), read('auth/routes.py'))
      .thenSuggests();
  });
});

describe('restraint', () => {
  const refusal = earlierSession(...EXPLORING, answered('no'));

  it('doubles the cooldown after a No', () => {
    given(...EXPLORING, answered('no'))
      .when(minutesLater(9), ...IMPLEMENTING)
      .thenStaysSilent('the cooldown, longer after a No, has 1 minute')
      .when(minutesLater(1.1), edit('src/shop/cart.ts', 5))
      .thenSuggests();
  });

  it('rests a pattern after three refusals, and no other pattern', () => {
    given(...times(3, refusal))
      .when(...EXPLORING)
      .thenStaysSilent('refused or ignored 3 times in a row')
      .when(...IMPLEMENTING)
      .thenSuggests({ pattern: 'implementation' });
  });

  it('ends that rest after a day', () => {
    given(...times(3, refusal))
      .when(minutesLater(DAY), ...EXPLORING)
      .thenSuggests();
  });

  it('rests for two days after the fourth refusal', () => {
    given(...times(3, refusal), minutesLater(DAY), refusal)
      .when(minutesLater(DAY), ...EXPLORING)
      .thenStaysSilent('refused or ignored 4 times in a row')
      .when(minutesLater(DAY), read('auth/clock.py'))
      .thenSuggests();
  });

  it('counts an ignored suggestion as half a refusal', () => {
    given(...times(6, earlierSession(...EXPLORING, ignored())))
      .when(...EXPLORING)
      .thenStaysSilent('refused or ignored 6 times in a row');
  });

  it('starts afresh after a Yes', () => {
    given(...times(2, refusal), earlierSession(...EXPLORING, answered('yes')), ...times(2, refusal))
      .when(...EXPLORING)
      .thenSuggests();
  });

  it('gives way to Always', () => {
    given(...times(3, refusal), preferenceSet('exploration', 'always'))
      .when(...EXPLORING)
      .thenSuggests({ action: 'delegate' });
  });

  it("rests for whoever refused, and a teammate's answers neither start nor end that", () => {
    given(as('ada'), ...times(3, refusal), as('bob'), ...times(15, earlierSession(...EXPLORING, answered('yes'))))
      .when(as('ada'), ...EXPLORING)
      .thenStaysSilent('refused or ignored 3 times in a row');
  });

  it("does not rest for a teammate's ignored suggestions, nor for somebody whom git does not know", () => {
    const ignoring = times(6, earlierSession(...EXPLORING, ignored()));
    for (const other of ['bob', undefined]) {
      given(as('ada'), ...ignoring)
        .when(as(other), ...EXPLORING)
        .thenSuggests();
    }
  });

  it('goes on resting when a teammate changes their own preference, and not when the person does', () => {
    given(as('ada'), ...times(3, refusal), as('bob'), earlierSession(...EXPLORING, answered('always')))
      .when(as('ada'), ...EXPLORING)
      .thenStaysSilent('3 times in a row')
      .when(ownPreferenceSet('exploration', 'never'), ownPreferenceSet('exploration', undefined), read('auth/clock.py'))
      .thenSuggests({ action: 'ask' });
  });

  it("counts refusals that name nobody, as release 1's do, for those who have no response of their own", () => {
    given(as('bob'), earlierSession(...EXPLORING, answered('yes')), as(undefined), ...times(3, refusal))
      .when(as('ada'), ...EXPLORING)
      .thenStaysSilent('3 times in a row')
      .when(as('bob'), read('auth/clock.py'))
      .thenSuggests();
  });

  it('gives way to the registry', () => {
    given(configured({ restAfterRefusals: 0 }), ...times(3, refusal))
      .when(...EXPLORING)
      .thenSuggests();
  });
});

describe('an estimate', () => {
  const estimateAfter = (...steps: Step[]) => given(...steps).latest().estimate;
  const reading = reads(2, 'lib/parser/', 3000);

  it('is higher at the start of a session than after its first edits', () => {
    const [early, later] = [estimateAfter(...reading), estimateAfter(...times(3, edit('a.ts')), ...EXPLORING)];
    expect(early.low).toBeGreaterThan(later.low);
    expect(early.high).toBeGreaterThan(later.high);
  });

  it('grows with the turn for the patterns that edit', () => {
    const long = estimateAfter(shell('make docs', 0, 'x'.repeat(60_000)), ...IMPLEMENTING);
    expect(long.high).toBeGreaterThan(3 * estimateAfter(...IMPLEMENTING).high);
  });

  it("moves towards what followed in the project's own sessions", () => {
    const after = (chars: number) =>
      estimateAfter(...times(5, earlierSession(...reading, read('lib/next.ts', chars))), ...reading).high;
    expect(after(280_000)).toBeGreaterThan(1.5 * estimateAfter(...reading).high);
    expect(after(10)).toBeLessThan(estimateAfter(...reading).high);
  });
});

it('a prompt carries the files, the failing check, the intent, and how to report', () => {
  given(intentSelected('SHOP-1', 'src/**'), ...DEBUGGING)
    .when(answered('yes'))
    .thenTells('src/shop/cart.ts', 'npm test', 'adds tax', 'SHOP-1', 'path:line', 'record_lesson');
});

it.each([
  [['cmd/shop/cli/git.go', 'cmd/shop/cli'], [], 'the cli module'],
  [['.planning', 'notes'], ['AES.?CTR|stream.*encrypt', '\\bencrypt\\('], 'the code around "encrypt"'],
  [['cmd/main.go'], ['^func |^// '], 'cmd/main.go'],
  [['a/one.ts', 'b/two.ts', 'c/three.ts'], [], 'one.ts, two.ts and 1 more'],
  [['.github/a.yml', '.github/b.yml'], [], 'the .github folder'],
  [[], [], 'this repository'],
])('the goal for %j and the searches %j is %s', (files, queries, goal) => {
  expect(subjectOf(files, queries)).toBe(goal);
});
