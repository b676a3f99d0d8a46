import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { version } from '../../package.json';
import { DEFAULTS, loadSettings, type Settings } from '../config/settings.js';
import { briefOn } from '../engine/briefing.js';
import { findIntent, isOpen } from '../intents/intent.js';
import { loadIntents } from '../intents/load.js';
import { cannotSelect } from '../intents/wording.js';
import { type Project, requireProject } from '../project/project.js';
import { currentSnapshot } from '../replay/snapshot-cache.js';
import { oneLine } from '../support/text.js';

/** Without it, a client may hide the tool until the model searches for it. */
const ALWAYS_LOAD = { 'anthropic/alwaysLoad': true };

const answer = (text: string, isError: boolean = false): CallToolResult => ({
  content: [{ type: 'text', text }],
  isError,
});
const settingsOf = (project: Project): Settings => loadSettings(project).settings ?? DEFAULTS;

function select(project: Project, id: string): CallToolResult {
  const { intents } = loadIntents(project);
  const intent = findIntent(intents, id);
  if (!intent || !isOpen(intent)) return answer(cannotSelect(intents, id), true);
  return answer(briefOn(project, settingsOf(project), currentSnapshot(project), intent));
}

function list(project: Project): CallToolResult {
  const { intents, error } = loadIntents(project);
  const lines = intents.all.map(({ id, status, name, scope }) =>
    oneLine(`${id} [${status}] ${name}: ${scope.join(', ') || 'the whole repository'}`),
  );
  return answer(
    [...(error ? [error] : []), lines.join('\n') || 'No intents are declared, so changes are not gated.'].join('\n'),
  );
}

/** Serves until the host closes standard input. The project is looked up for each call, so the server starts anywhere. */
export async function serve(cwd: string): Promise<void> {
  const server = new McpServer({ name: 'orch', version });
  server.registerTool(
    'select_active_intent',
    {
      description:
        'Select the intent that your changes belong to, and get its scope, constraints and acceptance criteria. Needed before the first change when the project has open intents.',
      inputSchema: { intent_id: z.coerce.string().describe('The id of an open intent') },
      annotations: { readOnlyHint: true },
      _meta: ALWAYS_LOAD,
    },
    ({ intent_id }) => select(requireProject(cwd), intent_id),
  );
  server.registerTool(
    'list_intents',
    { description: "List the project's intents, with their status and scope.", annotations: { readOnlyHint: true } },
    () => list(requireProject(cwd)),
  );
  await server.connect(new StdioServerTransport());
}
