/** How much of a huge output is read. Errors come first and the summary last, so the middle is skipped. */
const HEAD_CHARS = 16_384;
const TAIL_CHARS = 49_152;
const HEAD_LINES = 300;
const TAIL_LINES = 700;
const LINE_CHARS = 400;

const ESCAPES =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: terminal escapes are what it removes
  /\x1b(?:\[[0-?]{0,32}[ -/]{0,2}[@-~]|\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)|\([A-Z0-9])|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]/g;

function bounded(output: string): string {
  if (output.length <= HEAD_CHARS + TAIL_CHARS) return output;
  // Half a line can say the opposite of the whole: "1 failed, 9 passed" would become "9 passed".
  const head = output.slice(0, HEAD_CHARS);
  const tail = output.slice(-TAIL_CHARS);
  const firstBreak = tail.indexOf('\n');
  return head.slice(0, head.lastIndexOf('\n') + 1) + (firstBreak < 0 ? '' : tail.slice(firstBreak + 1));
}

/** Shortens a line between words, since half a secret would escape masking. */
function shortened(line: string): string {
  return line.length <= LINE_CHARS ? line : line.slice(0, Math.max(0, line.lastIndexOf(' ', LINE_CHARS)));
}

/** The output as bounded plain lines, without escapes or trailing space. A carriage return also ends a line. */
export function plainLines(output: string): string[] {
  const lines = bounded(output)
    .replace(ESCAPES, '')
    .split(/\r\n|[\r\n]/);
  lines.splice(HEAD_LINES, Math.max(0, lines.length - HEAD_LINES - TAIL_LINES));
  return lines.map((line) => shortened(line).trimEnd());
}

/** How many lines were printed, or Infinity for an output so long that the host or `plainLines` may have dropped some. */
export function printedLines(output: string): number {
  return output.length > HEAD_CHARS ? Number.POSITIVE_INFINITY : output.split('\n').length;
}

/** Drops the label that a task runner puts before a task's lines: `[lint] `, `web:test: `, `apps/web test: `. */
export function withoutTaskLabel(line: string): string {
  return line.replace(/^(?:\[[\w:@/.-]+\] |[\w@/.-]+[: ](?:test|lint|build|check|type)[\w:-]*: )/, '');
}
