export interface ToolCall {
  tool: string;
  input?: Record<string, unknown>;
}

export type Step = { text: string } | ToolCall;

/** An array is one message, so its calls are parallel. */
export type Reply = Step | Step[];

/** A function runs in the test's process. The client waits for it, so a test can act between two turns. */
export type Turn = Reply | ((request: ModelRequest) => Reply | Promise<Reply>);

export interface Script {
  main: Turn[];
  /**
   * Subagent lanes by marker. A conversation whose first message contains a marker takes its turns from that lane,
   * so a marker must not occur in the main prompt or the project's instruction files.
   */
  agents?: Record<string, Turn[]>;
}

export interface ToolResult extends Required<ToolCall> {
  callId: string;
  text: string;
  isError: boolean;
}

/** One request to the model, whatever the provider's wire format. */
export interface ModelRequest {
  /** The first user message. */
  opening: string;
  /** The system prompt and every message that the model did not write itself. */
  text: string;
  /** What was added since the model last spoke: tool results, hook context, prompts. */
  news: string;
  /** The tool results among the news. */
  results: ToolResult[];
  /** The names of the tools on offer. */
  tools: string[];
  /** The request as sent. */
  body: unknown;
}
