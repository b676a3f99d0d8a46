/** What passes between the mod and `orch hook claude`. An installed mod outlives an upgrade, so what it needs stays. */
import type { DelegationNews, DelegationRequest } from '../../../engine/signal.js';

export const MOD_EVENT = 'OrchMod';

export interface ModPayload {
  hook_event_name: typeof MOD_EVENT;
  session_id: string;
  cwd: string;
  suggestion: string;
  news: DelegationNews;
}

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
