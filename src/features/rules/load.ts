import { type ConfigFile, requireConfig } from '../../engine/config-file.js';
import type { World } from '../../engine/middleware.js';
import type { Project } from '../../platform/project.js';
import { parseRules } from './file/parse.js';
import type { Rule } from './rule.js';

const rulesFile = (name: string): ConfigFile<Rule[]> => ({
  name,
  maxBytes: 128 * 1024,
  parse: (text) => parseRules(text, name),
  whileBroken: 'None of its rules holds until it is fixed',
});

export const TEAM_RULES = rulesFile('rules.yaml');
/** One person's, and ignored by git. They add to the team's, and cannot take one away. */
export const LOCAL_RULES = rulesFile('rules.local.yaml');
export const RULES_FILES = [TEAM_RULES, LOCAL_RULES];

export function rulesOf({ config }: Pick<World, 'config'>): Rule[] {
  return RULES_FILES.flatMap((file) => config(file) ?? []);
}

/** For commands: a broken file is bad input. */
export function requireRules(project: Project): Rule[] {
  return RULES_FILES.flatMap((file) => requireConfig(project, file) ?? []);
}
