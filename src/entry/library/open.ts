import { resolve } from 'node:path';
import { handleSignal } from '../../engine/engine.js';
import { reportFault } from '../../engine/faults.js';
import { MIDDLEWARE } from '../../engine/pipeline.js';
import { renew } from '../../engine/renew.js';
import { isSwitchedOff, requireSettings } from '../../engine/settings/settings.js';
import type { Dialect, HostEvent, ToolCall } from '../../engine/signal.js';
import type { SuggestionMade } from '../../events/types.js';
import { ANSWERS } from '../../events/values.js';
import { answerSuggestion, findSuggestion } from '../../features/delegation/answers.js';
import { preferencesOf } from '../../features/delegation/preferences.js';
import { taskFor } from '../../features/delegation/suggestion-engine.js';
import { answerSelection, systemPrompt } from '../../features/intents/briefing.js';
import { InputError, messageOf } from '../../platform/errors.js';
import { jsonLength, stringsOf } from '../../platform/json.js';
import { type Project, requireProject } from '../../platform/project.js';
import { cachedSession } from '../../store/cache/sessions.js';
import { storableId } from '../../store/redact.js';
import { rebuild } from '../../store/replay.js';
import { rescue } from '../../store/rescue.js';
import { timeline } from '../../store/timeline.js';
import { memberFor } from './custom.js';
import type { Agent, Call, Middleware, Options, Orch, Replayed, Reply, Result, Suggestion } from './types.js';

function dialectFor({ host = 'library', subagentTool = 'subagent' }: Options): Dialect {
  return {
    name: host,
    subagentCall: (task) => ({ tool: subagentTool, input: { ...task } }),
    contextBeforeTool: true,
    reportsBatches: false,
    canAskApproval: false,
    wiringFiles: [],
  };
}

function suggestionOf(made: SuggestionMade): Suggestion {
  const { id, pattern, confidence, goal, estimate } = made;
  return {
    id,
    pattern,
    confidence,
    goal,
    estimate,
    action: made.action === 'delegate' ? 'delegate' : 'advise',
    task: taskFor(made),
  };
}

const toolCallOf = ({ id, tool, action }: Call): ToolCall => ({ id, tool, action, inputChars: jsonLength(action) });

/** In a host the server's tool answers a selection. Here the reply does. */
function withSelection(project: Project, { session, action }: Call, reply: Reply): Reply {
  try {
    if (action.kind !== 'select-intent' || isSwitchedOff(project)) return reply;
    return { ...reply, context: [answerSelection(project, action.intent).text, ...reply.context] };
  } catch (error) {
    return { ...reply, notices: stringsOf(reply.notices, reportFault(project, session, messageOf(error))) };
  }
}

/** Opens the project at or above `dir`. Throws if there is none: `orch init` makes one. */
export function openProject(dir: string = process.cwd(), options: Options = {}): Orch {
  const project = requireProject(dir);
  const dialect = dialectFor(options);
  const added: Middleware[] = [];

  function send(who: Agent & Partial<Call>, hostEvent: HostEvent, members: typeof MIDDLEWARE = MIDDLEWARE): Reply {
    const { session, agent, model } = who;
    const origin = { session, agent, model, cwd: resolve(project.root, who.cwd ?? '.'), attended: false };
    const signal = { ...origin, presetIntent: process.env.ORCH_INTENT || undefined, ...hostEvent };
    const { block, context, notices } = handleSignal(project, dialect, signal, members);
    return { ...(block && { denied: block.reason }), context, notices };
  }
  const pipeline = (call: Call, result?: Result): typeof MIDDLEWARE => [
    ...MIDDLEWARE,
    ...added.map((one) => memberFor(one, call, result)),
  ];

  const orch: Orch = {
    root: project.root,
    pre(call): Reply {
      const reply = send(call, { kind: 'pre', call: toolCallOf(call) }, pipeline(call));
      const made =
        reply.context.length > 0
          ? cachedSession(project, storableId(call.session))?.suggestions.at(-1)?.made
          : undefined;
      return made && made.callId === storableId(call.id) ? { ...reply, suggestion: suggestionOf(made) } : reply;
    },
    post(call, result): Reply {
      const heard = { ...result, chars: result.output?.length ?? 0 };
      const reply = send(call, { kind: 'post', call: toolCallOf(call), result: heard }, pipeline(call, result));
      return result.status === 'ok' ? withSelection(project, call, reply) : reply;
    },
    turn: (session, edge) => send({ session }, { kind: edge === 'start' ? 'turn-start' : 'turn-end' }),
    promptSection: (agent) => systemPrompt(project, { ...agent, presetIntent: process.env.ORCH_INTENT || undefined }),
    use(middleware): Orch {
      added.push(middleware);
      return orch;
    },
    respond(answer, id): Suggestion {
      if (!ANSWERS.includes(answer))
        throw new InputError(`"${answer}" is not an answer; choose from ${ANSWERS.join(', ')}`);
      const { made } = findSuggestion(project, id);
      answerSuggestion(project, requireSettings(project), made, answer);
      return suggestionOf(made);
    },
    events: () => timeline(project),
    replay(): Replayed {
      rescue(project, requireSettings(project).ledger.rescue);
      const { snapshot, problems } = rebuild(project);
      renew(project, snapshot, 'person');
      return {
        events: snapshot.eventCount(),
        digest: snapshot.digest(),
        preferences: preferencesOf(snapshot.decisions()),
        problems: problems.listed,
      };
    },
  };
  return orch;
}
