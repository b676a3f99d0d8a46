/** The part of Claude Code's mod API that the mod uses. The client writes the full declarations; npm has none. */

export interface Client {
  agent: {
    call(call: { tool: string; input: object }): Promise<{ result?: { status?: string }; text?: string }>;
  };
  env: { set(name: string, value: string): Promise<unknown> };
  process: {
    run(
      argv: readonly string[],
      init: { stdin?: string; env?: Record<string, string>; cwd?: string },
    ): Promise<{ stdout: string; stderr: string }>;
  };
  session: { id(): Promise<string>; root(): Promise<string> };
  ui: {
    ask(question: string, options: { header: string; options: string[] }): Promise<string>;
    log(text: string): void;
  };
}

export interface PendingCall {
  tool: string;
  /** Of the shell tool. */
  command?: unknown;
  questions?: { question: string }[];
}

/** What the settings hooks made of an event. */
export interface HookResult {
  allow?: true;
  ask?: string;
  deny?: string;
  /** Of a prompt or a batch. */
  block?: string;
  additionalContext?: string[];
}

interface Events {
  'classic.SessionStart': [{ session_id: string; source: string }, unknown];
  'classic.PreToolUse': [PendingCall, HookResult];
  'classic.PostToolBatch': [{ agent_id?: string }, HookResult];
  'classic.UserPromptSubmit': [object, HookResult];
  'classic.Stop': [object, unknown];
  'tool.call': [PendingCall, unknown];
  'turn.complete': [{ agentId?: string; isAborted?: boolean }, unknown];
  'prompt.submit': [{ text: string; origin: { kind: string } }, unknown];
}

export type On = <Name extends keyof Events>(
  name: Name,
  hook: (
    $: Client,
    event: Events[Name][0],
    next: (event: Events[Name][0]) => Promise<Events[Name][1]>,
  ) => Promise<Events[Name][1]>,
) => void;
