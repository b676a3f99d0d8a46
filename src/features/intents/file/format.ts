/** The usual shape of `active_intents.yaml`. Other shapes are read into this one before they are validated. */

export interface IntentEntry {
  /**
   * @minLength 1
   * @maxLength 100
   */
  id: string;
  /** @maxLength 2000 */
  name?: string;
  /** pending, in_progress, blocked, done or abandoned. Only the first two can be selected. */
  status?: string;
  /**
   * Files, folders and globs that the intent may change; a leading `!` takes some away. None means the whole repository.
   * @maxItems 500
   */
  owned_scope?: string[];
  /** @maxItems 100 */
  constraints?: string[];
  /** @maxItems 100 */
  acceptance_criteria?: string[];
}

export interface IntentsFile {
  /** Selected for sessions that have not chosen. */
  active_intent_id?: string;
  /** @maxItems 1000 */
  active_intents?: IntentEntry[];
}
