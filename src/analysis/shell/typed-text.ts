/** The text that a line sends to files, as far as the line shows it. It is for rules, and is never stored. */
import { MAX_CHAIN, MAX_PARSED_CHARS } from './limits.js';
import type { Arg, FileSink, Run } from './model.js';

/** Stands for text that is unknown, so that the text around it does not run together. */
export const GAP = '\0';
const EXPANSION = /\\([$`\\])|\$\((?:[^()]|\([^()]*\))*\)|\$\{[^{}]*\}|`[^`]*`|\$[({].*|\$[\w@*#?!$]\w*/gs;

const withoutExpansions = (text: string): string => text.replace(EXPANSION, (_, escaped?: string) => escaped ?? GAP);

/** An argument, with a gap for each expansion whose value is unknown. */
export function knownText(arg: Arg): string {
  return arg.known ?? (arg.literal === arg.value ? arg.value : withoutExpansions(arg.value));
}

function unescaped(text: string): string {
  return text.replace(/\\([nt\\"])/g, (_, letter: string) => ({ n: '\n', t: '\t' })[letter] ?? letter);
}

function printfText([format = '', ...values]: string[]): string {
  let text = '';
  for (let used = 0, before = -1; used > before && text.length < MAX_PARSED_CHARS; ) {
    before = used;
    text += unescaped(format).replace(/%%|%[-\d.]*[a-z]/g, (field) => {
      if (field === '%%') return '%';
      const value = values[used++] ?? '';
      return field === '%b' ? unescaped(value) : field === '%s' ? value : GAP;
    });
    if (used >= values.length) break;
  }
  return text;
}

const copiesInput = ({ program, args }: Run): boolean =>
  program === 'tee' || program === 'sponge' || (program === 'cat' && (args.length === 0 || args.includes('-')));

function printedBy(run: Run): string | undefined {
  const { program, call, effect, input } = run;
  if (copiesInput(run)) return input && (input.exact ? input.text : withoutExpansions(input.text));
  if (program !== 'echo' && program !== 'printf') return undefined;
  const words = (effect.prints ?? []).map(knownText);
  if (call.cmdlet) return `${words.join('\n')}\n`;
  if (program === 'printf') return words[0] === '-v' ? undefined : printfText(words.slice(words[0] === '--' ? 1 : 0));
  const flags = call.args.slice(0, call.args.length - words.length).map(({ value }) => value);
  return `${flags.join('').includes('e') ? unescaped(words.join(' ')) : words.join(' ')}\n`;
}

/** The files that get a program's output unchanged. */
function filesBehind(run: Run): FileSink[] {
  const files: FileSink[] = [];
  let stage: Run | undefined = run;
  for (let count = 0; stage && count < MAX_CHAIN; count++) {
    const { sink, saves }: Run = stage;
    files.push(...saves.slice(0, MAX_CHAIN), ...(sink.kind === 'file' ? [sink] : []));
    stage = sink.kind === 'pipe' && sink.reader && copiesInput(sink.reader) ? sink.reader : undefined;
  }
  return files;
}

/** Adds what `echo`, `printf` or a heredoc prints to the writes that it ends up in. */
export function noteTypedText(run: Run): void {
  const writes = filesBehind(run).flatMap(({ write }) => write ?? []);
  const text = writes.length > 0 ? printedBy(run) : undefined;
  for (const write of text ? writes : []) {
    const to = `${write.text?.replacements?.[0]?.to ?? ''}${text}`.slice(0, MAX_PARSED_CHARS);
    write.text = { ...(write.mode === 'replace' && { content: '' }), replacements: [{ from: '', to }] };
  }
}
