/** The team's registry, and what the person's own changes. */
import { relative } from 'node:path';
import { loadConfig } from '../../engine/config-file.js';
import { LOCAL_REGISTRY_FILE, type LocalRegistry } from '../../engine/settings/local-registry.js';
import type { Registry } from '../../engine/settings/registry.js';
import { loadSettings, REGISTRY_FILE } from '../../engine/settings/settings.js';
import { objectOf } from '../../platform/json.js';
import { type Project, toPosix } from '../../platform/project.js';
import { plural } from '../../platform/text.js';
import { broken, type Finding, ok, warning } from './finding.js';

const SUBJECT = 'registry';

function shown(registry: Registry, field: string): string | undefined {
  const value = field.split('.').reduce<unknown>((held, key) => objectOf(held)[key], registry);
  return Array.isArray(value) ? `a list of ${value.length}` : JSON.stringify(value);
}

function describeOverride(team: Registry, { registry }: LocalRegistry, field: string): string {
  if (field === 'privacy.patterns') {
    const added = (registry.privacy?.patterns?.length ?? 0) - (team.privacy?.patterns?.length ?? 0);
    return `adds ${plural(added, 'pattern')} to ${field}`;
  }
  const [own, shared] = [shown(registry, field), shown(team, field)];
  return `sets ${field}${own ? ` to ${own}` : ''}${shared ? ` (the team's is ${shared})` : ''}`;
}

function checkLocal(project: Project, team: Registry, local: LocalRegistry): Finding[] {
  const { path, fields, error, problem } = local;
  const name = toPosix(relative(project.dir, path)) === LOCAL_REGISTRY_FILE.name ? LOCAL_REGISTRY_FILE.name : path;
  const findings = fields.map((field) => ok(SUBJECT, `${name} ${describeOverride(team, local, field)}`));
  if (problem) return [(error ? broken : warning)(SUBJECT, problem.message, problem.fix), ...findings];
  return findings.length > 0 ? findings : [ok(SUBJECT, `${name} overrides nothing`)];
}

export function checkRegistry(project: Project): Finding[] {
  const { value: team = {}, error } = loadConfig(project, REGISTRY_FILE);
  const { local } = loadSettings(project);
  return [
    error
      ? broken(SUBJECT, error, 'Fix the file; your editor can check it against its "$schema".')
      : ok(SUBJECT, 'is valid'),
    ...(local ? checkLocal(project, team, local) : []),
  ];
}
