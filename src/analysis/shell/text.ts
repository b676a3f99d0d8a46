import { MAX_FALLBACK_CHARS } from './limits.js';
import type { Span } from './model.js';
import { AGENT_PROGRAMS } from './programs/agents.js';
import type { Syntax } from './types.js';

/** Replaces each span by `…`. Spans that overlap, or have only blanks between them, become one. */
export function elide(line: string, spans: Iterable<Span>): string {
  let text = '';
  let from = 0;
  for (const { pos, end } of [...spans].sort((a, b) => a.pos - b.pos)) {
    if (end <= pos) continue;
    const gap = line.slice(from, pos);
    if (from === 0 || /[^ \t]/.test(gap)) text += `${gap}…`;
    from = Math.max(from, end);
  }
  return text + line.slice(from);
}

/** For a line whose structure is unknown: its start, up to the first place where content could begin. */
export function conservativeText(line: string, syntax?: Syntax): string {
  // Any argument of a cmdlet may be a file's text.
  if (syntax) return `${/^\s*[\w./\\-]{0,60}/.exec(line.slice(0, MAX_FALLBACK_CHARS))?.[0].trim()} …`.trimStart();
  const head = line.slice(0, MAX_FALLBACK_CHARS).trimStart();
  const talkers = `echo printf eval ${AGENT_PROGRAMS}`.replaceAll(' ', '|');
  const stop = new RegExp(`['"\`\\\\\\n(#]|(?<=<<|=|\\b(?:${talkers})\\s|\\s-[a-z]?[cemp]\\s)`).exec(head);
  if (!stop && line.length <= MAX_FALLBACK_CHARS) return line;
  return `${head.slice(0, stop?.index)}…`;
}
