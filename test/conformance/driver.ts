/** What a host supplies to take the conformance suite, on captured payloads or as a real client. */
import type { Repo } from '../support/repo.js';

/** A tool call in no host's words. Paths are relative to the repository's root. */
export type Call =
  | { kind: 'read'; path: string }
  | { kind: 'search'; pattern: string }
  | { kind: 'shell'; command: string }
  /** The whole content of a file, which may exist already. */
  | { kind: 'write'; path: string; content: string }
  /** `from` and `to` are whole lines without their line end, so a patch can be made of them. */
  | { kind: 'edit'; path: string; from: string; to: string }
  /** `select_active_intent`. */
  | { kind: 'select'; intent: string }
  /** The subagent call that `orch` handed over, in the host's own syntax. The subagent need only report back. */
  | { kind: 'delegate'; tool: string; input: Record<string, unknown> };

/**
 * The scripted model. It takes all that it has been told since it last spoke (at first the whole prompt, later a
 * result or a denial with any added context), and gives its next call. Undefined ends the turn, and with it
 * the session, unless the host sends the agent back.
 */
export type Model = (news: string) => Promise<Call | undefined>;

/** Takes a payload and what the host adds to the environment, and gives what the hook printed. */
export type Hook = (payload: string, env?: Record<string, string>) => string;

export interface Driver {
  /** As in `orch init --host`, which the suite runs, and in the ledger. */
  host: string;
  /** Where a host has several drivers. */
  title?: string;
  /** The tool in the subagent call that the model is handed. */
  subagentTool: string;
  /** The client refuses a stale write before any hook sees it. */
  refusesStaleWrites?: boolean;
  /** At the end of a turn, the host can only tell the person. */
  cannotSendBack?: boolean;
  /**
   * Runs one new, unattended session in `repo` to its end. Calls that are let through really happen.
   * A driver of captured payloads sends them to `hook`, or without one to the source in this process.
   */
  play(repo: Repo, model: Model, hook?: Hook): Promise<void>;
}
