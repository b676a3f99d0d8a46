/** Finds the standing instructions in a prompt: what the person wants done in later tasks too. English only. */
import { type Cues, EXPLICIT, IMPLIED, ONE_TIME, QUESTION, REPEATED, REQUEST } from './cues.js';
import { Phrases } from './phrase.js';
import { showsSign } from './signs.js';
import { type Sentence, sentencesOf } from './typed.js';
import { VOCABULARY } from './vocabulary.js';
import { NOTES_FILE, plainWords } from './wording.js';

const PHRASES = new Phrases(VOCABULARY);

/** Words that say to keep an instruction, or point at one, and are no part of it. */
const POINTING = new Set(
  `${NOTES_FILE} ${VOCABULARY.LESSON} , a about add again also always an and anymore append as be belongs btw can
  capture could do document doing dont down ever file for forget forward future go goes going happen have
  henceforth how i in include into it ive jot just keep later lessons lets like make many memory maybe mention
  mind moving must my need never next notes now of ok on our please put record reference remember repo rules save
  say self should so stop store tell telling thanks that the these this those time times to told too update way we
  will with would write you your`.split(/\s+/),
);
/** Where a request to keep what came before begins, and where one to keep what follows ends. */
const KEEP_THAT = /\b(?:put|add|save|write|note|record|document|capture|store|remember|update|make a note)\b/gi;
const KEEP_THIS = /^(.{0,80}?(?:\.md\b`?|memory|remember(?: this)?))(?:[,:]| -| (?:to \w+ |saying )?that) (.+)/i;
const ASKS_TO_KEEP = new RegExp(
  `^remember|(?:this|that|it|note|rule) .*(?:${NOTES_FILE}|memory|notes|rules)|^update .*${NOTES_FILE} (?:with|so)|^update (?:the )?${NOTES_FILE}$`,
);
const MAX_POINTER_CHARS = 200;
const LEAD_IN = /^(?:(?:and|but|oh),? )+/i;
const LEAD_OUT = /(?:[ ,;:–—-]|\b(?:and|so|also|please|can you|could you)\b){1,12}$/i;

const says = (phrases: readonly string[], words: readonly string[]): boolean =>
  phrases.some((phrase) => PHRASES.occurs(phrase, words));

function hasCue(cues: Cues, words: readonly string[]): boolean {
  const present = new Set(words);
  return Object.entries(cues).some(
    ([keys, phrases]) => keys.split(' ').some((key) => present.has(key)) && says(phrases, words),
  );
}

/** The words of the clauses that ask nothing. "Can you" and "can we" begin a request, and no question. */
function withoutQuestions(words: readonly string[], hasQuestionMark: boolean): string[] {
  const clauses = words.join(' ').split(' , ');
  if (hasQuestionMark && !says(REQUEST, words)) clauses.pop();
  return clauses
    .filter((clause) => !says(QUESTION, clause.split(' ')))
    .join(' , ')
    .split(' ');
}

function isInstruction({ text, mayBePasted }: Sentence): boolean {
  const words = plainWords(text).split(' ');
  const states = (cues: Cues): boolean =>
    hasCue(cues, words) && hasCue(cues, withoutQuestions(words, text.endsWith('?')));
  if (states(EXPLICIT)) return true;
  return !mayBePasted && (hasCue(REPEATED, words) || states(IMPLIED)) && !says(ONE_TIME, words);
}

const onlyPoints = (text: string): boolean =>
  plainWords(text)
    .split(' ')
    .every((word) => word === '' || POINTING.has(word));

/** Without the words that only ask for the rest to be kept, such as "put that in AGENTS.md so you know". */
function withoutPointer(text: string): string {
  const [, before, after] = KEEP_THIS.exec(text) ?? [];
  if (before && after && onlyPoints(before) && !/^(?:so|for) /i.test(after)) return after.replace(/\?$/, '');
  const pointer = [...text.matchAll(KEEP_THAT)].find(({ index }) => {
    const [request = ''] = text.slice(index, index + MAX_POINTER_CHARS).split(/ so /i);
    return ASKS_TO_KEEP.test(plainWords(request)) && onlyPoints(request);
  });
  return pointer ? text.slice(0, pointer.index).replace(LEAD_OUT, '') : text;
}

/** What "put that in AGENTS.md" refers to: the sentence before it, or after it if it leads or ends in a colon. */
function referent(sentences: readonly Sentence[], at: number): string | undefined {
  const looksAhead = at === 0 || sentences[at]?.text.endsWith(':');
  const text = sentences[looksAhead ? at + 1 : at - 1]?.text;
  return text && !onlyPoints(text) && !text.endsWith('?') && text.split(' ').length > 2 ? text : undefined;
}

function mayBeInstruction({ text, mayBePasted }: Sentence): boolean {
  const words = plainWords(text);
  if (mayBePasted || !showsSign(words) || says(ONE_TIME, words.split(' '))) return false;
  // "Should that go in AGENTS.md?" asks for it to go there.
  return words.includes(NOTES_FILE) || showsSign(withoutQuestions(words.split(' '), text.endsWith('?')).join(' '));
}

/** Errs towards yes, since a model decides. */
export function mayHoldInstruction(prompt: string): boolean {
  return sentencesOf(prompt).some((sentence) => isInstruction(sentence) || mayBeInstruction(sentence));
}

/** The instructions in the person's own words, unmasked. One that only points at an earlier message gives nothing. */
export function instructionsIn(prompt: string): string[] {
  const sentences = sentencesOf(prompt);
  const found = sentences.flatMap((sentence, at) => {
    if (!isInstruction(sentence)) return [];
    const own = withoutPointer(sentence.text);
    if (!onlyPoints(own)) return own;
    const meant = referent(sentences, at);
    // "You pushed to main" is no lesson without its "never do that again".
    return (meant && /\b(?:dont|never|stop) (?:ever )?do/.test(plainWords(own)) ? `${meant} ${own}` : meant) ?? [];
  });
  return [...new Set(found.map((text) => text.replace(LEAD_IN, '')))];
}
