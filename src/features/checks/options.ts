import type { Switch } from '../../engine/settings/registry.js';
import type { CheckKind } from '../../events/values.js';

export interface ChecksOptions extends Switch {
  /**
   * The project's own checks, each a command or the start of one.
   * @maxItems 100
   */
  commands?: { command: string; kind: CheckKind }[];
}

export interface Options {
  /** Reads the outcome of tests, linters, type checkers and builds. */
  checks?: ChecksOptions;
}
