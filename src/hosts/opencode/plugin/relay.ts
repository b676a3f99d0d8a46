import { messageOf } from '../../../platform/errors.js';
import { CREATED, type Payload, RESUMED, type Reply } from '../protocol.js';
import type { Command } from './command.js';
import type { Session } from './sessions.js';

type Call = Pick<Payload, 'hook' | 'input' | 'output' | 'shell'>;
/** What every payload of one plugin holds. */
type Place = Pick<Payload, 'cwd' | 'major' | 'isService'>;

/** Passes hooks to the command one at a time, since the client does not wait for events and their order matters. */
export class Relay {
  private last: Promise<unknown> = Promise.resolve();
  private hasFailed = false;

  constructor(
    private readonly command: Command,
    private readonly place: Place,
    private readonly tell: (message: string, session: Session) => void,
  ) {}

  /** Never rejects: a fault gives an empty reply, and the person is told of the first. */
  send(session: Session, call: Call): Promise<Reply> {
    this.introduce(session);
    const { parent, model, attended, saidChars } = session;
    const reply = this.last.then(() =>
      this.run(session, { ...call, ...this.place, parent, model, attended, saidChars }),
    );
    this.last = reply;
    return reply;
  }

  /** Starts a session for which the client gave no event. */
  introduce(session: Session): void {
    const input = { sessionID: session.id, agent: session.agent };
    if (!session.announced) void this.announce(session, { hook: session.isNew ? CREATED : RESUMED, input });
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

  private async run(session: Session, payload: Payload): Promise<Reply> {
    try {
      const reply = await this.command(payload);
      if (reply.notice) this.tell(reply.notice, session);
      return reply;
    } catch (error) {
      if (!this.hasFailed)
        this.tell(`orch: the hook failed (${messageOf(error)}). Calls go on; see "orch doctor".`, session);
      this.hasFailed = true;
      return {};
    }
  }
}
