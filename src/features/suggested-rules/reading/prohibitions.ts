/** Finds the clauses of a passage that forbid something, and keeps those that nothing around them qualifies. */
import { type Ban, bansIn, UNLESS_ASKED } from './clause.js';
import type { Passage } from './passages.js';
import { type Prose, proseOf, SPAN, spansIn, spelled } from './sentences.js';

export interface Prohibition {
  ban: Ban;
  /** What it names: commands, paths or branches. */
  names: string[];
  /** The other code of its sentence and of those beside it, where the thing to do instead is found. */
  nearby: string[];
  line: number;
  /** Its sentence, and the next if that says what to do instead. */
  text: string;
}

const MAX_PASSAGE_CHARS = 4000;
const MAX_SENTENCE_CHARS = 600;

const CLAUSE_END =
  / ?[;:()—] ?| (?:–|--?|→|->) |,? (?:because|since|as (?=it|they|this))|,? (?:and|so) (?=never |do not |don't )(?!never `)|, (?=(?:never|do not|don't) [a-z]|(?:always |just |instead,? )?(?:use|run|prefer) |it |it's |they |which )/i;
/** Opens a sentence or a heading that holds only at some times or places. */
const SETS_A_SCENE =
  /^\W*(if|when|whenever|while|during|before|after|once|until|unless|for|in|on|inside|within|under|from|with|as|otherwise|then|only|sometimes|occasionally|without|outside)\b/i;
const NAMES_A_SCENE =
  /\b(if|when|while|during|examples?|samples?|templates?|mode|phase|step|ci|prod|production|staging|windows|macos|linux|sandbox|worktrees?|sub-?agents?|reviewers?|releas(es?|ing)|legacy|outdated|deprecated|old|myths?|struck)\b/i;
const HAS_A_CONDITION = /\b(if|when|while|during|examples?)\b/i;
const MAKES_AN_EXCEPTION =
  /\b(except|exceptions?|unless|other than|apart from|only (if|when|for|in|on|after|as)|only$|(is|are|'s) (fine|ok|okay|allowed|acceptable|permitted)|no longer|but|however|you (can|may))\b/i;
const LISTS_AN_EXCEPTION = /^\W*(except|exceptions?|unless|only|when|if|while|in|on)\b/i;
/** A label before a colon may name an occasion ("Docs changes:"), so only these pass. */
const PLAIN_LABEL =
  /\b(important|critical|note|warning|caution|remember|rules?|mandatory|required|never|no|not|don't|always|use|git|commits?|branch(es|ing)?|security|secrets?|safety|packages?|dependenc(y|ies)|generated|stage|lint(ing)?|format(ting)?|tooling|runtime|env|environment)\b|`/i;
const SKIPPING_HOOKS = /\b(?:skip|bypass) (?:the )?(?:git |pre-commit )?hooks (?:with |using |via |\()(`\d+`)\)?/i;
const ADVICE =
  /^(instead|always|(only |just )?(use|run|edit|prefer|regenerate|change|update|create|open))\b|\binstead\b/i;

/** "Never:", "## Don't" or "Do not commit:", whose list completes the sentence. */
const OPENS_A_LIST =
  /^(?:(?:you |agents? )?(?:(?:must|should) )?(?:never|do not|don't|don'ts|must not|what not to do|things to never do)(?: do)?(?<verb> (?:run|use|edit|modify|touch|commit|read))?(?: (?:these|this|the following)(?: files| commands)?)?|(?<banned>(?:forbidden|banned|prohibited) (?:git )?(?:commands|operations)))[:.]?$/i;

/** A lead-in of several sentences introduces its list with the last. */
const lastSentenceOf = (lead: string): string => proseOf(lead.slice(-MAX_SENTENCE_CHARS)).sentences.at(-1)?.text ?? '';

/** An item of a list, with the words that its lead-in puts before it. */
function completed(item: string, lead: string = ''): string {
  const groups = OPENS_A_LIST.exec(lastSentenceOf(lead))?.groups;
  if (!groups || /^(never|do not|don't)\b/i.test(item)) return item;
  const verb = groups.banned ? ' run' : (groups.verb?.toLowerCase() ?? '');
  return `Never${verb} ${item.charAt(0).toLowerCase()}${item.slice(1)}`;
}

const setsAScene = (text: string): boolean => SETS_A_SCENE.test(text) || NAMES_A_SCENE.test(text);
const isConditional = (lead: string): boolean => setsAScene(lastSentenceOf(lead));

/** Cuts a sentence up, after rejoining what punctuation only seems to part, as in "Never run: `a`" or "`a` (not `b`)". */
function clausesOf(sentence: string, prose: Prose): string[] {
  return sentence
    .replace(/[.!]+$/, '')
    .replace(/^(unless [^,]+), ([^;]+)/i, '$2 $1')
    .replace(SKIPPING_HOOKS, (all, span) => (spansIn(span, prose)[0]?.includes('--no-verify') ? `use ${span}` : all))
    .replace(/\b(never|not|don't|run|use|edit|modify|commit|forbidden|forbidden commands): (?=\S)/gi, '$1 ')
    .replace(/ ?(?:\(|[—–;] ?|- )((?:not|never) `[^()]*)\)?/i, ', $1')
    .replace(/(?<=[a-z]s) \((?:e\.g\.,? |like )?((?:`\d+`(?:,? or |,? and |, )?)+)(?:etc\.)?\)/i, ', $1')
    .replace(/(?<=(?:edit|modify|commit) [a-z -]*(?:files|folders|directories)): (?=`)/i, ', ')
    .split(CLAUSE_END)
    .map((clause) => clause.trim().replace(/,$/, ''))
    .filter(Boolean);
}

/** Whether what comes before a clause, in its passage, narrows it. */
function isNarrowedBefore(sentences: readonly string[], clauses: readonly string[], sentence: string): boolean {
  const label = /^([^:]{1,60}):/.exec(sentence)?.[1];
  return (
    sentences.some((text) => SETS_A_SCENE.test(text) || HAS_A_CONDITION.test(text)) ||
    clauses.some(setsAScene) ||
    (clauses.length > 0 && label !== undefined && label === clauses[0] && !PLAIN_LABEL.test(label))
  );
}

function isNarrowedAfter(clauses: readonly string[], next: string): boolean {
  return (
    clauses.some((text) => SETS_A_SCENE.test(text)) || [...clauses, next].some((text) => MAKES_AN_EXCEPTION.test(text))
  );
}

/** In "`src/gen/` is generated; do not edit", the span that opens the passage, if no other has come since. */
function topicOf(before: string): string | undefined {
  return /^(?:(?:the|all|files|everything|in|under) )*(`\d+`)(?:[^`]*\b(?:(?:auto-?)?generated|vendored|build output|ignored|gitignored)\b[^`]*)?$/i.exec(
    before.trim(),
  )?.[1];
}

function namesOf(ban: Ban, prose: Prose): string[] {
  if (ban.verb !== 'git') return spansIn(ban.objects, prose);
  return [...spansIn(ban.branches, prose), ...(ban.branches.toLowerCase().match(/main|master|develop|trunk/g) ?? [])];
}

/** What one sentence forbids. `earlier` are those before it in its passage. */
function forbiddenBy(
  sentence: string,
  earlier: readonly string[],
  next: string,
  prose: Prose,
): Omit<Prohibition, 'line'>[] {
  if (sentence.length > MAX_SENTENCE_CHARS || sentence.endsWith('?')) return [];
  const clauses = clausesOf(sentence, prose);
  return clauses.flatMap((clause, at) => {
    const [before, after] = [clauses.slice(0, at), clauses.slice(at + 1)];
    // "(unless asked)" belongs to the clause before it.
    const asked = UNLESS_ASKED.exec(after[0] ?? '')?.index === 0 ? ` ${after.shift()}` : '';
    const topic = topicOf([...earlier, ...before].join(' '));
    const bans = bansIn(clause + asked, topic);
    if (bans.length === 0 || isNarrowedBefore(earlier, before, sentence) || isNarrowedAfter(after, next)) return [];
    return bans.map((ban) => {
      const named = ban.verb === 'git' ? ban.branches : ban.objects;
      const around = [earlier.at(-1), sentence, next]
        .join(' ')
        .replace(SPAN, (span) => (named.includes(span) ? '' : span));
      const told = [...(named === topic ? earlier : []), sentence, ...(ADVICE.test(next) ? [next] : [])];
      return { ban, names: namesOf(ban, prose), nearby: spansIn(around, prose), text: spelled(told.join(' '), prose) };
    });
  });
}

export function prohibitionsIn({ text, line, under, lead, over }: Passage): Prohibition[] {
  if (text.length > MAX_PASSAGE_CHARS) return [];
  const prose = proseOf(text);
  const sentences = prose.sentences.map((one, at) => (at === 0 ? completed(one.text, lead) : one.text));
  const found = prose.sentences.flatMap(({ offset }, at) =>
    forbiddenBy(sentences[at] ?? '', sentences.slice(0, at), sentences[at + 1] ?? '', prose).map((one) => ({
      ...one,
      line: line + offset,
    })),
  );
  const isNarrowed = (): boolean => under.some(isConditional) || over.some((item) => LISTS_AN_EXCEPTION.test(item));
  return found.length === 0 || isNarrowed() ? [] : found;
}
