/** `orch-ledger/roo`, for forks of Roo Code. */
export { systemPromptSection } from './prompt.js';
export type { RooCallbacks, RooHandle, RooResult, RooTask, RooToolUse } from './types.js';
export { wrapHandle } from './wrap.js';
