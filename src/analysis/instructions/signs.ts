/**
 * Weak signs of a standing instruction, in the words of `plainWords`. They are enough to ask a model, which can tell,
 * and not enough to offer a sentence to a person as a lesson.
 */
import { NOTES_FILE } from './wording.js';

const WRITE = '(?:add|put|write|update|note|mention|document|record|save|capture|amend|include|reflect)';
/** What an agent does in any task, where a feature would `show` or `return`. */
const HABIT =
  '(?:use|commit|push|merge|amend|rebase|squash|run|ask|mock|hardcode|guess|assume|skip|disable|suppress|ignore|mention|duplicate|swallow)';
const ROUTINE = '(?:commits?|committing|push|pushing|prs?|pull requests?)';
const START = '(?:^|, |please |also |and |but |so |just )';

const SIGNS = [
  // "maybe that belongs in CLAUDE.md?"
  `\\b${WRITE} .{0,80}${NOTES_FILE}(?! to (?:the )?\\.?git)|${NOTES_FILE} .{0,40}\\b(?:so that|should|needs)\\b`,
  // "keep each commit working", "lint before committing"
  `\\b(?:each|every) (?:commit|pr)\\b(?! (?:is|was|has|shows))|\\b(?:run|lint|format|test|ask)\\b.{0,40} before (?:you |each |every |any )?${ROUTINE}\\b`,
  // "we should never …", "you always have to …"
  `(?<!\\b(?:so|that|if|where) )\\b(?:we|you|lets) (?:should |must |can |need to |want to |will )?(?:always|never) (?!(?:\\w+ed|get|got|see|saw|had|did|made|ran|said|call|check|reach|hit)\\b)\\w`,
  // "don't mock the database", "no need to ask"
  `${START}dont ${HABIT} (?!(?:it|this|that|them|those|these|anything|the tests)\\b)(?!.* (?:for this|here)$)\\w|\\bno need to ask\\b|\\bdont want you (?:to|\\w+ing)\\b`,
  // "we don't do default exports", "you shouldn't commit"
  `\\b(?:we|you) (?:dont|shouldnt|should not|must not|mustnt) (?:want to |be )?(?:${HABIT}|using|do|allow|like)\\b(?! (?:it|this|that|them|anything)\\b)`,
  // "I'd prefer small commits", "our convention"
  `\\b(?:i|id|we|wed|would) (?:\\w+ly )?prefer (?!(?:the|this|that|it|your|option|to do|\\w)\\b)|\\b(?:our|my|repos?) (?:\\w+ )?(?:conventions?|policy|standard|preference)\\b`,
  // "in future, …", "for future sessions"
  `${START}(?:in (?:the )?future|going forward|moving forward|next time|in general|as a rule)\\b(?! (?:, )?(?:and|it|(?:we|i) (?:might|may|could|can|will))\\b)|\\bfuture (?:sessions|agents|conversations)\\b`,
  // "remember we deploy on Fridays"
  `${START}(?:remember|keep in mind|reminder)\\b(?! (?:when|how|what|the))`,
];

const SIGN = new RegExp(SIGNS.join('|'));

export const showsSign = (words: string): boolean => SIGN.test(words);
