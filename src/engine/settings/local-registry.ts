/** `hook_registry.local.json`: one person's settings, which git ignores. */
import { join } from 'node:path';
import { claimAsPersonal, holderOf } from '../../platform/personal-file.js';
import { ORCHESTRATION, type Project } from '../../platform/project.js';
import { type ConfigFile, explainBroken, loadConfig } from '../config-file.js';
import { overlay } from './overlay.js';
import { MAX_REGISTRY_BYTES, parseRegistry } from './parse-registry.js';
import type { Registry } from './registry.js';

const NAME = 'hook_registry.local.json';
const LABEL = `${ORCHESTRATION}/${NAME}`;

export const LOCAL_REGISTRY_FILE: ConfigFile<Registry> = {
  name: NAME,
  maxBytes: MAX_REGISTRY_BYTES,
  parse: (text) => parseRegistry(text, NAME),
  whileBroken: "Only the team's settings hold until it is fixed",
};

export interface LocalRegistry {
  path: string;
  /** The team's, with what is honoured of this file laid over it. */
  registry: Registry;
  /** The fields that this file decides. */
  fields: string[];
  /** Why it is broken. Its last good version is then the one that is laid over. */
  error?: string;
  /** What the person is to be told. */
  problem?: { message: string; fix: string };
}

/** Undefined when neither this work tree nor the main checkout has the file. */
export function loadLocalRegistry(project: Project, team: Registry): LocalRegistry | undefined {
  const holder = holderOf(project, NAME);
  if (!holder) return undefined;
  const path = join(holder.dir, NAME);
  const where = holder === project ? '' : "the main checkout's ";
  if (!claimAsPersonal(holder, NAME)) {
    const message = `${where}${LABEL} is tracked by git, so it may be somebody else's, and none of it holds`;
    const fix = `If you want these settings, run "git rm --cached ${LABEL}"; if not, "git rm" it.`;
    return { path, registry: team, fields: [], problem: { message, fix } };
  }
  const loaded = loadConfig(holder, LOCAL_REGISTRY_FILE);
  const { refusals, ...laid } = overlay(team, loaded.value ?? {});
  if (loaded.error) {
    const problem = { message: where + explainBroken(LOCAL_REGISTRY_FILE, loaded), fix: 'Fix the file, or delete it.' };
    return { path, ...laid, error: where + loaded.error, problem };
  }
  if (refusals.length === 0) return { path, ...laid };
  const message = `${where}${LABEL} cannot loosen privacy, so ${refusals.join(', and ')}`;
  return { path, ...laid, problem: { message, fix: 'Take that out of it. The rest of the file holds.' } };
}
