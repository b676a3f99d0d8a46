/** Syntax levels that are followed, `sh -c`, `eval` and function calls included. */
export const MAX_DEPTH = 96;
/** Nodes and arguments visited in one line, loops unrolled. */
export const MAX_STEPS = 5000;
/** Characters of words, scripts and heredocs looked at in one line, loops unrolled. */
export const MAX_VISITED_CHARS = 1_000_000;
/** A `for` loop over more words is visited once, with its variable unknown. */
export const MAX_LOOP_WORDS = 32;
/** A word whose braces give more words than this is unknown. */
export const MAX_BRACE_WORDS = 64;
/** Further variables are unknown. */
export const MAX_VARIABLES = 64;
/** A longer value is unknown. This is PATH_MAX on Linux. */
export const MAX_VALUE_CHARS = 4096;
/** Wrappers peeled off one command, and stages followed down one pipeline. */
export const MAX_CHAIN = 32;
/** A longer inline script or message is left out of the text. */
export const MAX_INLINE_CHARS = 60;
/** What is kept at most of a line that could not be analysed. */
export const MAX_FALLBACK_CHARS = 200;
/** What the parser is given in one go. */
export const MAX_PARSED_CHARS = 32_768;
/** Characters that the parser may have to read again in one go: for each `$(` and the like, all that follow it. */
export const MAX_RESCANNED_CHARS = 400_000;
/** Tokens of one PowerShell script, blanks included. A here-string without variables is one. */
export const MAX_TOKENS = 20_000;
/** Times that a longer line has its heredoc bodies cut short and is parsed again. */
export const MAX_PARSE_ROUNDS = 6;
/** What is kept of such a body. */
export const KEPT_HEREDOC_CHARS = 1024;
/** Commands that another is known to depend on. The nearest are kept. */
export const MAX_REQUIRED = 32;
