import { messageOf } from '../../platform/errors.js';
import type { Project } from '../../platform/project.js';
import { type Approval, digestOf, readApprovals, requireClone } from './approvals.js';
import { type Declared, entryOf } from './declared.js';
import { gather } from './imports.js';
import type { Source } from './source.js';

/** Where a module stands, for a person. Finding out runs none of it. */
export interface Standing {
  name: string;
  /** From the project's root. As typed, if that is no path of a module. */
  entry: string;
  enabled: boolean;
  /** `changed` has an approval of other content, `unusable` cannot be approved, and `unused` has left the registry. */
  status: 'trusted' | 'untrusted' | 'changed' | 'unusable' | 'unused';
  sources: Source[];
  /** That of this content, or else the module's latest. */
  approval?: Approval;
  /** Why it is unusable, or will not load. */
  problem?: string;
}

export function standingOf(project: Project, declared: Declared): Standing {
  const { name, enabled } = declared;
  let entry = declared.module;
  try {
    requireClone(project);
    entry = entryOf(declared);
    const { sources, syntaxError } = gather(project, entry);
    const approvals = readApprovals(project).filter((one) => one.entry === entry);
    const exact = approvals.find(({ files }) => digestOf(files) === digestOf(sources));
    const status = exact ? 'trusted' : approvals.length > 0 ? 'changed' : 'untrusted';
    return { name, entry, enabled, status, sources, approval: exact ?? approvals[0], problem: syntaxError };
  } catch (error) {
    return { name, entry, enabled, status: 'unusable', sources: [], problem: messageOf(error) };
  }
}

/** The approved modules that are not among `named`. Another branch may name them. */
export function unusedBeside(project: Project, named: readonly Standing[]): Standing[] {
  const seen = new Set(named.map(({ entry }) => entry));
  return readApprovals(project).flatMap((approval): Standing[] => {
    const { name, entry } = approval;
    if (seen.has(entry)) return [];
    seen.add(entry);
    return [{ name, entry, enabled: false, status: 'unused', sources: [], approval }];
  });
}
