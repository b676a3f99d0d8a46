import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REGISTRY_FILE } from '../../engine/settings/settings.js';
import { POINTER } from '../../features/intents/file/edit.js';
import { INTENTS_FILE } from '../../features/intents/load.js';
import { LESSONS_FILE, NOTES_FILE } from '../../features/lessons/file.js';
import { styleFor } from '../../hosts/install/formatters.js';
import { printJsonFile } from '../../hosts/install/json-layout.js';
import { SCHEMAS_DIR } from '../../hosts/install/package-files.js';
import type { Plan } from '../../hosts/install/plan.js';
import { installedMark } from '../../platform/project.js';
import { viewPath } from '../../store/index.js';
import { writeAttributes, writeIgnoreRules } from './git-rules.js';

const SCHEMAS = ['hook_registry.schema.json', 'active_intents.schema.json', 'rules.schema.json'];

const INTENTS_TEMPLATE = `# yaml-language-server: $schema=./schemas/${SCHEMAS[1]}
# While an intent is pending or in progress, agents must select one and stay inside its scope.
# Add one here, or with: orch intent add AUTH-1 --name "Token refresh" --scope "src/auth/**"
${POINTER}active_intents: []
`;

/** Each of these tools takes its settings from the folder nearest to a file, so the project's own stay as they are. */
const FOR_OTHER_TOOLS = {
  '.ignore': "# Keeps the ledger out of ripgrep's results, and so out of agents' searches.\n/agent_trace/\n",
  '.npmignore': '# Keeps this folder out of npm packages.\n*\n',
  '.prettierrc': `# Has Prettier skip this folder. Its JSON parser knows no pragma, so YAML's stands in.
requirePragma: true
overrides:
  - files: ["*.json", ".prettierrc"]
    options: { parser: yaml }
`,
  '.typos.toml': `# Has typos skip this folder, where it would take hashes and ids for misspelled words.
[default]
check-file = false
check-filename = false
`,
  // Biome 1 would reject this under the name without the dot.
  '.biome.json': '{ "root": false, "formatter": { "enabled": false } }\n',
};

/** The files of `.orchestration`. Those that exist are people's, and stay. */
export function scaffold(plan: Plan, trackLessons: boolean): void {
  const { project } = plan;
  const { dir, root } = project;
  const style = styleFor(project, join(root, REGISTRY_FILE.name));
  // Defaults stay in the code, so that better ones reach every project.
  plan.create(join(dir, REGISTRY_FILE.name), printJsonFile({ $schema: `./schemas/${SCHEMAS[0]}` }, style));
  plan.create(join(dir, INTENTS_FILE.name), INTENTS_TEMPLATE);
  plan.create(join(root, NOTES_FILE), '');
  for (const name of SCHEMAS)
    plan.write(
      join(dir, 'schemas', name),
      printJsonFile(JSON.parse(readFileSync(join(SCHEMAS_DIR, name), 'utf8')), style),
    );
  const tracked = writeIgnoreRules(plan, trackLessons);
  writeAttributes(plan);
  for (const [name, text] of Object.entries(FOR_OTHER_TOOLS)) plan.create(join(dir, name), text);

  // A branch from before `init` has no .gitignore for the generated files.
  plan.exclude(viewPath(project));
  plan.exclude(join(dir, 'schemas'));
  plan.exclude(join(root, LESSONS_FILE), !tracked);
  if (!project.repository) plan.create(join(project.local, '.gitignore'), '*\n');
  plan.create(installedMark(project), '');
}
