/** The part of OpenCode 2's plugin interface that is used here. Its own package is not needed at run time. */
export interface Context {
  location: { directory: string };
  event: { subscribe(options: { types: readonly string[]; signal: AbortSignal }): AsyncIterable<BusEvent> };
  mcp: {
    list(): Promise<{ data: { name: string; status: { status: string } }[] }>;
    reload(): Promise<void>;
    transform(edit: (servers: Servers) => void): Promise<unknown>;
  };
  session: Domain<SessionHooks> & {
    get(request: { sessionID: string }): Promise<unknown>;
    synthetic(message: Synthetic): Promise<unknown>;
  };
  shell: Domain<ShellHooks>;
  tool: Domain<ToolHooks> & { list(): Promise<{ id: string }[]> };
}

/** A hook answers by changing what it is given. */
interface Domain<Inputs> {
  hook<Name extends keyof Inputs>(name: Name, hook: (input: Inputs[Name]) => Promise<void>): Promise<unknown>;
}

export interface SessionHooks {
  prompt: { sessionID: string; prompt: { text: string; agents?: unknown[] }; delivery: string };
  /** Before each request to the model. */
  context: {
    sessionID: string;
    model: { id: string };
    system: Part[];
    messages: Message[];
    tools: Record<string, { description: string } | undefined>;
  };
  /** The agent is about to stop. A message that is admitted now keeps it at work. */
  'experimental.idle': { sessionID: string; background: unknown[] };
}

export interface ShellHooks {
  'create.before': { command: string; env: Record<string, string | undefined> };
}

export interface ToolHooks {
  'execute.before': Call;
  'execute.after': Call & { result?: { content?: string | Part[]; metadata?: unknown }; error?: { message: string } };
}

export interface Call {
  tool: string;
  sessionID: string;
  id: string;
  input: unknown;
}

export interface Part {
  type: string;
  text?: string;
}

export interface Message {
  role: string;
  content: Part[];
}

/** A message that no person typed. The model gets its `text`, and the person sees its `description`. */
export interface Synthetic {
  sessionID: string;
  text: string;
  description?: string;
  delivery?: string;
  /** Whether it wakes an idle agent. */
  resume?: boolean;
}

export interface Servers {
  get(name: string): unknown;
  set(name: string, server: { type: 'local'; command: string[]; codemode: boolean }): void;
}

export interface BusEvent {
  type: string;
  location?: { directory: string };
  data: { sessionID: string; id?: string; text?: string; error?: unknown; metadata?: unknown };
}
