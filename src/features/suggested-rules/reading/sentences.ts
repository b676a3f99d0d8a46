/** Sentences whose code is out of the way, so that nothing in a command is taken for punctuation or English. */

export interface Sentence {
  /** Without emphasis, links or emoji. Each code span is its number in `spans`, between backticks. */
  text: string;
  /** How many lines of the passage come before it. */
  offset: number;
}

export interface Prose {
  sentences: Sentence[];
  spans: string[];
}

export const SPAN = /`(\d+)`/g;

const CODE = /(`{1,3})([^`]+)\1|(?<=^|[\s(])["“]([^"“”`\n]+)["”]|`/g;
/** Programs that people name without backticks, and the words that may follow them. */
const BARE_COMMAND =
  /(?<![\w./`-])(?:(?:npm|npx|pnpm|yarn|bun|pip3?|poetry|conda|uv|sudo)(?: (?:install|add|publish|test|ci|run [a-z][\w:-]*))?|rm(?= -)|git (?:add|commit|push|pull|stash|rebase|merge|reset|clean|checkout|restore))(?: --?[a-z][\w-]*)*(?![\w/`-]|\.\w)/gi;
const BARE_PATH =
  /(?<=^|[\s(])(?:\.env[\w.]*\b|(?:[\w.-]+\/)+(?:[\w-]+\.[a-z]+)?|[\w-]+\.(?:lock|json|ya?ml|toml|md))(?=$|[\s,;)]|\.(?:\s|$))/g;
const BOUNDARY = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)(?=\s)|(?=\n(?:[A-Z]{2}|Never|Do not|Don't|Always|Use)\b)/;

export function proseOf(markdown: string): Prose {
  const spans: string[] = [];
  const set = (code: string): string =>
    `\`${spans.push(code.replace(/\s+/g, ' ').trim()) - 1}\`${code.replace(/[^\n]/g, '')}`;
  const plain = markdown
    .replace(CODE, (_, __, code?: string, quoted?: string) => set(code ?? quoted ?? ''))
    .replace(/~~[^~]*~~/g, '(struck out)')
    .replace(/\[([^[\]]*)\]\([^()]*\)/g, '$1')
    .replace(/(?<![/.*])\*{1,3}(?![/*]|\.\w)|(?<=\.)\*{2}|\b_+|_+\b|\p{Extended_Pictographic}|\ufe0f/gu, '')
    .replaceAll('’', "'")
    .replace(BARE_COMMAND, (command) => set(command.replace(/^\w+/, (program) => program.toLowerCase())))
    .replace(BARE_PATH, set);
  let line = 0;
  const sentences = plain.split(BOUNDARY).map((part): Sentence => {
    const offset = line + (/^\s*/.exec(part)?.[0] ?? '').split('\n').length - 1;
    line += part.split('\n').length - 1;
    return { text: part.replace(/\s+/g, ' ').trim(), offset };
  });
  return { sentences: sentences.filter(({ text }) => text), spans };
}

export function spansIn(text: string, { spans }: Prose): string[] {
  return [...text.matchAll(SPAN)].map(([, at]) => spans[Number(at)] ?? '');
}

/** The text with its code put back. */
export function spelled(text: string, { spans }: Prose): string {
  return text.replace(SPAN, (_, at: string) => `\`${spans[Number(at)]}\``);
}
