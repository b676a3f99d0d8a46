/**
 * Refits the rules' thresholds with one repository left out at a time, and scores each repository with the rules
 * that never saw it. usage: tsx test/delegation/leave-one-out.ts CORPUS
 * CORPUS holds `claude/<repository>/` with transcripts, and the scorer: `hindsight.mjs` and `score.mjs`.
 */
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { projectionsOf } from '../../src/engine/pipeline.js';
import { DEFAULTS } from '../../src/engine/settings/settings.js';
import { detectPatterns } from '../../src/features/delegation/pattern-detector.js';
import { continues } from '../../src/features/delegation/policy.js';
import { activityIn } from '../../src/features/delegation/projection.js';
import { judge } from '../../src/features/delegation/rules.js';
import { TUNED_RULES } from '../../src/features/delegation/tuned.js';
import { FEATURES } from '../../src/features/index.js';
import { NO_INTENTS } from '../../src/features/intents/intent.js';
import { Backtest } from '../../src/history/backtest/backtest.js';
import { Trial } from '../../src/history/backtest/trial.js';
import { settingsToTry } from '../../src/history/backtest/variants.js';
import { transcriptsAt } from '../../src/history/import/discover.js';
import { playBack } from '../../src/history/import/playback.js';
import { newTally } from '../../src/history/import/transcript-file.js';
import { sumOf } from '../../src/platform/lists.js';
import { SessionFold } from '../../src/store/index.js';

const corpus = resolve(process.argv[2] ?? '');
const { avoidable, callsOf, transcriptsIn } = await import(`${corpus}/hindsight.mjs`);
const { score } = await import(`${corpus}/score.mjs`);
const stage = { settings: DEFAULTS, intents: NO_INTENTS, roots: [] };
const COVERAGE = 0.235;
const WORK_PRECISION = 0.75;

/** Every call at which a pattern holds, with what followed it. */
async function load(name) {
  const dir = `${corpus}/claude/${name}`;
  const sessions = transcriptsIn(dir).map(callsOf);
  const places = new Map(sessions.flatMap((calls) => calls.map((call, at) => [call.id, [calls, at]])));
  const { recordings } = await transcriptsAt([dir]);
  const moments = [];
  for (const recording of recordings) {
    const fold = SessionFold.empty(projectionsOf(FEATURES), '');
    const state = activityIn(fold);
    for await (const { events } of playBack(recording, stage, newTally())) {
      for (const event of events) {
        fold.add(event);
        if (event.type !== 'tool.requested' || event.agent) continue;
        for (const pattern of detectPatterns(state.window.calls).filter(({ type }) => continues(type, event.kind))) {
          const exploring = pattern.type === 'exploration';
          const later = avoidable(...places.get(event.callId), pattern.type);
          const tokens = sumOf(later, (call) => call.tokens + (exploring ? 0 : call.inputTokens));
          const stretch = `${event.session} ${exploring ? state.pace.episode : state.pace.turn}`;
          moments.push({ pattern, pace: { ...state.pace }, stretch, tokens });
        }
      }
    }
  }
  const lookupTokens = sumOf(sessions.flat(), (call) => (call.kind === 'lookup' ? call.tokens : 0));
  return { name, sessions, recordings, moments, lookupTokens };
}

/** The first moment of each stretch that meets the rules. The fit leaves out the cooldown; the scoring does not. */
function outcome({ moments }, rules) {
  const first = new Map();
  for (const { pattern, pace, stretch, tokens } of moments) {
    if (pattern.type === rules[0].pattern && !first.has(stretch) && judge(rules, pattern, pace).met)
      first.set(stretch, tokens);
  }
  const all = [...first.values()];
  return { made: all.length, good: all.filter((tokens) => tokens >= 2000).length, tokens: sumOf(all, Number) };
}

function grid(axes) {
  return Object.entries(axes).reduce(
    (all, [key, values]) => all.flatMap((one) => values.map((value) => ({ ...one, [key]: value }))),
    [{}],
  );
}

/** Each pattern's last rule is there for its worked example, and is not fitted. */
function candidates(pattern) {
  const fixed = TUNED_RULES.findLast((rule) => rule.pattern === pattern);
  if (pattern !== 'exploration') {
    const minCount = pattern === 'debugging' ? [1, 2] : [3, 4, 5];
    return grid({ minCount, minTurnTokens: [5000, 10_000, 15_000, 20_000, 30_000] }).map((one) => [
      { pattern, ...one },
      fixed,
    ]);
  }
  const early = grid({ maxEdits: [0, 1, 2, 3, 5, 10], minCount: [1, 2, 3, 5], minNewFiles: [0, 1, 2] });
  return early.flatMap((one) =>
    [3000, 4000, 6000].map((minNewTokens) => [
      { pattern, ...one, minContextTokens: 700 },
      { pattern, minNewTokens },
      fixed,
    ]),
  );
}

const repositories = [];
for (const name of readdirSync(`${corpus}/claude`)) repositories.push(await load(name));
const tables = ['exploration', 'implementation', 'refactoring', 'debugging'].map((pattern) =>
  candidates(pattern).map((rules) => ({ rules, outcomes: repositories.map((one) => outcome(one, rules)) })),
);

/** Exploration: the best precision that covers enough. The others: the most good suggestions beyond a precision. */
function fit(without) {
  const kept = (list, field) =>
    sumOf(
      list.filter((_, at) => at !== without),
      (one) => one[field],
    );
  const merit = ({ rules, outcomes }) => {
    const [made, good, tokens] = ['made', 'good', 'tokens'].map((field) => kept(outcomes, field));
    if (rules[0].pattern !== 'exploration') return good - WORK_PRECISION * made;
    const covered = tokens / kept(repositories, 'lookupTokens');
    return covered >= COVERAGE ? good / made : covered - 1;
  };
  return tables.flatMap((table) => table.toSorted((a, b) => merit(b) - merit(a))[0].rules);
}

const brief = ({ per100Calls, precision, patterns, lookupTokensCovered }) =>
  JSON.stringify({ per100Calls, precision, exploration: patterns.exploration, lookupTokensCovered });
const heldOut = [];
for (const [at, { name, recordings, sessions }] of repositories.entries()) {
  const trial = new Trial(name, settingsToTry(DEFAULTS, { rules: fit(at) }));
  await new Backtest([trial], []).overTranscripts(recordings, stage, newTally());
  const made = trial.tried.map((one) => one.made);
  heldOut.push(...made);
  console.log(name, brief(score(sessions, made)));
}
console.log(
  'held out',
  JSON.stringify(
    score(
      repositories.flatMap(({ sessions }) => sessions),
      heldOut,
    ),
  ),
);
console.log('fitted to all', JSON.stringify(fit(-1)));
