import type { Command } from 'commander';
import { initialSession } from '../../../engine/session.js';
import { isDisabledHere, requireSettings } from '../../../engine/settings/settings.js';
import { acceptanceRate, sumAcceptance, sumFunnels } from '../../../features/delegation/acceptance.js';
import { type Learned, learnFrom } from '../../../features/delegation/learning.js';
import { detectPatterns } from '../../../features/delegation/pattern-detector.js';
import { type Ruling, rule } from '../../../features/delegation/policy.js';
import { preferencesOf } from '../../../features/delegation/preferences.js';
import { openIntents } from '../../../features/intents/intent.js';
import { loadIntents } from '../../../features/intents/load.js';
import { selectionOf } from '../../../features/intents/selection.js';
import { here, JSON_FLAG, type JsonFlag } from '../../../platform/arguments.js';
import { percent, printFields, printJson } from '../../../platform/terminal.js';
import { listed, plural } from '../../../platform/text.js';
import { loadDecisions } from '../../../store/cache/sessions.js';
import { currentSnapshot } from '../../../store/cache/snapshot-cache.js';

const FLOWS = {
  mod: 'mod: the client itself asks and starts the subagent',
  hooks: 'hooks: the model is asked to start the subagent',
};

function status({ json }: JsonFlag): void {
  const project = here();
  const settings = requireSettings(project);
  const snapshot = currentSnapshot(project);
  const decisions = loadDecisions(project);
  const state = snapshot.recent(1)[0]?.state ?? initialSession('');
  const options = settings.middleware.delegation;
  const [pattern] = detectPatterns(state.window.calls);
  const { intents, error } = loadIntents(project);
  const { intent } = selectionOf(intents, state, { presetIntent: process.env.ORCH_INTENT || undefined });
  const unselected = openIntents(intents).length > 0 ? 'none selected' : 'none open, so nothing is gated';
  const latest = state.suggestions.at(-1);
  const funnel = sumFunnels(Object.values(sumAcceptance(snapshot.sessions().map(({ acceptance }) => acceptance))));
  const rate = acceptanceRate(funnel);
  const learned = (): Learned => learnFrom(snapshot.histories());
  const enabled = settings.enabled && !isDisabledHere(project);
  const ruling: Ruling = enabled
    ? rule({ state, decisions, options, nowMs: Date.now(), learned })
    : { kind: 'silent', why: 'orch is switched off' };
  const flow = state.direct ? 'mod' : 'hooks';
  const report = {
    enabled,
    mode: options.enabled ? options.mode : 'off',
    flow: state.id ? flow : null,
    events: snapshot.eventCount(),
    session: state.id || null,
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
    preferences: preferencesOf(decisions),
    acceptanceRate: rate,
  };
  if (json) {
    printJson(report);
    return;
  }
  const off = settings.enabled ? 'off in this clone ("orch enable")' : 'off for everyone ("orch enable --shared")';
  const open = latest?.stage === 'open' ? ': answer with "orch respond"' : '';
  printFields([
    ['orch', report.enabled ? `on, delegation mode ${report.mode}` : off],
    ['ledger', `${plural(report.events, 'event')} in ${plural(snapshot.sessions().length, 'session')}`],
    ['session', report.session ? `${state.id} (${state.host})` : 'none has made a tool call yet'],
    ...(state.id ? [['flow', FLOWS[flow]] as const] : []),
    ...report.window.map(({ tool, kind, files }, at): [string, string] => [
      at === 0 ? 'window' : '',
      `${kind.padEnd(8)} ${tool} ${listed(files, 2)}`.trimEnd(),
    ]),
    ['pattern', pattern ? `${pattern.type} of ${pattern.goal} (confidence ${pattern.confidence})` : 'none'],
    ['intent', error ?? (intent ? `${intent.id} ${intent.name}` : unselected)],
    ['policy', `${report.speaks ? 'would speak' : 'silent'}: ${report.why}`],
    [
      'suggestion',
      latest ? `${latest.made.id} ${latest.made.pattern}, ${latest.stage}${open}` : 'none in this session',
    ],
    ...(latest ? [['because', `${latest.made.description}; ${latest.made.why}`] as const] : []),
    [
      'preferences',
      Object.entries(report.preferences)
        .map((pair) => pair.join(' '))
        .join(', ') || 'none',
    ],
    [
      'accepted',
      rate === null
        ? 'no answers yet'
        : `${funnel.accepted} of ${funnel.accepted + funnel.rejected} (${percent(rate)})`,
    ],
  ]);
}

export function register(program: Command): void {
  program
    .command('status')
    .description("show the switch, the latest session's window and pattern, and the preferences")
    .option(...JSON_FLAG)
    .action(status);
}
