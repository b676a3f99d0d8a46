import { homedir } from 'node:os';
import type { Command } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';
import { SESSION } from '../../../engine/session.js';
import { isDisabledHere, requireSettings } from '../../../engine/settings/settings.js';
import { acceptanceRate, totalFunnel } from '../../../features/delegation/acceptance.js';
import { delegationOptions } from '../../../features/delegation/defaults.js';
import type { Learned } from '../../../features/delegation/learning.js';
import { LEARNED } from '../../../features/delegation/learning.js';
import { detectPatterns } from '../../../features/delegation/pattern-detector.js';
import { type Ruling, rule } from '../../../features/delegation/policy.js';
import { describePreferences, preferencesIn, preferencesOf } from '../../../features/delegation/preferences.js';
import { activityIn } from '../../../features/delegation/projection.js';
import { SCORES } from '../../../features/delegation/weights.js';
import { openEngine } from '../../../features/index.js';
import { openIntents } from '../../../features/intents/intent.js';
import { loadIntents } from '../../../features/intents/load.js';
import { CHOICES, selectionOf } from '../../../features/intents/selection.js';
import { LESSONS } from '../../../features/lessons/derive.js';
import { TITLE, titleOf } from '../../../features/recording/title.js';
import { lastRuns } from '../../../hosts/last-run.js';
import { JSON_FLAG, type JsonFlag } from '../../../platform/arguments.js';
import { personIn } from '../../../platform/person.js';
import { percent, printFields, printJson } from '../../../platform/terminal.js';
import { grouped, listed, plural } from '../../../platform/text.js';
import { backlogOf, type SessionStates } from '../../../store/index.js';
import { describeRun } from '../../doctor/runs.js';
import { summariseWiring } from '../../doctor/summary.js';
import { here } from '../here.js';

const FLOWS = {
  mod: 'mod: the client itself asks and starts the subagent',
  hooks: 'hooks: the model is asked to start the subagent',
};

const SWITCHED_ON = {
  wired: 'on',
  unwired: 'not wired here, so nothing is recorded or gated',
  broken: 'its wiring is broken, so calls may go unrecorded and ungated',
};

/** Rows that share one label. */
const rows = (label: string, texts: readonly string[]): [string, string][] =>
  texts.map((text, at) => [at === 0 ? label : '', text]);

function status({ json }: JsonFlag): void {
  const project = here();
  const settings = requireSettings(project);
  const { store } = openEngine(project);
  const ledger = store.aggregate((whole) => whole);
  const counts = ledger.counts();
  const preferences = preferencesIn(
    (one) => ledger.decided(one),
    () => personIn(project),
  );
  const id = ledger.latest(SESSION, 1)[0]?.id;
  // As the session's hooks see it, which after a branch switch is more than the work tree holds.
  const states: SessionStates = { of: (projection) => (id ? store.aggregate(projection, id) : projection.initial('')) };
  const state = activityIn(states);
  const options = delegationOptions(settings);
  const { intents, error } = loadIntents(project);
  const { intent } = selectionOf(intents, states.of(CHOICES), { presetIntent: process.env.ORCH_INTENT || undefined });
  const unselected = openIntents(intents).length > 0 ? 'none selected' : 'none open, so nothing is gated';
  const latest = state.suggestions.at(-1);
  const funnel = totalFunnel(ledger);
  const rate = acceptanceRate(funnel);
  const learned = (): Learned => LEARNED.derive(ledger);
  const enabled = settings.enabled && !isDisabledHere(project);
  const ruling: Ruling = enabled
    ? rule({ state, preferences, options, scores: SCORES, nowMs: Date.now(), learned })
    : { kind: 'silent', why: 'orch is switched off' };
  const [pattern = ruling.pattern] = detectPatterns(state.window.calls);
  const flow = state.direct ? 'mod' : 'hooks';
  const report = {
    enabled,
    mode: options.enabled ? options.mode : 'off',
    flow: state.id ? flow : null,
    events: counts.events,
    waiting: backlogOf(project).events,
    session: state.id || null,
    title: titleOf(states.of(TITLE), intents.all) || null,
    window: state.window.calls.map(({ tool, kind, files }) => ({ tool, kind, files })),
    pattern: pattern
      ? { type: pattern.type, confidence: pattern.confidence, goal: pattern.goal, files: pattern.files }
      : null,
    speaks: ruling.kind === 'speak',
    why: ruling.why,
    suggestion: latest
      ? { id: latest.made.id, pattern: latest.made.pattern, stage: latest.stage, why: latest.made.why }
      : null,
    intent: intent?.id ?? null,
    pendingLessons: LESSONS.derive(ledger).pending.length,
    preferences: preferencesOf(preferences),
    acceptanceRate: rate,
    wiring: summariseWiring(project, process.cwd(), process.env, homedir()),
    lastRuns: lastRuns(project),
  };
  if (json) {
    printJson(report);
    return;
  }
  const unset = settings.overridden?.includes('enabled')
    ? 'off for you, in hook_registry.local.json'
    : 'off for everyone ("orch enable --shared")';
  const off = settings.enabled ? 'off in this clone ("orch enable")' : unset;
  const open = latest?.stage === 'open' ? ': answer with "orch respond"' : '';
  const { wiring, lastRuns: runs } = report;
  const mode = wiring.state === 'wired' ? `, delegation mode ${report.mode}` : '';
  const waiting =
    report.waiting > 0 ? `; ${grouped(report.waiting)} waiting for this branch's next work or "orch replay"` : '';
  const wired = wiring.hosts.map(({ host, scope }) => `${host} (${scope})`);
  printFields([
    ['orch', report.enabled ? SWITCHED_ON[wiring.state] + mode : off],
    ...rows('wiring', [...(wired.length > 0 ? [wired.join(', ')] : []), ...wiring.problems]),
    ...rows('hooks', runs.length > 0 ? runs.map(describeRun) : ['none has run in this work tree yet']),
    ['ledger', `${plural(report.events, 'event')} in ${plural(counts.sessions, 'session')}${waiting}`],
    ['session', report.session ? `${state.id} (${states.of(SESSION).host})` : 'none has made a tool call yet'],
    ...rows('title', report.title ? [report.title] : []),
    ...(state.id ? [['flow', FLOWS[flow]] as const] : []),
    ...report.window.map(({ tool, kind, files }, at): [string, string] => [
      at === 0 ? 'window' : '',
      `${kind.padEnd(8)} ${tool} ${listed(files, 2)}`.trimEnd(),
    ]),
    ['pattern', pattern ? `${pattern.type} of ${pattern.goal} (confidence ${pattern.confidence})` : 'none'],
    ['intent', error ?? (intent ? `${intent.id} ${intent.name}` : unselected)],
    [
      'lessons',
      report.pendingLessons > 0
        ? `${grouped(report.pendingLessons)} waiting for you: see "orch lessons"`
        : 'none waiting',
    ],
    ['policy', `${report.speaks ? 'would suggest a subagent' : 'silent'}: ${report.why}`],
    [
      'suggestion',
      latest ? `${latest.made.id} ${latest.made.pattern}, ${latest.stage}${open}` : 'none in this session',
    ],
    ...(latest ? [['because', latest.made.why] as const] : []),
    ['preferences', describePreferences(preferences)],
    [
      'accepted',
      rate === null
        ? 'no answers yet'
        : `${funnel.accepted} of ${funnel.accepted + funnel.rejected} (${percent(rate)})`,
    ],
  ]);
}

function register(program: Command): void {
  program
    .command('status')
    .description("show the switch, the wiring, the latest session's window and pattern, and the preferences")
    .option(...JSON_FLAG)
    .action(status);
}

export const statusCommand: Subcommand = { job: 'daily', examples: ['orch status --json'], register };
