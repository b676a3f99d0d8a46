import type { ToolCall } from '../../engine/signal.js';
import { openEngine } from '../../features/index.js';
import { answerSelection } from '../../features/intents/briefing.js';
import { textOf } from '../../platform/json.js';
import { Agent } from './agent.js';
import { Capture, withContext } from './capture.js';
import { followUpOf } from './dialect.js';
import { endPreview, previewOf } from './preview.js';
import { inProject } from './prompt.js';
import { Recheck } from './recheck.js';
import { argumentsOf, callOf } from './tools.js';
import type { RooCallbacks, RooHandle, RooTask, RooToolUse } from './types.js';

/** The host's own `handle`, with these changes to the block and the callbacks. */
type Dispatch = (block: Partial<RooToolUse>, callbacks: RooCallbacks) => Promise<void>;

/** Roo's auto-approval knows no tool of this name, so the question always reaches the person. */
async function isApproved(agent: Agent, host: RooCallbacks, reason: string): Promise<boolean> {
  await agent.tell(reason);
  return host.askApproval('tool', JSON.stringify({ tool: 'orch', content: reason }), undefined, true);
}

/** The handshake is answered here, so it needs no server. False when that failed, and the call should go on. */
function shakeHands(agent: Agent, call: ToolCall, host: RooCallbacks): boolean {
  const { action } = call;
  const answer =
    action.kind === 'select-intent' &&
    inProject(agent.task.cwd, (at) => answerSelection(openEngine(at), action.intent, agent.origin.session));
  if (!answer) return false;
  agent.send({ kind: 'post', call, result: { status: answer.selected ? 'ok' : 'failed', chars: answer.text.length } });
  host.pushToolResult(withContext(answer.text, agent.takeOwed()));
  return true;
}

/** One whole call, from the pre hook to its result. */
async function run(
  agent: Agent,
  tool: unknown,
  block: RooToolUse,
  host: RooCallbacks,
  dispatch: Dispatch,
): Promise<void> {
  const { cwd } = agent.task;
  const input = argumentsOf(block);
  const call = callOf(agent.callId(block.id ?? host.toolCallId), block.name, input);
  const undoPreview = endPreview(tool, agent.task, block);
  const { block: objection, question } = agent.send({ kind: 'pre', call });
  const recheck = new Recheck(agent, call);

  if (objection && (objection.kind === 'deny' || !(await isApproved(agent, host, objection.reason)))) {
    if (objection.kind === 'deny') host.pushToolResult(withContext(objection.reason, agent.takeOwed()));
    else agent.send({ kind: 'post', call: recheck.performed(true), result: { status: 'rejected', chars: 0 } });
    // A diff view that will not close is no reason to fail the task.
    return undoPreview().catch(() => {});
  }
  if (shakeHands(agent, call, host)) return;

  // A top-level task waits for the person inside this call, so its turn ends now.
  const completes = block.name === 'attempt_completion';
  if (completes && !agent.origin.agent) {
    const sentBack = agent.rest(0);
    await agent.tell();
    if (sentBack) {
      agent.send({ kind: 'post', call, result: { status: 'rejected', chars: sentBack.length } });
      return host.pushToolResult(withContext(sentBack, agent.takeOwed()));
    }
  }
  const capture = new Capture(call, host, recheck);
  try {
    await dispatch(question ? { nativeArgs: followUpOf(question) } : {}, capture.callbacks);
  } catch (error) {
    capture.fail(error);
    throw error;
  } finally {
    inProject(cwd, () => recheck.keepTheirs());
    const { result } = capture;
    agent.send({ kind: 'post', call: recheck.performed(result.status === 'rejected'), result });
    if (completes && agent.origin.agent && result.status === 'ok') agent.rest(textOf(input.result).length);
    capture.release(() => agent.takeOwed());
  }
}

const wrappers = new WeakSet<object>();

/**
 * Wraps `BaseTool.prototype.handle`, so that every tool passes the engine. Outside a project, switched off, or on a
 * fault of ours, the call goes on as it came. Wrapping twice changes nothing.
 */
export function wrapHandle<Tool, Task extends RooTask, Block extends RooToolUse, Callbacks extends RooCallbacks>(
  handle: RooHandle<Tool, Task, Block, Callbacks>,
): RooHandle<Tool, Task, Block, Callbacks> {
  if (wrappers.has(handle)) return handle;
  async function wrapper(this: Tool, task: Task, block: Block, callbacks: Callbacks): Promise<void> {
    const open = (): Agent | undefined => inProject(task.cwd, (project) => new Agent(project, task).wake());
    if (block.partial) {
      const shown = previewOf(task, block, open);
      return shown && handle.call(this, task, shown, callbacks);
    }
    const agent = open();
    if (!agent) return handle.call(this, task, block, callbacks);
    await run(agent, this, block, callbacks, (changes, watched) =>
      handle.call(this, task, changes.nativeArgs ? { ...block, ...changes } : block, { ...callbacks, ...watched }),
    );
    await agent.tell();
  }
  wrappers.add(wrapper);
  return wrapper;
}
