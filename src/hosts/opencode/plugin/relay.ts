import { messageOf } from '../../../platform/errors.js';
import { type Payload, RESUMED, type Reply } from '../protocol.js';
import type { Command } from './command.js';
import type { Session } from './sessions.js';

type Call = Pick<Payload, 'hook' | 'input' | 'output'>;

/** Passes hooks to the command one at a time, since the client does not wait for events and their order matters. */
export class Relay {
  private last: Promise<unknown> = Promise.resolve();
  private hasFailed = false;

  constructor(
    private readonly command: Command,
    private readonly cwd: string,
    private readonly tell: (message: string) => void,
  ) {}

  /** Never rejects: a fault gives an empty reply, and the person is told of the first. */
  send(session: Session, call: Call): Promise<Reply> {
    if (!session.announced) void this.announce(session, { hook: RESUMED, input: { sessionID: session.id } });
    const { parent, model, attended, saidChars } = session;
    const reply = this.last.then(() => this.run({ ...call, cwd: this.cwd, parent, model, attended, saidChars }));
    this.last = reply;
    return reply;
  }

  /** Sends a hook that starts a session, whose reply is its briefing. */
  async announce(session: Session, call: Call): Promise<void> {
    session.announced = true;
    session.briefing = (await this.send(session, call)).context;
  }

  /** Resolves when all that was sent so far has been answered. */
  async drain(): Promise<void> {
    await this.last;
  }

  private async run(payload: Payload): Promise<Reply> {
    try {
      const reply = await this.command(payload);
      if (reply.notice) this.tell(reply.notice);
      return reply;
    } catch (error) {
      if (!this.hasFailed) this.tell(`orch: the hook failed (${messageOf(error)}). Calls go on; see "orch doctor".`);
      this.hasFailed = true;
      return {};
    }
  }
}
