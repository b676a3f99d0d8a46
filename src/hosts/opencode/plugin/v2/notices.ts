/** OpenCode 2 gives a plugin no toast, so a notice is a message in the session that only the person gets to see. */
import type { Context, Message } from './client.js';

/** Such a message needs a text for the model too. It stays in the session, so it must do no harm without the plugin. */
const PLACEHOLDER = 'orch showed the person a notice. Nothing needs to be done about it.';

export function show({ session }: Context, sessionID: string, notice: string): Promise<unknown> {
  return session.synthetic({ sessionID, text: PLACEHOLDER, description: notice, resume: false });
}

/** A last one stays if the model spoke just before it, since providers refuse a request that ends on the model's words. */
export function withoutNotices(messages: readonly Message[]): Message[] {
  const rest = messages.filter(
    ({ role, content }) => role !== 'user' || content.length !== 1 || content[0]?.text !== PLACEHOLDER,
  );
  const last = messages.at(-1);
  return last && rest.at(-1) !== last && rest.at(-1)?.role === 'assistant' ? [...rest, last] : rest;
}

/** Keeps notices for a moment when they cost nothing: one that is admitted during the agent's last step brings another. */
export class Notices {
  private readonly waiting = new Map<string, string[]>();

  constructor(private readonly context: Context) {}

  add(sessionID: string, notice: string): void {
    this.waiting.set(sessionID, [...(this.waiting.get(sessionID) ?? []), notice]);
  }

  /** For when another step is sure to come, or the agent has stopped. Never rejects. */
  async flush(sessionID: string): Promise<void> {
    const notices = this.waiting.get(sessionID);
    this.waiting.delete(sessionID);
    if (notices) await show(this.context, sessionID, notices.join('\n')).catch(() => {});
  }
}
