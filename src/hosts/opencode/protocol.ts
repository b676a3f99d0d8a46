/** What the plugin and the hook command say to each other. */
import type { JsonObject } from '../../platform/json.js';

/** Kilo is built on OpenCode 1, and has the same plugin interface and tools. */
export const FLAVOURS = ['opencode', 'kilo'] as const;
export type Flavour = (typeof FLAVOURS)[number];

/** From the top of the work tree. Neither client loads the other's folder. */
export const pluginFile = (host: Flavour): string => `.${host}/plugins/orch.js`;

/** OpenCode 2 reads these in several folders, and again as they change. Either can switch a plugin off. */
export const CONFIG_FILES = ['opencode.json', 'opencode.jsonc'];

/** OpenCode 2 refuses a second plugin of the same id, and loads the user's beside a project's. */
export const pluginId = (isUsers: boolean): string => (isUsers ? 'orch.user' : 'orch');

/** The plugin sets it in the agent's shell. */
export const SESSION_VARIABLE = 'ORCH_AGENT_SESSION';

/** The plugin's own hook: the client has no event for a session that it takes up again. */
export const RESUMED = 'session.resumed';
/** The plugin's own hook: OpenCode 2 may create a session before it has loaded any plugin. */
export const CREATED = 'session.created';
/** The plugin's own hook, for the person's session: one of its child sessions failed or was stopped. */
export const CHILD_FAILED = 'child.failed';

/** A hook's name and its arguments, then what only the plugin knows. */
export interface Payload {
  hook: string;
  input: unknown;
  output?: unknown;
  cwd?: string;
  /** Absent for OpenCode 1 and Kilo. */
  major?: 2;
  /** The process serves many clients, so its environment is not this session's. */
  isService?: boolean;
  /** The program behind the shell tool. */
  shell?: string;
  /** For a child session: the person's own session, however many lie between. */
  parent?: string;
  model?: string;
  /** False when the model cannot put a question to a person. */
  attended?: boolean;
  /** The length of what the model last said in this session. */
  saidChars?: number;
}

export type Reply = {
  deny?: string;
  /** For the model. */
  context?: string;
  /** For the person. */
  notice?: string;
  /** Laid over the pending call's arguments. */
  args?: JsonObject;
};

/** What `init` writes at the top of the plugin. */
export interface Wiring {
  host: Flavour;
  /** Answers one payload. */
  hook: string[];
  /** Answers a payload on each line. */
  child: string[];
  server: string[];
  /** The commands are looked up on the PATH, and a teammate may well not have them. */
  shared: boolean;
  /** The plugin is the user's, which the client loads in every folder. */
  user?: true;
}

/** Without `paths`, the commands are those of the `orch` on the PATH. */
export function wiringOf(
  host: Flavour,
  paths: { node: string; cli: string; hook: string } | undefined,
  user?: true,
): Wiring {
  const orch = paths ? [paths.node, paths.cli] : ['orch'];
  return {
    host,
    hook: paths ? [paths.node, paths.hook, host] : [...orch, 'hook', host],
    child: [...orch, 'hook', host, '--lines'],
    server: [...orch, 'mcp', ...(user ? ['--user'] : [])],
    shared: !paths,
    user,
  };
}
