import { oneLine } from './text.js';

/** A code span that its content cannot break out of. Importers of `@path` skip code spans. */
export function code(text: string): string {
  const content = oneLine(text).trim() || ' ';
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
