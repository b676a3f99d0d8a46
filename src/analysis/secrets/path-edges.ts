const BEFORE_PATH = '"\'`=:;,|&<>([{@#';
export const AFTER_PATH = '"\'`:;,|&<>()[]{}#';

export function startsPath(text: string, at: number): boolean {
  const before = text[at - 1];
  if (before === undefined || before <= ' ' || BEFORE_PATH.includes(before)) return true;
  // After `file://`, a written-out line break, `${X:-`, or an attached flag such as `-I`.
  return (
    text.endsWith('://', at) ||
    text.endsWith(':///', at) ||
    text.endsWith('\\n', at) ||
    text.endsWith(':-', at) ||
    text.endsWith(' -', at - 1) ||
    (before === '^' && text[at - 2] !== '[')
  );
}

export function endsPath(text: string, at: number): boolean {
  const char = text[at];
  return char === undefined || char <= ' ' || AFTER_PATH.includes(char);
}
