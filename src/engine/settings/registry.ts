export interface Switch {
  /** False skips this middleware. */
  enabled?: boolean;
}

export interface PrivacyOptions {
  /** `masked` stores commands with secrets masked; `program` stores only the names of their programs. */
  commands?: 'masked' | 'program';
  /**
   * More regular expressions to mask in everything that is stored.
   * @maxItems 100
   */
  patterns?: string[];
}

export interface LedgerOptions {
  /** Put back segments that git removed and that no work tree, branch or stash holds. */
  rescue?: boolean;
}

export interface CustomOptions extends Switch {
  /** An ES module inside `.orchestration`, by its path from there. It runs once `orch trust` has approved it. */
  module?: string;
}

/** By the name of the middleware. The schema lists what each feature's `options.ts` declares. */
export type MiddlewareOptions = { [name: string]: Switch | undefined };

/** `.orchestration/hook_registry.json`, and one person's `hook_registry.local.json` beside it. Every field is optional. */
export interface Registry {
  $schema?: string;
  /** False switches `orch` off: for everyone, or in the local file for you. */
  enabled?: boolean;
  privacy?: PrivacyOptions;
  ledger?: LedgerOptions;
  middleware?: MiddlewareOptions;
  /** The project's own middleware, and switches for what a program adds through the library, by name. */
  custom?: { [name: string]: CustomOptions };
}
