import type { Scope } from '../../analysis/scope/compile.js';
import { ORCHESTRATION } from '../../platform/project.js';

/** In `.orchestration`: the list, and the folder where new intents wait to be folded into it. */
export const LIST_FILE = 'active_intents.yaml';
export const ADDED_FOLDER = 'intents';

export type Status = 'pending' | 'in_progress' | 'blocked' | 'done' | 'abandoned';

export interface Intent extends Scope {
  name: string;
  status: Status;
  constraints: string[];
  criteria: string[];
  /** From `.orchestration`, while it is in a file of its own. */
  file?: string;
}

export type Added = Intent & { file: string };

export interface Intents {
  all: Intent[];
  defaultId?: string;
  /** This work tree's choice. */
  localId?: string;
  /** Every intent in a file of its own, also one that another of its id outranks. */
  added?: readonly Added[];
}

export const NO_INTENTS: Intents = { all: [] };

export function isOpen({ status }: Intent): boolean {
  return status === 'pending' || status === 'in_progress';
}

export function openIntents({ all }: Intents): Intent[] {
  return all.filter(isOpen);
}

/** In any letter case, unless two ids differ only in that. */
export function findIntent({ all }: Intents, id: string | undefined): Intent | undefined {
  const wanted = id?.trim();
  return (
    all.find((intent) => intent.id === wanted) ??
    all.find((intent) => intent.id.toLowerCase() === wanted?.toLowerCase())
  );
}

/** This work tree's choice, while it is open. A checkout may take it away and bring it back. */
export function localIntent(intents: Intents): Intent | undefined {
  const intent = findIntent(intents, intents.localId);
  return intent && isOpen(intent) ? intent : undefined;
}

/** Where a person edits the intent. */
export function fileOf(intent: Intent | undefined): string {
  return `${ORCHESTRATION}/${intent?.file ?? LIST_FILE}`;
}

export function asJson(intent: Intent): object {
  const { id, name, status, scope, constraints, criteria } = intent;
  return { id, name, status, ownedScope: scope, constraints, acceptanceCriteria: criteria, file: fileOf(intent) };
}
