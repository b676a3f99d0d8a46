import { isDeepStrictEqual } from 'node:util';
import { objectOf } from '../../../../platform/json.js';
import { takeOut } from '../../../../platform/lists.js';
import type { Call } from './client.js';

/** Code mode's tool, whose script calls other tools. */
const SCRIPT_TOOL = 'execute';

export interface OpenCall {
  /** With an id that no other call has. */
  call: Call;
  /** The client's id, which a script shares with every call that it makes. */
  givenId: string;
  isInScript: boolean;
}

/** The calls that were let through and have not ended. */
export class OpenCalls {
  private readonly open: OpenCall[] = [];
  private inScripts = 0;

  /** Gives the call its own id. It is open only once it is added. */
  identify({ tool, sessionID, id, input }: Call): OpenCall {
    const isInScript = this.under(sessionID, id).some(({ call }) => call.tool === SCRIPT_TOOL);
    const ownId = isInScript ? `${id}.${++this.inScripts}` : id;
    return { call: { tool, sessionID, id: ownId, input }, givenId: id, isInScript };
  }

  add(call: OpenCall): OpenCall {
    this.open.push(call);
    return call;
  }

  /** The call that a result belongs to. Another plugin may have changed its input since. */
  find({ tool, sessionID, id, input }: Call): OpenCall | undefined {
    const sharing = this.under(sessionID, id);
    const alike = sharing.filter(({ call }) => call.tool === tool);
    return alike.find(({ call }) => isDeepStrictEqual(call.input, input)) ?? alike[0] ?? sharing[0];
  }

  /** A session's calls, or only those with one id of the client's. */
  under(sessionID: string, id?: string): OpenCall[] {
    return this.open.filter(({ call, givenId }) => call.sessionID === sessionID && (id ?? givenId) === givenId);
  }

  /** False when it was not open. */
  close(call: OpenCall): boolean {
    return takeOut(this.open, call);
  }

  /** The session whose call runs this shell command. */
  sessionRunning(command: string): string | undefined {
    return this.open.find(({ call }) => objectOf(call.input).command === command)?.call.sessionID;
  }
}
