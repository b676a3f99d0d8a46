import type { Span } from './spans.js';
import { closingBracket, closingQuote, isQuote, secretIn } from './values.js';

export interface Word extends Span {
  /** As typed, quotes included. */
  raw: string;
}

/** Commands joined by `|`, each a list of words. */
export type Pipeline = Word[][];

const MAX_DEPTH = 4;

/**
 * Splits text into pipelines, and then what its quotes and substitutions hold, as in `ssh host "mysql -px"`.
 * This is no parser: it must also give an answer for prose, broken quoting and cut text.
 */
export function pipelinesOf(text: string, offset = 0, depth = 0): Pipeline[] {
  const pipelines: Pipeline[] = [];
  let words: Word[] = [];
  let pipeline: Pipeline = [words];
  let at = 0;
  const enter = (open: number, close: number): number => {
    const inner = text.slice(open + 1, close);
    if (depth < MAX_DEPTH && inner.includes(' ')) pipelines.push(...pipelinesOf(inner, offset + open + 1, depth + 1));
    return close + 1;
  };

  while (at < text.length) {
    const char = text[at] as string;
    if (char === '|' && text[at + 1] !== '|' && text[at - 1] !== '|') {
      words = [];
      pipeline.push(words);
      at++;
    } else if (text.startsWith('\\\n', at)) at += 2;
    else if (endsCommand(text, at)) {
      if (words.length > 0) {
        pipelines.push(pipeline);
        words = [];
        pipeline = [words];
      }
      at++;
    } else if (char <= ' ' || char === '(') at++;
    else {
      const start = at;
      while (at < text.length && (text[at] as string) > ' ' && !endsCommand(text, at)) {
        if (at === start && text.startsWith('\\"', at)) at = (text.indexOf('\\"', at + 2) + 1 || text.length) + 1;
        else if (text[at] === '\\') at += 2;
        else if (isQuote(text[at])) at = enter(at, closingQuote(text, at));
        else if (text[at] === '(') at = enter(at, closingBracket(text, at));
        else at++;
      }
      const raw = text.slice(start, at);
      words.push({ raw, start: offset + start, end: offset + start + raw.length });
    }
  }
  pipelines.push(pipeline);
  return pipelines;
}

function endsCommand(text: string, at: number): boolean {
  return '\n;|`)'.includes(text[at] as string) || (text[at] === '&' && text[at - 1] !== '>');
}

/** What `echo`, `printf` or a here-string feeds into a pipeline. */
export function inputSecrets(text: string, pipeline: Pipeline): Span[] {
  return pipeline.flatMap((words, stage) => {
    const echo = stage < pipeline.length - 1 || words.at(-1)?.end === text.length ? words.findIndex(isEcho) : -1;
    return words.flatMap(({ raw, start, end }, i) => {
      if (raw.startsWith('<<<')) return secretIn(text, start + 3, end);
      const isEchoed = echo >= 0 && i > echo && !/^(?:-[neE]+|["']?%s(?:\\n)?["']?|…)$/.test(raw);
      return isEchoed || words[i - 1]?.raw === '<<<' ? secretIn(text, start, end) : [];
    });
  });
}

function isEcho({ raw }: Word): boolean {
  return raw === 'echo' || raw === 'printf';
}
