import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { version } from '../../../package.json';
import { isSwitchedOff } from '../../engine/settings/settings.js';
import { openEngine } from '../../features/index.js';
import { answerSelection } from '../../features/intents/briefing.js';
import { loadIntents } from '../../features/intents/load.js';
import { addLesson, MAX_LESSON_CHARS } from '../../features/lessons/curate.js';
import { withUnlinkedState } from '../../platform/links.js';
import { type Project, requireProject } from '../../platform/project.js';
import { oneLine } from '../../platform/text.js';
import type { Background } from './background.js';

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

/** The project is looked up for each call, so the server starts anywhere. */
function registerTools(server: McpServer, cwd: string, background: Background): void {
  const ready = async (): Promise<Project> => {
    const project = withUnlinkedState(requireProject(cwd));
    await background.whenQuick(project);
    return project;
  };
  server.registerTool(
    'select_active_intent',
    {
      description:
        'Select the intent that your changes belong to, and get its scope, constraints and acceptance criteria. Needed before the first change when the project has open intents.',
      inputSchema: { intent_id: z.coerce.string().describe('The id of an open intent') },
      annotations: { readOnlyHint: true },
      _meta: ALWAYS_LOAD,
    },
    async ({ intent_id }) => select(await ready(), intent_id),
  );
  server.registerTool(
    'list_intents',
    { description: "List the project's intents, with their status and scope.", annotations: { readOnlyHint: true } },
    () => list(withUnlinkedState(requireProject(cwd))),
  );
  server.registerTool(
    'record_lesson',
    {
      description:
        'Record one lasting, non-obvious fact about this project that would save the next agent time. A person reviews it before other agents see it. Not for progress notes.',
      inputSchema: { text: z.string().describe(`One or two sentences, at most ${MAX_LESSON_CHARS} characters`) },
      _meta: ALWAYS_LOAD,
    },
    async ({ text }) => record(await ready(), text),
  );
}

/** Some hosts take a server for broken if it cannot list its tools, and others if it offers nothing at all. */
function registerNothing(server: McpServer): void {
  const text = 'orch is idle here, since no .orchestration folder is in or above this one. "orch init" makes one.';
  server.registerTool('none', {}, () => answer(text)).remove();
  server.registerPrompt('idle', { description: 'Why orch does nothing here' }, () => ({
    messages: [{ role: 'user', content: { type: 'text', text } }],
  }));
}

/** Speaks MCP on standard input and output. Without a `background` it lists no tools. */
export async function serveTools(cwd: string, background: Background | undefined): Promise<void> {
  const server = new McpServer({ name: 'orch', version });
  if (background) registerTools(server, cwd, background);
  else registerNothing(server);
  await server.connect(new StdioServerTransport());
}
