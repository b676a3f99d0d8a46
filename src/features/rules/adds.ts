/** A rule's `adds`: the edit must bring in one of its texts. */
import { bringsIn, type NewText } from '../../analysis/new-text.js';
import type { Target } from '../../engine/workspace/workspace.js';
import { groupBy } from '../../platform/lists.js';
import { TimeBudget } from '../../platform/time-budget.js';
import type { Occasion } from './occasion.js';
import type { Firing } from './triggers.js';

/** For one rule, to try out the patterns of `sed`. What is not decided by then adds nothing. */
const PATTERNS_LIMIT_MS = 200;

/** Where a file is replaced by something unknown, none of its old text is known to stay. */
const editsOf = ({ mode, texts }: Target): NewText[] => texts ?? (mode === 'modify' ? [] : [{ content: '' }]);

/** `writes` are the call's writes to one file. */
function gains({ workspace }: Occasion, writes: Target[], adds: readonly string[], budget: TimeBudget): boolean {
  const shown = writes.find(({ texts }) => texts);
  if (!shown || budget.isSpent) return false;
  const found = workspace.files?.content(shown);
  const edits = writes.flatMap(editsOf);
  // A file too large to read may hold the text already.
  if (found && !found.bytes && edits.some(({ content }) => content !== undefined)) return false;
  const decide = (): boolean => bringsIn(adds, found?.bytes?.toString() ?? '', edits);
  return edits.some(({ substitutions }) => substitutions) ? budget.run(PATTERNS_LIMIT_MS, decide) === true : decide();
}

/** Also narrows the firing's files to those that gain the text, so that a denial names no others. */
export function addsText(occasion: Occasion, firing: Firing): boolean {
  const { adds } = firing.rule;
  if (!adds) return true;
  const budget = new TimeBudget(PATTERNS_LIMIT_MS);
  const writes = groupBy(occasion.facts.writes, ({ path }) => path);
  firing.files = firing.files.filter((path) => gains(occasion, writes.get(path) ?? [], adds, budget));
  return firing.files.length > 0;
}
