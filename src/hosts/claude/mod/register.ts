/**
 * The Claude Code mod. It runs inside the client, without Node, and only shows and acts: the engine decides and writes.
 * The settings hook answers as if there were no mod, and the mod takes a suggestion out of that answer. So wherever the
 * mod is absent or fails, the model is asked instead, and the two never both ask.
 */
import type { DelegationNews } from '../../../engine/signal.js';
import type { LessonQuestion } from '../../../features/lessons/waiting.js';
import type { Client, HookResult, On, PendingCall } from './client.js';
import { type AgentStart, type Dialog, MOD_EVENT, type ModPayload, type ModReply } from './protocol.js';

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

interface Started {
  /** For the main agent. */
  text: string;
  holdsCall: boolean;
}

let requests: string[] = [];
let shown: Dialog | undefined;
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

/** Undefined when `orch` gave no answer. */
async function tell($: Client, suggestion: string, news: DelegationNews): Promise<ModReply | undefined> {
  try {
    const cwd = startDir ?? (await $.session.root());
    const payload: ModPayload = { hook_event_name: MOD_EVENT, session_id: await $.session.id(), cwd, suggestion, news };
    const init = { stdin: JSON.stringify(payload), env: { CLAUDE_PROJECT_DIR: cwd } };
    const reply: ModReply = JSON.parse((await $.process.run(ORCH_COMMAND, init)).stdout);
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

/**
 * Undefined if no subagent started. The call is made as the main agent's own: so the person's deny rules bind it, which
 * `$.agent.spawn` passes over, and the client delivers the report.
 */
async function start($: Client, { input, texts, holdsCall }: AgentStart): Promise<Started | undefined> {
  const { result, text } = await $.agent.call({ tool: 'Agent', input });
  if (result?.status === 'async_launched') return { text: texts.started, holdsCall };
  // It ran in the foreground, and a pending edit could now undo its work.
  return result?.status === 'completed' ? { text: `${texts.reported}\n\n${text}`, holdsCall: true } : undefined;
}

async function takeOver($: Client, call: PendingCall, result: HookResult): Promise<HookResult> {
  // Another hook's denial stands. Ours carries a suggestion that `orch respond` accepted.
  const suggestion = SUGGESTION.exec(result.deny ?? result.additionalContext?.join('\n\n') ?? '')?.[1];
  if (!suggestion) return result;
  let reply = await tell($, suggestion, { kind: 'offered', requests });
  if (!reply?.ask && !reply?.start) return result;
  while (reply?.ask) reply = await tell($, suggestion, { kind: 'answered', text: await ask($, reply.ask), requests });
  if (!reply) return result;
  if (!reply.start) return without(result, reply.context);

  const started = await start($, reply.start).catch(() => undefined);
  const holds = result.deny !== undefined || started?.holdsCall;
  const held = holds ? { id: call.tool_use_id, tool: call.tool } : undefined;
  await tell($, suggestion, started ? { kind: 'started', held } : { kind: 'unstarted' });
  const text = started?.text ?? reply.start.texts.failed;
  return holds ? { deny: text, additionalContext: without(result).additionalContext } : without(result, [text]);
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

  on('classic.PreToolUse', async ($, call, next) => takeOver($, call, await next(call)));
}
