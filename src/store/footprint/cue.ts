/** What a signal means for where its events go. */
export type Cue =
  /** A prompt, or a call that changes files. */
  | 'work'
  /** Before a command that stages the ledger. */
  | 'stage'
  /** Before a line that switches branch, and then stages the ledger. */
  | 'leave'
  /** Before any other call. */
  | 'call'
  /** After a command that commits, pushes or opens a pull request. */
  | 'shipped'
  /** After any other command. */
  | 'ran'
  /** A turn ends, or a session starts or ends. */
  | 'pause';
