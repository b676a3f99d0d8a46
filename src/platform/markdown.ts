import { oneLine } from './text.js';

/** A code span that its content cannot break out of. Importers of `@path` skip code spans. */
export function code(text: string): string {
  // A model reads tag characters, which a person cannot see.
  const content =
    oneLine(text)
      .replace(/[\u{e0000}-\u{e007f}]/gu, '\ufffd')
      .trim() || ' ';
  const fence = '`'.repeat(Math.max(0, ...(content.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  const padding = fence.length > 1 ? ' ' : '';
  // With a zero-width space after it, not even a reader that ignores Markdown sees a tag or an import.
  // A package's `@scope/name` is left as it is, so that a command can be copied.
  const inert = content.replace(/<(?=[a-z!/?])|(?<=^|\s)@(?![\w-]+\/[\w*-]+(\s|$))(?=\S)/gi, '$&\u200b');
  return `${fence}${padding}${inert}${padding}${fence}`;
}

/** One line of prose that cannot start a heading, a link, HTML or an `@path` import. Code spans stay code spans. */
export function prose(text: string): string {
  return oneLine(text)
    .trim()
    .split(/`([^`]+)`/)
    .map((part, index) =>
      index % 2 === 1
        ? code(part)
        : part
            .replace(/[\\`*[\]|~]|^[#+=>-]|(?<=^\d+)[.)](?= |$)/g, '\\$&')
            .replace(/&(?=#?\w+;)|[<@]/g, (mark) => `&#${mark.charCodeAt(0)};`),
    )
    .join('');
}

/** Fenced code, a code span, or a word. */
const PIECE = /^ *(`{3,}|~{3,})[^`\n]*\n[\s\S]*?^ *\1|(?<![\\`])(`+)[^`\n]+\2(?!`)|[^\s`]+/gm;
/** As in `git@host:path` or `react@18`. An import cannot start in the middle of a word. */
const ADDRESS = /^[^@]*[a-z\d]@[a-z\d][^@]*$/i;
const OUTWARD = /@(?=[~/\\]|[a-z]:|[^\s@\u200b]*\.\.[/\\])/gi;

/** How many of its `@path`s lead out of the file's folder. */
export function outwardImports(markdown: string): number {
  return markdown.match(OUTWARD)?.length ?? 0;
}

/**
 * Markdown in which no `@path` imports a file, as it would in a `CLAUDE.md`. Importers skip code, so that stays fit to
 * copy. But parsers differ on what is code, so there too a path out of the folder gets a zero-width space.
 */
export function withoutImports(markdown: string): string {
  if (!markdown.includes('@')) return markdown;
  return markdown.replace(PIECE, (piece, fence?: string, span?: string) => {
    if (fence || span) return piece.replace(OUTWARD, '@\u200b');
    return ADDRESS.test(piece) ? piece : piece.replace(/\\?@(?=.)/g, '&#64;');
  });
}
