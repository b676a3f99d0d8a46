/** The part of the plugin interface of OpenCode 1 and Kilo that is used here. Its own package is not needed at run time. */
export interface Context {
  directory: string;
  client: {
    session: { get(request: { path: { id: string } }): Promise<{ data?: unknown }> };
    tui: { showToast(request: { body: { message: string; variant: 'info'; duration: number } }): Promise<unknown> };
  };
}

export interface CallInput {
  tool: string;
  sessionID: string;
  callID: string;
}

/** The client's own tools give `output`, and MCP tools give `content`. */
export interface CallOutput {
  output?: string;
  content?: { type: string; text?: string }[];
  metadata?: unknown;
  isError?: boolean;
}

export interface Part {
  id: string;
  sessionID: string;
  messageID: string;
  type: string;
  text?: string;
  synthetic?: boolean;
  callID?: string;
  state?: { status: string };
}

export interface Prompt {
  message: { model?: { modelID: string } };
  parts: Part[];
}

export interface BusEvent {
  type: string;
  properties: { sessionID?: string; info?: unknown; part?: Part };
}

export interface Config {
  mcp?: Record<string, unknown>;
  /** Every plugin that was loaded, by its URL or package name, alone or with its options. */
  plugin?: (string | [string, unknown])[];
}
