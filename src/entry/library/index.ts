/** The library. Every later release keeps what is exported here working, so it stays small. */
export type { LedgerEvent } from '../../events/types.js';
export type { Answer, Pattern } from '../../events/values.js';
export type { Agent, Call, Middleware, Result, ToolAction } from '../../features/custom/types.js';
export { openProject } from './open.js';
export type { Options, Orch, Replayed, Reply, Suggestion } from './types.js';
