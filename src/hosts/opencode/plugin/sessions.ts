import { type JsonObject, objectOf, stringOf, stringsOf } from '../../../platform/json.js';

const REMEMBERED_SESSIONS = 256;
const LOOKUP_MS = 2000;
/** Subagents may start subagents, where the config allows it. */
const MAX_DEPTH = 16;

/** What the plugin remembers between hooks, each of which is told little more than a session's id. */
export interface Session {
  id: string;
  parent: string | undefined;
  attended: boolean;
  /** The client has not run it before. Absent where an event says so. */
  isNew?: boolean;
  /** For a child session, where no event names it. */
  agent?: string;
  model?: string;
  /** Whether the hook command has been told of it. */
  announced: boolean;
  /** Goes into the system prompt of every request. */
  briefing?: string;
  /** Text for the model that came when there was no result to put it in. */
  held: string[];
  /** Calls that were let through and have not ended. */
  running: Set<string>;
  saidChars: number;
}

/** What each major reads from its own record of a session. */
export type Facts = Pick<Session, 'attended' | 'isNew' | 'agent' | 'model'>;

/** The text that was held for the model, and then `context`. */
export function takeText(session: Session, context: string | undefined): string {
  return stringsOf(session.held.splice(0), context).join('\n\n');
}

export class Sessions {
  /** The least recently used comes first. */
  private readonly known = new Map<string, Promise<Session>>();

  constructor(
    private readonly recordOf: (id: string) => Promise<unknown>,
    private readonly factsOf: (info: JsonObject) => Facts,
  ) {}

  /** `info` is the client's record of the session. Without it, the client is asked, once. */
  get(id: string, info?: unknown, depth: number = 0): Promise<Session> {
    const session = this.known.get(id) ?? this.meet(id, info, depth);
    this.known.delete(id);
    this.known.set(id, session);
    const [oldest] = this.known.keys();
    if (oldest && this.known.size > REMEMBERED_SESSIONS) this.known.delete(oldest);
    return session;
  }

  /** Undefined for a session that no hook has named. */
  find(id: string): Promise<Session> | undefined {
    return this.known.get(id);
  }

  private async meet(id: string, given: unknown, depth: number): Promise<Session> {
    const info = objectOf(given ?? (await this.lookUp(id)));
    const parentId = depth < MAX_DEPTH ? stringOf(info.parentID) : undefined;
    const above = parentId ? await this.get(parentId, undefined, depth + 1) : undefined;
    return {
      id,
      parent: above && (above.parent ?? above.id),
      ...this.factsOf(info),
      announced: false,
      held: [],
      running: new Set(),
      saidChars: 0,
    };
  }

  private async lookUp(id: string): Promise<unknown> {
    try {
      const late = new Promise<undefined>((resolve) => setTimeout(resolve, LOOKUP_MS, undefined).unref());
      return await Promise.race([this.recordOf(id), late]);
    } catch {
      return undefined;
    }
  }
}
