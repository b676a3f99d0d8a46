import type { Scope } from '../../analysis/scope/compile.js';

export type Status = 'pending' | 'in_progress' | 'blocked' | 'done' | 'abandoned';

export interface Intent extends Scope {
  name: string;
  status: Status;
  constraints: string[];
  criteria: string[];
}

export interface Intents {
  all: Intent[];
  defaultId?: string;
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
