/** `.orchestration/rules.yaml` and `rules.local.yaml`. */

export type OneOrMore = string | string[];

/** A rule has exactly one trigger: `run`, `edit`, `read`, `commit` or `stop`. */
export interface RuleEntry {
  /** @maxLength 64 */
  id: string;
  /** A program, then any words that must follow in order. Flags match anywhere. */
  run?: OneOrMore;
  /** Files, folders and globs from the project's root that a call would change. A leading `!` takes some away. */
  edit?: OneOrMore;
  /** The same, for a call that would show their content. */
  read?: OneOrMore;
  /** The same, for a commit that would take them. */
  commit?: OneOrMore;
  /** The end of a turn that changed files. */
  stop?: boolean;
  /** With `run`: the command has no further words but flags. */
  exact?: boolean;
  /** With `edit`: literal text that the edit brings in. */
  adds?: OneOrMore;
  /** Only on these branches. Globs are allowed. */
  branch?: OneOrMore;
  /** Not if this command has passed on the files as they are now. With several, all must have. */
  unless_passed?: OneOrMore;
  /** `deny` is the default. `ask` leaves the call to the person, and `warn` tells the agent and lets it pass. */
  mode?: 'deny' | 'ask' | 'warn';
  /**
   * What the agent is told, best with what to do instead.
   * @maxLength 500
   */
  say?: string;
}

export interface RulesFile {
  /** @maxItems 500 */
  rules?: RuleEntry[];
}
