/** The work around a session's edges: housekeeping, fresh summaries, and an agent's briefing. */
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { overwrite } from '../platform/files.js';
import { fileKey } from '../platform/fnv.js';
import { toldDir } from './faults.js';
import type { Context, Feature, Listener } from './feature.js';
import { hold, takeHeld } from './held-notices.js';
import type { Signal, Verdict } from './signal.js';
import { upkeep } from './upkeep.js';

export interface EdgeWork {
  context: Context;
  features: readonly Feature[];
  /** Runs one part of the work. A fault in it is reported, and the other parts go on. */
  attempt<T>(part: () => T): T | undefined;
  mask(text: string): string;
  /** Has the features refreshed once the agent has its answer. Absent in a process that is about to exit. */
  refreshLater?(): void;
}

/** Exists while a session has had only part of its briefing. */
const owedMark = ({ project }: Context, session: string): string => join(toldDir(project), `owed-${fileKey(session)}`);

function refresh({ context, features, attempt }: EdgeWork): void {
  for (const feature of features) attempt(() => feature.refresh?.(context, 'hook'));
}

/** An agent does not wait while a large ledger is read for the first time. */
function refreshIfQuick(work: EdgeWork): boolean {
  const isQuick = work.attempt(() => work.context.store.snapshots.latestIfQuick()) !== undefined;
  if (isQuick) refresh(work);
  else work.refreshLater?.();
  return isQuick;
}

function brief({ context, features, attempt }: EdgeWork, listener: Listener): string[] {
  return features.flatMap((feature) => attempt(() => feature.brief?.(context, listener)) ?? []);
}

function recap({ context, features, attempt }: EdgeWork, session: string): string[] {
  return features.flatMap((feature) => attempt(() => feature.recap?.(context, session)) ?? []);
}

/** Where nobody attends, nothing counts as said, so a turn would only repeat the start. */
function notices({ context, features, attempt }: EdgeWork, { kind, agent, attended }: Signal): string[] {
  const isTurnsEdge = kind === 'turn-start' || kind === 'turn-end';
  if (agent || !(kind === 'session-start' || (isTurnsEdge && attended))) return [];
  return features.flatMap((feature) => attempt(() => feature.notices?.(context, attended)) ?? []);
}

export function workAtEdge(work: EdgeWork, signal: Signal, verdict: Verdict): void {
  const { context, attempt } = work;
  const owed = owedMark(context, signal.session);
  const tidyUp = (): unknown => verdict.notices.push(...(attempt(() => upkeep(context)) ?? []));
  switch (signal.kind) {
    case 'session-start':
      tidyUp();
      refreshIfQuick(work);
      if (!signal.agent && (signal.source === 'compact' || signal.source === 'resume'))
        verdict.context.push(...recap(work, signal.session));
      verdict.context.push(...brief(work, { ...signal, occasion: signal.kind }));
      if (context.store.hasSkimped) overwrite(owed, '');
      break;
    case 'subagent-start':
      refreshIfQuick(work);
      verdict.context.push(...brief(work, { ...signal, occasion: signal.kind }));
      break;
    case 'turn-end':
    case 'session-end':
      tidyUp();
      if (work.refreshLater) work.refreshLater();
      else refresh(work);
      break;
    case 'turn-start':
    case 'post':
      if (signal.agent || !existsSync(owed) || !refreshIfQuick(work)) break;
      rmSync(owed, { force: true });
      verdict.context.push(...brief(work, { ...signal, occasion: 'late' }));
      break;
  }
  verdict.notices.push(...notices(work, signal));
  if (signal.kind === 'turn-end' && signal.cutShort)
    hold(context.project, signal.session, verdict.notices.map(work.mask));
  if (signal.kind === 'turn-start' && !signal.agent) verdict.notices.push(...takeHeld(context.project, signal.session));
}
