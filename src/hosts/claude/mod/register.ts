/**
 * The Claude Code mod. It runs inside the client, without Node, and only shows and acts: the engine decides and writes.
 * The settings hook answers as if there were no mod, and the mod takes a suggestion out of that answer. So wherever the
 * mod is absent or fails, the model is asked instead, and the two never both ask.
 */
import type { DelegationNews } from '../../../engine/signal.js';
import type { LessonQuestion } from '../../../features/lessons/waiting.js';
import type { Client, HookResult, On, PendingCall } from './client.js';
import { type AgentStart, type Dialog, MOD_EVENT, type ModEvent, type ModReply } from './protocol.js';

/** `init` puts this machine's commands in front of the bundle. */
declare const ORCH_COMMAND: readonly string[];
declare const ORCH_CLI: readonly string[];

/** The paragraph of ours that carries a suggestion's marker. */
const SUGGESTION = /orch \(a hook that(?:.|\n(?!\n))*?\[orch:(\w{26})\](?:.|\n(?!\n))*/;
const PERSONS_PROMPTS = ['composer', 'bridge', 'sdk'];
const REMEMBERED_PROMPTS = 3;
const LESSONS_A_TURN = 3;
const LESSON_CHOICES = [
  { label: 'Accept', description: 'For everyone who works on this project', verb: 'accept' },
  { label: 'Drop', description: 'Retire it', verb: 'retire' },
  { label: 'Later', description: 'It keeps waiting, in "orch lessons"', verb: undefined },
];

let requests: string[] = [];
let shown: Dialog | undefined;
/** The accepted suggestion, until the hook knows what came of it. `isCalled` once its subagent has been asked for. */
let accepted: { suggestion: string; isCalled: boolean } | undefined;
/** Where the client started. The settings hooks record there, wherever the session moves. */
let startDir: string | undefined;
/** Whether the latest prompt was typed in the client, so that a dialog has someone to answer it. */
let isAttended = false;
/** Looking for a lesson that waits takes a process, so most turns end without. */
let mayLessonWait = false;

/** The client shows one line at a time, and puts the plugin's name in front. */
function log($: Client, text: string): void {
  for (const line of text.split('\n').filter(Boolean)) $.ui.log(line.replace(/^orch: /, ''));
}

/** Gives what the hook printed. */
async function send($: Client, event: ModEvent): Promise<string> {
  const cwd = startDir ?? (await $.session.root());
  const stdin = JSON.stringify({ ...event, session_id: await $.session.id(), cwd });
  return (await $.process.run(ORCH_COMMAND, { stdin, env: { CLAUDE_PROJECT_DIR: cwd } })).stdout;
}

/** Undefined when `orch` gave no answer. */
async function tell($: Client, suggestion: string, news: DelegationNews): Promise<ModReply | undefined> {
  try {
    const reply: ModReply = JSON.parse(await send($, { hook_event_name: MOD_EVENT, suggestion, news }));
    log($, reply.notices?.join('\n') ?? '');
    return reply;
  } catch {
    return undefined;
  }
}

/** A dismissed dialog gives no text. */
async function ask($: Client, dialog: Dialog): Promise<string> {
  shown = dialog;
  const options = dialog.options.map(({ label }) => label);
  const text = await $.ui.ask(dialog.question, { header: dialog.header, options }).catch(() => '');
  shown = undefined;
  return text;
}

/** The hooks' result less the suggestion, with `added` for the model. */
function without(result: HookResult, added: readonly string[] = []): HookResult {
  const kept = (result.additionalContext ?? []).map((text) => text.replace(SUGGESTION, '').trim());
  return { ...result, additionalContext: [...kept, ...added].filter(Boolean) };
}

function suggestionIn({ additionalContext = [] }: HookResult): string | undefined {
  return SUGGESTION.exec(additionalContext.join('\n\n'))?.[1];
}

/** Puts the question while the call waits. The call then runs whatever the answer: the client draws a denial as an error. */
async function offer($: Client, result: HookResult): Promise<HookResult> {
  const suggestion = result.deny === undefined ? suggestionIn(result) : undefined;
  if (!suggestion) return result;
  let reply = await tell($, suggestion, { kind: 'offered', requests });
  if (!reply?.ask && !reply?.start) return result;
  while (reply?.ask) reply = await tell($, suggestion, { kind: 'answered', text: await ask($, reply.ask), requests });
  if (!reply) return result;
  if (reply.start) accepted = { suggestion, isCalled: false };
  return without(result, reply.context);
}

/**
 * What to tell the main agent, or undefined if no subagent started. The call is made as the main agent's own: so the
 * person's deny rules bind it, which `$.agent.spawn` passes over, and the client delivers the report.
 */
async function start($: Client, { input, texts }: AgentStart): Promise<string | undefined> {
  const { result, text } = await $.agent.call({ tool: 'Agent', input });
  if (result?.status === 'async_launched') return texts.started;
  return result?.status === 'completed' ? `${texts.reported}\n\n${text}` : undefined;
}

/**
 * Starts the subagent if the suggestion still waits for one, and returns what to tell the main agent. It is called only
 * while no call of the main agent is pending, since a pending edit could undo the subagent's work.
 */
async function delegate($: Client, suggestion: string): Promise<string | undefined> {
  const request = (await tell($, suggestion, { kind: 'offered', requests }))?.start;
  accepted = request && { suggestion, isCalled: true };
  if (!request) return undefined;
  const text = await start($, request).catch(() => undefined);
  if (await tell($, suggestion, { kind: text ? 'started' : 'unstarted' })) accepted = undefined;
  return text ?? request.texts.failed;
}

/** Makes the call that the hooks hand to the model for a suggestion that `orch respond` accepted. */
async function takeOver($: Client, result: HookResult): Promise<HookResult> {
  const suggestion = result.block === undefined ? suggestionIn(result) : undefined;
  if (!suggestion) return result;
  // A prompt typed in mid-turn hands over what the mod already has in hand.
  if (suggestion === accepted?.suggestion) return without(result);
  const text = await delegate($, suggestion);
  return text ? without(result, [text]) : result;
}

/** The answer runs the person's own command, so the hook has no way to accept a lesson that an agent could imitate. */
async function askAboutLessons($: Client): Promise<void> {
  const lessons = (...args: string[]): ReturnType<Client['process']['run']> =>
    $.process.run([...ORCH_CLI, 'lessons', ...args], { cwd: startDir });
  const options = LESSON_CHOICES.map(({ label, description }) => ({ label, description }));
  for (let asked = 0; asked < LESSONS_A_TURN; asked++) {
    const next: LessonQuestion | null = JSON.parse((await lessons('next-question')).stdout);
    if (!next) return;
    const answer = await ask($, { question: next.question, header: 'orch', options, multiSelect: false });
    const verb = LESSON_CHOICES.find(({ label }) => label === answer)?.verb;
    if (!verb) return;
    const { stdout, stderr } = await lessons(verb, next.id);
    log($, stdout + stderr);
  }
}

const recordsLesson = ({ tool, command }: PendingCall): boolean =>
  tool.endsWith('record_lesson') || (typeof command === 'string' && command.includes(' lessons add '));

export function register(on: On): void {
  on('classic.SessionStart', async ($, event, next) => {
    if (event.source !== 'compact') requests = [];
    mayLessonWait = true;
    startDir ??= await $.session.root();
    await $.env.set('ORCH_MOD', event.session_id);
    return next(event);
  });

  on('prompt.submit', async (_, event, next) => {
    if (!PERSONS_PROMPTS.includes(event.origin.kind)) return next(event);
    requests = [...requests, event.text].slice(-REMEMBERED_PROMPTS);
    isAttended = event.origin.kind === 'composer';
    return next(event);
  });

  // The mod's own dialog passes here, and only so can its options get their descriptions.
  on('tool.call', async (_, call, next) => {
    mayLessonWait ||= recordsLesson(call);
    return next(shown && call.questions?.[0]?.question === shown.question ? { ...call, questions: [shown] } : call);
  });

  // Before the settings hooks, which then announce only what still waits.
  on('classic.Stop', async ($, event, next) => {
    if (isAttended && mayLessonWait) {
      mayLessonWait = false;
      await askAboutLessons($).catch(() => undefined);
    }
    return next(event);
  });

  on('classic.PreToolUse', async ($, call, next) => offer($, await next(call)));

  // The subagent starts before the settings hooks, which would otherwise ask the model for it.
  on('classic.PostToolBatch', async ($, event, next) => {
    if (event.agent_id) return next(event);
    const text = accepted?.isCalled === false ? await delegate($, accepted.suggestion) : undefined;
    const result = await next(event);
    return text ? without(result, [text]) : takeOver($, result);
  });

  on('classic.UserPromptSubmit', async ($, event, next) => takeOver($, await next(event)));

  // When the person cuts a turn short, their next prompt must not start what they stopped.
  on('turn.complete', async ($, event, next) => {
    if (accepted && !event.agentId) {
      const { suggestion, isCalled } = accepted;
      accepted = undefined;
      await tell($, suggestion, { kind: isCalled ? 'stopped' : 'interrupted' });
    }
    if (event.isAborted && !event.agentId) await send($, { hook_event_name: 'Interrupt' }).catch(() => undefined);
    return next(event);
  });
}
