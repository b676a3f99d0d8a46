import { DEFAULT_OPTIONS } from '../../src/features/delegation/defaults.js';
import { LEARNED } from '../../src/features/delegation/learning.js';
import { detectPatterns } from '../../src/features/delegation/pattern-detector.js';
import { rule } from '../../src/features/delegation/policy.js';
import { recordAnswer } from '../../src/features/delegation/preference-manager.js';
import { preferenceFor, preferencesIn } from '../../src/features/delegation/preferences.js';
import { type Activity, activityIn } from '../../src/features/delegation/projection.js';
import { formatQuestion, formatSuggestion } from '../../src/features/delegation/response-formatter.js';
import { taskFor } from '../../src/features/delegation/suggestion-engine.js';
import { SCORES } from '../../src/features/delegation/weights.js';
import { openEngine } from '../../src/features/index.js';
import { claude } from '../../src/hosts/claude/index.js';
import { ScriptedSession } from '../../src/hosts/claude/scripted.js';
import { runHook } from '../../src/hosts/run-hook.js';
import { lazy } from '../../src/platform/lists.js';
import { rememberedPerson } from '../../src/platform/person.js';
import { FILES } from './cases.js';
import { BenchProject } from './project.js';
import { median, type Row, type Table } from './row.js';

const RUNS = 50;

function timed(work: () => unknown): number {
  const start = performance.now();
  if (!work()) throw new Error(`a stage gave no result: ${work}`);
  return performance.now() - start;
}

function row(name: string, target: number, times: number[]): Row {
  return { name, target, value: median(times), note: `slowest ${Math.max(...times).toFixed(3)}` };
}

/** Reads files in a new session, and gives the milliseconds of the hook call that made the suggestion. */
function explore({ root, env }: BenchProject, id: string): { session: ScriptedSession; ms: number } {
  let ms: number | undefined;
  const session = new ScriptedSession(root, id, (payload) => {
    const start = performance.now();
    const printed = runHook(claude.hooks, payload, env, root);
    if (printed.includes('This looks like')) ms ??= performance.now() - start;
    return printed;
  });
  for (const file of [...FILES, ...FILES]) session.read(file);
  if (ms === undefined) throw new Error('ten reads brought no suggestion');
  return { session, ms };
}

/** A session as it would be had nothing been suggested, so that the policy goes all the way. */
const unprompted = (state: Activity): Activity => ({ ...state, suggestions: [], pace: { ...state.pace, raised: [] } });

/** The stages of a suggestion, in this process, on the state that a scripted session left. */
export function benchStages(): Table[] {
  const bench = new BenchProject({ intents: false });
  const whole = Array.from({ length: 10 }, (_, index) => explore(bench, `session-${index}`).ms);
  explore(bench, 'answered').session.ask('Always');
  const { store } = openEngine(bench.paths);
  const state = activityIn({ of: (projection) => store.aggregate(projection, 'answered') });
  const made = state?.suggestions.at(-1)?.made;
  if (!state || !made) throw new Error('the session kept no suggestion');
  const suggest = () => claude.dialect.subagentCall(taskFor(made));
  const call = suggest();
  const preferences = () => {
    const decisions = preferencesIn(
      (one) => store.aggregate(one),
      () => rememberedPerson(bench.paths, bench.env),
    );
    return preferenceFor(decisions, made.pattern) && recordAnswer(state, decisions, made, 'never');
  };
  const situation = {
    state: unprompted(activityIn({ of: (projection) => store.aggregate(projection, 'session-0') })),
    preferences: preferencesIn((projection) => projection.initial('')),
    options: DEFAULT_OPTIONS,
    scores: SCORES,
    nowMs: Date.now(),
    learned: lazy(() => store.aggregate(LEARNED)),
  };
  const stages: [name: string, budgetMs: number, work: () => unknown][] = [
    ['detection', 100, () => detectPatterns(state.window.calls)[0]],
    ['decision', 1, () => rule(situation).kind === 'speak'],
    ['suggestion', 50, suggest],
    ['preferences', 20, preferences],
    ['formatting', 10, () => formatSuggestion(made, call) + formatQuestion(made, true).text],
  ];
  const repeated = (work: () => unknown) => Array.from({ length: RUNS }, () => timed(work));
  const rows = [
    ...stages.map(([name, budgetMs, work]) => row(name, budgetMs, repeated(work))),
    row('all, with the append', 200, whole),
  ];
  return [{ title: 'Stage of a suggestion, in ms', digits: 3, rows }];
}
