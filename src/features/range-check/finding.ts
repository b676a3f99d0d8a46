import { clip } from '../../platform/text.js';

export const KINDS = ['ledger', 'scope', 'rule', 'check-failed', 'check-stale'] as const;
export type Kind = (typeof KINDS)[number];

/** Its texts may hold anything that a ledger does, so they are made safe where they are printed. */
export interface Finding {
  kind: Kind;
  message: string;
  /** The one step that clears it. */
  fix?: string;
  /** From the project's root. */
  file?: string;
  line?: number;
  /** What it is about. Two findings of a kind with the same subject are the same finding. */
  subject: string;
  /** Worth a look, and never a reason to fail. */
  isWarning?: boolean;
}

export const quoted = (text: string): string => `"${clip(text, 200)}"`;

/** Takes what waits in this clone too. */
export const COMMIT_RECORD = '"orch replay && git add .orchestration && git commit -m Record"';
