import type { ToolCall, ToolResult } from '../../engine/signal.js';
import { messageOf } from '../../platform/errors.js';
import { textOf } from '../../platform/json.js';
import type { Recheck } from './recheck.js';
import { resultOf } from './tools.js';
import type { RooCallbacks, RooResult } from './types.js';

/** These switch tasks while they run, so a result that was held would come too late. */
const NEVER_HELD = ['new_task', 'attempt_completion'];

export function withContext(content: RooResult, context: readonly string[]): RooResult {
  if (context.length === 0) return content;
  const text = context.join('\n\n');
  return typeof content === 'string' ? `${content}\n\n${text}` : [...content, { type: 'text', text }];
}

/**
 * Watches one call through all three callbacks: the host's `askApproval` and `handleError` push a result by
 * themselves, unseen. The tool's own result is held until the post hook has added to it, because only one counts.
 */
export class Capture {
  private first: RooResult | undefined;
  private pushed = false;
  private approved = false;
  private declined = false;
  private error: string | undefined;
  private objection: string | undefined;
  private waitedMs = 0;
  private readonly startedMs = Date.now();

  constructor(
    private readonly call: ToolCall,
    private readonly host: RooCallbacks,
    private readonly recheck: Recheck,
  ) {}

  readonly callbacks: RooCallbacks = {
    pushToolResult: (content) => {
      this.first ??= content;
      if (NEVER_HELD.includes(this.call.tool)) this.release(() => []);
    },

    askApproval: async (...question) => {
      if (this.objection) return false;
      const askedMs = Date.now();
      const approved = await this.host.askApproval(...question);
      this.waitedMs += Date.now() - askedMs;
      if (!approved) {
        this.declined = this.pushed = true;
        return false;
      }
      this.objection = this.recheck.objection(question[1]);
      this.approved ||= !this.objection;
      return !this.objection;
    },

    handleError: async (action, error) => {
      // A result that came before the error would have been the one to count.
      this.release(() => []);
      this.fail(error);
      await this.host.handleError(action, error);
      this.pushed = true;
    },
  };

  fail(error: unknown): void {
    this.error ??= messageOf(error);
  }

  get result(): ToolResult {
    const text = this.error ?? textOf(this.first);
    const durationMs = Date.now() - this.startedMs - this.waitedMs;
    const refused = this.declined || this.objection !== undefined;
    if (refused && !this.approved) return { status: 'rejected', chars: text.length };
    if (refused || this.error !== undefined) return { status: 'failed', chars: text.length, durationMs };
    return { ...resultOf(this.call, text), durationMs };
  }

  /** Pushes the held result. `context` is asked for only if there is still a result to carry it. */
  release(context: () => string[]): void {
    const partly = this.approved ? ' The files before it in this call were changed, and those after it were not.' : '';
    const content = this.objection ? this.objection + partly : this.first;
    if (this.pushed || content === undefined) return;
    this.pushed = true;
    this.host.pushToolResult(withContext(content, context()));
  }
}
