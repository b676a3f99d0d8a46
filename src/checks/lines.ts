/** Tools print what went wrong first and their summary last, so the middle of a huge output is skipped. */
export const HEAD_CHARS = 16_384;
export const TAIL_CHARS = 49_152;
const LINE_CHARS = 400;

// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal escapes are what it removes
const ESCAPES =
  /\x1b(?:\[[0-?]{0,32}[ -/]{0,2}[@-~]|\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)|\([A-Z0-9])|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]/g;

function bounded(output: string): string {
  if (output.length <= HEAD_CHARS + TAIL_CHARS) return output;
  // Half a line can say the opposite of the whole: "1 failed, 9 passed" would become "9 passed".
  const head = output.slice(0, HEAD_CHARS);
  const tail = output.slice(-TAIL_CHARS);
  const firstBreak = tail.indexOf('\n');
  return head.slice(0, head.lastIndexOf('\n') + 1) + (firstBreak < 0 ? '' : tail.slice(firstBreak + 1));
}

/** The output as bounded plain lines, without escapes or trailing space. A carriage return also ends a line. */
export function plainLines(output: string): string[] {
  return bounded(output)
    .replace(ESCAPES, '')
    .split(/\r\n|[\r\n]/)
    .map((line) => line.slice(0, LINE_CHARS).trimEnd());
}

/** Drops the label that a task runner puts before a task's lines: `[lint] `, `web:test: `, `apps/web test: `. */
export function withoutTaskLabel(line: string): string {
  return line.replace(/^(?:\[[\w:@/.-]+\] |[\w@/.-]+[: ][a-z][\w:-]*: )/, '');
}
