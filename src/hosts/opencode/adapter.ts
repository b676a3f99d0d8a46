import type { Dialect, HostCall, Question, Signal, Verdict } from '../../engine/signal.js';
import { QUESTION_HEADER } from '../../engine/signal.js';
import { arrayOf, type JsonObject, objectOf, stringOf, stringsOf } from '../../platform/json.js';
import type { Environment, HookAdapter } from '../host.js';
import { isAttended, required } from '../payload.js';
import { isOurQuestion } from '../shared-tools.js';
import { eventOf, subjectOf } from './events.js';
import { CONFIG_FILES, FLAVOURS, type Flavour, pluginFile, type Reply, SESSION_VARIABLE } from './protocol.js';

function questionOf({ text, options }: Question): JsonObject {
  return { question: text, header: QUESTION_HEADER, options };
}

/** A child session is a subagent of its parent, so the two share one selection and one run of events. */
function parse(payload: JsonObject, processEnv: Environment): Signal | undefined {
  const subject = subjectOf(payload);
  const parent = stringOf(payload.parent) ?? stringOf(objectOf(subject.info).parentID);
  const hostEvent = eventOf(payload, !!parent);
  if (!hostEvent) return undefined;
  const own = required(subject, 'sessionID');
  // A service keeps the variables of whichever client started it, and would hold every later session to them.
  const env = payload.isService === true ? {} : processEnv;
  return {
    session: parent ?? own,
    agent: parent && own,
    cwd: stringOf(payload.cwd) ?? '.',
    model: stringOf(payload.model),
    attended: payload.attended !== false && isAttended(env),
    presetIntent: stringOf(env.ORCH_INTENT?.trim()),
    ...hostEvent,
  };
}

/** An event reports a stop when it is over, and also when the person interrupted, so an objection goes to them. */
function afterStop({ block, ...rest }: Verdict): Verdict {
  const notice = block && `${block.reason} The agent has stopped, and this host cannot send it back.`;
  return { ...rest, notices: stringsOf(rest.notices, notice) };
}

function reply(verdict: Verdict, payload: JsonObject): Reply | undefined {
  const { block, context, notices, question } = payload.hook === 'event' ? afterStop(verdict) : verdict;
  const args = payload.major === 2 ? objectOf(payload.input).input : objectOf(payload.output).args;
  const asked = arrayOf(objectOf(args).questions);
  const whole: Reply = {
    ...(block && { deny: block.reason }),
    ...(context.length > 0 && { context: context.join('\n\n') }),
    ...(notices.length > 0 && { notice: notices.join('\n') }),
    ...(question && { args: { questions: asked.map((one) => (isOurQuestion(one) ? questionOf(question) : one)) } }),
  };
  return Object.keys(whole).length > 0 ? whole : undefined;
}

/** `tool` starts a subagent, and takes its kind in `field`. */
function dialectWith(name: Flavour, tool: string, field: string): Dialect {
  return {
    name,
    subagentCall: ({ role, description, prompt }): HostCall => ({
      tool,
      input: { [field]: role === 'explore' ? 'explore' : 'general', description, prompt },
    }),
    askCall: (question): HostCall => ({ tool: 'question', input: { questions: [questionOf(question)] } }),
    contextBeforeTool: false,
    reportsBatches: false,
    endsSilently: true,
    canAskApproval: false,
    wiringFiles: FLAVOURS.map(pluginFile),
  };
}

export function adapterOf(name: Flavour): HookAdapter {
  const first = dialectWith(name, 'task', 'subagent_type');
  const second = { ...dialectWith(name, 'subagent', 'agent'), wiringFiles: [...first.wiringFiles, ...CONFIG_FILES] };
  return {
    dialect: first,
    dialectOf: ({ major }) => (major === 2 ? second : first),
    sessionVariable: SESSION_VARIABLE,
    variables: [],
    startDir: () => undefined,
    parse,
    reply,
  };
}
