import { resolve } from 'node:path';
import type { Engine } from '../../engine/engine.js';
import { reportFault } from '../../engine/faults.js';
import type { Middleware as Member } from '../../engine/middleware.js';
import { isSwitchedOff, requireSettings } from '../../engine/settings/settings.js';
import type { Dialect, HostEvent, ToolCall } from '../../engine/signal.js';
import type { SuggestionMade } from '../../events/types.js';
import { ANSWERS } from '../../events/values.js';
import { memberFor } from '../../features/custom/member.js';
import type { Agent, Call, Middleware, Result } from '../../features/custom/types.js';
import { answerSuggestion, findSuggestion } from '../../features/delegation/answers.js';
import { preferencesIn, preferencesOf } from '../../features/delegation/preferences.js';
import { DELEGATION } from '../../features/delegation/projection.js';
import { taskFor } from '../../features/delegation/suggestion-engine.js';
import { openEngine } from '../../features/index.js';
import { answerSelection } from '../../features/intents/briefing.js';
import { InputError, messageOf } from '../../platform/errors.js';
import { jsonLength, stringOf, stringsOf } from '../../platform/json.js';
import { withUnlinkedState } from '../../platform/links.js';
import { personIn } from '../../platform/person.js';
import { requireProject } from '../../platform/project.js';
import { audit, read, rebuild, rescue, storableId } from '../../store/index.js';
import type { Options, Orch, Replayed, Reply, Suggestion } from './types.js';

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

const presetIntent = (): string | undefined => process.env.ORCH_INTENT || undefined;

const toolCallOf = ({ id, tool, action }: Call): ToolCall => ({ id, tool, action, inputChars: jsonLength(action) });

/** Opens the project at or above `dir`. Throws if there is none: `orch init` makes one. */
export function openProject(dir: string = process.cwd(), options: Options = {}): Orch {
  const project = withUnlinkedState(requireProject(dir));
  const dialect = dialectFor(options);
  const added: Middleware[] = [];

  /** Whatever a caller passes, a fault becomes a notice. */
  function safely(who: Agent | undefined, work: (engine: Engine) => Reply): Reply {
    try {
      return work(openEngine(project));
    } catch (error) {
      return { context: [], notices: stringsOf(reportFault(project, String(who?.session), messageOf(error))) };
    }
  }

  function send(engine: Engine, who: Agent & Partial<Call>, event: HostEvent, members: Member[] = []): Reply {
    const { session, agent, model } = who;
    const origin = { session, agent, model, cwd: resolve(project.root, who.cwd ?? '.'), attended: false };
    const signal = { ...origin, presetIntent: presetIntent(), ...event };
    const { block, context, notices } = engine.handle(dialect, signal, { added: members });
    return { ...(block && { denied: block.reason }), context, notices };
  }

  function pre(engine: Engine, call: Call): Reply {
    const members = added.map((one) => memberFor(one, call));
    const reply = send(engine, call, { kind: 'pre', call: toolCallOf(call) }, members);
    if (reply.context.length === 0) return reply;
    const made = engine.store.aggregate(DELEGATION, storableId(call.session)).suggestions.at(-1)?.made;
    return made?.callId === storableId(call.id) ? { ...reply, suggestion: suggestionOf(made) } : reply;
  }

  function post(engine: Engine, call: Call, result: Result): Reply {
    const heard = { ...result, chars: result.output?.length ?? 0 };
    const members = added.map((one) => memberFor(one, call, result));
    const reply = send(engine, call, { kind: 'post', call: toolCallOf(call), result: heard }, members);
    if (result.status !== 'ok' || call.action.kind !== 'select-intent' || isSwitchedOff(project)) return reply;
    // In a host the server's tool answers a selection. Here the reply does.
    return { ...reply, context: [answerSelection(engine, call.action.intent, call.session).text, ...reply.context] };
  }

  const orch: Orch = {
    root: project.root,
    pre: (call) => safely(call, (engine) => pre(engine, call)),
    post: (call, result) => safely(call, (engine) => post(engine, call, result ?? { status: 'ok' })),
    turn: (session, edge, prompt) =>
      safely({ session }, (engine) =>
        send(
          engine,
          { session },
          edge === 'start' ? { kind: 'turn-start', prompt: stringOf(prompt) } : { kind: 'turn-end' },
        ),
      ),
    promptSection: (agent) => openEngine(project).systemPrompt({ ...agent, presetIntent: presetIntent() }),
    use(middleware): Orch {
      added.push(middleware);
      return orch;
    },
    respond(answer, id): Suggestion {
      if (!ANSWERS.includes(answer))
        throw new InputError(`"${answer}" is not an answer; choose from ${ANSWERS.join(', ')}`);
      const engine = openEngine(project);
      const made = findSuggestion(engine, id);
      answerSuggestion(engine, made, answer);
      return suggestionOf(made);
    },
    events: () => read(project),
    replay(): Replayed {
      rescue(project, requireSettings(project).ledger.rescue);
      const engine = openEngine(project);
      const [problems, ledger] = [audit(project, true), rebuild(engine.store)];
      engine.refresh('person');
      return {
        events: ledger.counts().events,
        digest: ledger.digest(),
        preferences: preferencesOf(
          preferencesIn(
            (one) => ledger.decided(one),
            () => personIn(project),
          ),
        ),
        problems: problems.listed,
      };
    },
  };
  return orch;
}
