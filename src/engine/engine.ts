import { newId } from '../events/ids.js';
import type { Intents } from '../features/intents/intent.js';
import { loadIntents } from '../features/intents/load.js';
import { messageOf } from '../platform/errors.js';
import { lazy } from '../platform/lists.js';
import type { Project } from '../platform/project.js';
import { transact } from '../store/append.js';
import { storableId } from '../store/redact.js';
import { loadAdvice } from './advice.js';
import { reportFault } from './faults.js';
import type { Middleware } from './middleware.js';
import { pipelineFor } from './pipeline.js';
import { isDisabledHere, loadSettings, type Settings } from './settings/settings.js';
import type { Dialect, Signal, ToolCall, Verdict } from './signal.js';
import { upkeep } from './upkeep.js';
import { DiskWorkspace } from './workspace/disk.js';

/** The signal with the host's ids in the form that the ledger stores. */
export function withStorableIds(signal: Signal): Signal {
  const storable = (call: ToolCall): ToolCall => ({ ...call, id: storableId(call.id) });
  const copy = { ...signal, session: storableId(signal.session), agent: signal.agent && storableId(signal.agent) };
  if ('call' in copy) copy.call = storable(copy.call);
  if (copy.kind === 'batch') copy.calls = copy.calls.map((entry) => ({ ...entry, call: storable(entry.call) }));
  if (copy.kind === 'post' && copy.result.subagent) {
    copy.result = { ...copy.result, subagent: storableId(copy.result.subagent) };
  }
  return copy;
}

function decideAndStore(
  project: Project,
  settings: Settings,
  dialect: Dialect,
  signal: Signal,
  intents: () => Intents,
  middleware: readonly Middleware[] | undefined,
): Verdict {
  const nowMs = Date.now();
  const world = {
    settings,
    dialect,
    intents,
    advice: lazy(() => loadAdvice(project)),
    workspace: new DiskWorkspace(project),
    nowMs,
    idFor: () => newId(nowMs),
  };
  const isNew = signal.kind === 'session-start' && (signal.source === 'startup' || signal.source === 'clear');
  return transact(project, { id: signal.session, isNew }, pipelineFor(signal, world, middleware)).verdict;
}

const NEEDS_UPKEEP: ReadonlySet<Signal['kind']> = new Set([
  'session-start',
  'turn-end',
  'session-end',
  'subagent-start',
]);

/** Handles one signal from a host. Never throws: on any fault the call goes on, and the person is told once. */
export function handleSignal(
  project: Project,
  dialect: Dialect,
  received: Signal,
  middleware?: readonly Middleware[],
): Verdict {
  const verdict: Verdict = { context: [], notices: [] };
  const fault = (cause: string): void => {
    const notice = reportFault(project, received.session, cause);
    if (notice) verdict.notices.push(notice);
  };
  const attempt = (part: () => Verdict): void => {
    try {
      const { context, notices, ...rest } = part();
      Object.assign(verdict, rest);
      verdict.context.push(...context);
      verdict.notices.push(...notices);
    } catch (error) {
      fault(messageOf(error));
    }
  };
  try {
    if (isDisabledHere(project)) return verdict;
    const { settings, error } = loadSettings(project);
    if (settings?.enabled === false) return verdict;
    if (error) fault(`${error}. ${settings ? 'The last good version holds' : 'Nothing is recorded until it is fixed'}`);
    if (!settings) return verdict;
    const signal = withStorableIds(received);
    const intents = lazy(() => {
      const loaded = loadIntents(project);
      if (loaded.error) fault(loaded.error);
      return loaded.intents;
    });
    attempt(() => decideAndStore(project, settings, dialect, signal, intents, middleware));
    if (NEEDS_UPKEEP.has(signal.kind)) attempt(() => upkeep(project, settings, signal, intents()));
  } catch (error) {
    fault(messageOf(error));
  }
  return verdict;
}
