import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { version } from '../../../package.json';
import { isSwitchedOff } from '../../engine/settings/settings.js';
import { openEngine } from '../../features/index.js';
import { answerSelection } from '../../features/intents/briefing.js';
import { loadIntents } from '../../features/intents/load.js';
import { MAX_LESSON_CHARS, type Proposal, writeLesson } from '../../features/lessons/curate.js';
import { describeWho, whoIsLive } from '../../features/team/who.js';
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

function who(project: Project): CallToolResult {
  return answer(describeWho(project, whoIsLive(openEngine(project).store)).join('\n'));
}

/** A model that has one item often sends it bare, as `rules.yaml` allows. */
const texts = (description: string): z.ZodType<string[] | undefined> =>
  z
    .preprocess((given) => (typeof given === 'string' ? [given] : given), z.array(z.string()))
    .optional()
    .describe(description);

/** Loose, so that a field which no rule has is refused by name, and not dropped. */
const RULE = z.looseObject({
  id: z.string().optional(),
  run: texts('Commands: a program, then words that must follow, as "git commit"'),
  edit: texts('Globs of files that may not be changed'),
  read: texts('Globs of files that may not be read'),
  commit: texts('Globs of files that may not be committed'),
  stop: z.boolean().optional().describe('The end of a turn that changed files'),
  exact: z.boolean().optional().describe('With run: no further words but flags'),
  adds: texts('With edit: only if it brings in this literal text'),
  branch: texts('Only on these branches'),
  unless_passed: texts('Not if these commands have passed on the files as they are'),
  mode: z.enum(['deny', 'ask', 'warn']).optional(),
  say: z.string().optional().describe('What to do instead'),
});

function record(project: Project, proposal: Proposal): CallToolResult {
  if (isSwitchedOff(project)) return answer('orch is switched off here, so nothing was recorded.', true);
  const { id, status } = writeLesson(openEngine(project), proposal, 'agent');
  const answers = {
    pending: `Recorded as ${id}. It takes effect once the user accepts it, in orch's dialog or with "orch lessons accept ${id}".`,
    active: `That is already the lesson ${id}.`,
    retired: `That is the lesson ${id}, which a person has dropped. It stays out.`,
  };
  return answer(answers[status]);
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
        "Record a user's standing instruction, or one lasting, non-obvious fact about this project that would save the next agent time. A person reviews it before it takes effect. Not for progress notes.",
      inputSchema: {
        text: z.string().describe(`One or two sentences, at most ${MAX_LESSON_CHARS} characters`),
        paths: texts("If it concerns only some files: their globs, from the project's root"),
        rule: RULE.optional().describe(
          'If a hook could enforce it: what to stop, with exactly one of run, edit, read, commit and stop',
        ),
      },
      _meta: ALWAYS_LOAD,
    },
    async (proposal) => record(await ready(), proposal),
  );
  server.registerTool(
    'who',
    {
      description:
        'List the live agent sessions in every work tree of this clone, yours included, with their branch, intent and changed files.',
      annotations: { readOnlyHint: true },
    },
    () => who(withUnlinkedState(requireProject(cwd))),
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
