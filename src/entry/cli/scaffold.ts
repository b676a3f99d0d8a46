import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REGISTRY_FILE } from '../../engine/settings/settings.js';
import { INTENTS_FILE } from '../../features/intents/load.js';
import { LESSONS_FILE, NOTES_FILE } from '../../features/lessons/file.js';
import { SCHEMAS_DIR } from '../../hosts/install/package-files.js';
import type { Plan } from '../../hosts/install/plan.js';
import { installedMark } from '../../platform/project.js';
import { viewPath } from '../../store/index.js';

const LESSONS_RULE = '/lessons/CLAUDE.md';
const TRACK_RULE = `!${LESSONS_RULE}`;
const SCHEMAS = ['hook_registry.schema.json', 'active_intents.schema.json'];

const INTENTS_TEMPLATE = `# yaml-language-server: $schema=./schemas/${SCHEMAS[1]}
# While an intent is pending or in progress, agents must select one and stay inside its scope.
# Add one here, or with: orch intent add AUTH-1 --name "Token refresh" --scope "src/auth/**"
active_intents: []
`;

/** The files of `.orchestration`. Those that exist are people's, and stay. */
export function scaffold(plan: Plan, trackLessons: boolean): void {
  const { project } = plan;
  const { dir, root } = project;
  // Defaults stay in the code, so that better ones reach every project.
  const registry = { $schema: `./schemas/${SCHEMAS[0]}` };
  plan.create(join(dir, REGISTRY_FILE.name), `${JSON.stringify(registry, null, 2)}\n`);
  plan.create(join(dir, INTENTS_FILE.name), INTENTS_TEMPLATE);
  plan.create(join(root, NOTES_FILE), '');
  for (const name of SCHEMAS) plan.write(join(dir, 'schemas', name), readFileSync(join(SCHEMAS_DIR, name), 'utf8'));

  const ignore = join(dir, '.gitignore');
  const tracked = trackLessons || !!plan.read(ignore)?.includes(TRACK_RULE);
  const rules = [
    '/agent_trace/agent_trace.jsonl',
    '/schemas/',
    '/.local/',
    '*.tmp',
    tracked ? TRACK_RULE : LESSONS_RULE,
  ];
  plan.editLines(
    ignore,
    ['# Generated or local. "orch replay" and "orch init" bring them back.', ...rules],
    tracked ? [LESSONS_RULE] : [],
  );
  plan.editLines(join(dir, '.gitattributes'), ['agent_trace/**/*.jsonl -text linguist-generated']);
  plan.create(
    join(dir, '.ignore'),
    "# Keeps the ledger out of ripgrep's results, and so out of agents' searches.\n/agent_trace/\n",
  );

  // A branch from before `init` has no .gitignore for the generated files.
  plan.exclude(viewPath(project));
  plan.exclude(join(dir, 'schemas'));
  plan.exclude(join(root, LESSONS_FILE), !tracked);
  if (!project.repository) plan.create(join(project.local, '.gitignore'), '*\n');
  plan.create(installedMark(project), '');
}
