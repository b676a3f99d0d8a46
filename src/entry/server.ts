import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { version } from '../../package.json';
import { reportFault } from '../engine/faults.js';
import { isSwitchedOff } from '../engine/settings/settings.js';
import { openEngine } from '../features/index.js';
import { answerSelection } from '../features/intents/briefing.js';
import { loadIntents } from '../features/intents/load.js';
import { addLesson, MAX_LESSON_CHARS } from '../features/lessons/curate.js';
import { watchLessons } from '../features/lessons/watch.js';
import { messageOf } from '../platform/errors.js';
import { findProject, type Project, requireProject } from '../platform/project.js';
import { oneLine } from '../platform/text.js';

/** Without it, a client may hide the tool until the model searches for it. */
const ALWAYS_LOAD = { 'anthropic/alwaysLoad': true };

const answer = (text: string, isError: boolean = false): CallToolResult => ({
  content: [{ type: 'text', text }],
  isError,
});

function select(project: Project, id: string): CallToolResult {
  const { text, selected } = answerSelection(openEngine(project), id);
  return answer(text, !selected);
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

function record(project: Project, text: string): CallToolResult {
  if (isSwitchedOff(project)) return answer('orch is switched off here, so nothing was recorded.', true);
  const id = addLesson(openEngine(project), text, 'agent');
  return answer(`Recorded as ${id}. It reaches other agents once a person runs "orch lessons accept ${id}".`);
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
  server.registerTool(
    'record_lesson',
    {
      description:
        'Record one lasting, non-obvious fact about this project that would save the next agent time. A person reviews it before other agents see it. Not for progress notes.',
      inputSchema: { text: z.string().describe(`One or two sentences, at most ${MAX_LESSON_CHARS} characters`) },
      _meta: ALWAYS_LOAD,
    },
    ({ text }) => record(requireProject(cwd), text),
  );
  await server.connect(new StdioServerTransport());
  // The host keeps this process alive anyway, so the lessons stay current with nothing else to start.
  const project = findProject(cwd);
  const stop =
    project &&
    watchLessons(openEngine(project), {
      by: 'hook',
      onError: (error) => reportFault(project, 'mcp', messageOf(error)),
    });
  process.stdin.once('end', async () => (await stop)?.());
}
