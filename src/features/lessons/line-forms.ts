/** The forms of generated lines. They identify an outdated line that a tool has changed too much for its fingerprint. */

const SPAN = '(?:`[^`]+`(?!`)|``+[^`].*?``+)';
const SPANS = `${SPAN}(?:, ${SPAN})*(?: and \\d+ more)?`;
const DAY = '\\d{4}-\\d\\d-\\d\\d';
const FAILING = `has failed since ${DAY} \\d\\d:\\d\\d UTC(?:, [\\d,]+ failing)?(?:: ${SPANS})?(?:\\. Files have been edited since its last run)?`;
/** Earlier releases wrote these under "Checks". */
const OUTCOME = `(?:passed|failed|gave no clear outcome \\(unknown\\)) on ${DAY}(?: \\([\\d,]+ tests?\\))?(?:\\. Flaky: it flipped (?:once|\\d+ times) with no edit between)?`;
export const STATUS_LINE = new RegExp(`^${SPAN} (?:${FAILING}|${OUTCOME}|on ${DAY}:(?: ${SPANS})?)`);

/** A person might type one of these too, so they count only in a file that has lost its fingerprints. */
export const LEARNED_LINE = new RegExp(
  `^(?:${[
    `(?:Tests|Lint|Types|Build)(?: in ${SPAN})?: ${SPAN}(?:(?: \\(flaky[^)]*\\))?, ${SPAN})*(?: \\(flaky[^)]*\\))?`,
    `${SPAN} (?:fails (?:here|at the root)(?: \\([a-z ]+\\))?|keeps failing here and has never passed); use ${SPAN}\\.`,
    `The shell rejects (?:a glob that matches nothing(?:, as it did ${SPAN})?: (?:quote any|look for)[^.]+|${SPAN} and drops [^.]+ ${SPAN})\\.`,
    `After editing ${SPAN}, run ${SPAN}: \\d+ of \\d+ edits broke it\\.`,
    `${SPAN} does not own ${SPANS}\\. Select the intent [^.]+\\.`,
    `${SPAN} keeps changing under agents\\. Read it [^.]+\\.`,
    '(?:Always delegate longer|Never offer to delegate) \\w+[^.]+(?:no need to ask|main context)\\.',
  ].join('|')})`,
);

/** How earlier releases ended a guardrail. Captures the id and the event. */
export const GUARDRAIL_END = / \(([a-z]+-\w+), \d+x, event (\w{20,30})\)(?!.*x, event )/;

/** What earlier releases wrote, and this one words otherwise. */
export const EARLIER_TEXTS = [
  'Checks',
  "The shell rejects a glob that matches nothing: quote patterns that are meant for a program, as in `--include='*.ext'`.",
  "The shell rejects `echo ===` and drops the rest of the line: quote it, as in `echo '==='`.",
];
