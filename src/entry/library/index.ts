/** The library. Every later release keeps what is exported here working, so it stays small. */
export type { LedgerEvent } from '../../events/types.js';
export type { Answer, Pattern } from '../../events/values.js';
export { openProject } from './open.js';
export type {
  Agent,
  Call,
  Middleware,
  Options,
  Orch,
  Replayed,
  Reply,
  Result,
  Suggestion,
  ToolAction,
} from './types.js';
