import type { Plan } from './install/plan.js';

/** Wires `orch` into one host. */
export interface Installer {
  name: string;
  /** As people know it. */
  title: string;
  /** Files or folders at the top of a repository that show the host is in use there. */
  signs: string[];
  /** Safe to repeat. Puts nothing that is particular to this machine in a tracked file. */
  install(plan: Plan): void;
  /** The step that the person must still take before the host runs the hooks, as far as its files in `home` tell. */
  untrusted?(top: string, home: string): string | undefined;
}
