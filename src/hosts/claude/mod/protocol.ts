/** What passes between the mod and `orch hook claude`. An installed mod outlives an upgrade, so what it needs stays. */
import type { DelegationNews, DelegationRequest } from '../../../engine/signal.js';

export const MOD_EVENT = 'OrchMod';

/** The mod's own event, or the client's `Interrupt`, which has no settings hook. */
export type ModEvent =
  { hook_event_name: typeof MOD_EVENT; suggestion: string; news: DelegationNews } | { hook_event_name: 'Interrupt' };

type Start = Extract<DelegationRequest, { kind: 'start' }>;

export interface AgentStart extends Pick<Start, 'texts'> {
  /** For the `Agent` tool. */
  input: object;
}

export interface Dialog {
  question: string;
  header: string;
  options: { label: string; description: string }[];
  multiSelect: false;
}

export interface ModReply {
  ask?: Dialog;
  start?: AgentStart;
  context?: string[];
  notices?: string[];
}
