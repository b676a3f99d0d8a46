import { type Step, stepsOf } from '../../analysis/checks/steps.js';
import { byTime } from '../../events/order.js';
import type { EnvironmentFailure } from '../../events/values.js';
import { groupBy } from '../../platform/lists.js';
import { code } from '../../platform/markdown.js';
import { clip } from '../../platform/text.js';
import type { Attempt, FailedCommand, Trail } from '../recording/trail.js';
import {
  acceptableId,
  evidenceOf,
  type Guardrail,
  idOf,
  isWithin,
  RECURRED,
  SUPPORT_DAYS,
  typedAtRoot,
} from './guardrail.js';
import { isHarmlessVariant, isOwnFolder } from './harmless.js';
import { isShellMistake, shellGuardrails } from './shell-mistakes.js';
import { isTriggered, type Trigger } from './trigger.js';
import { type Variant, variantOf } from './variant.js';

const CAUSES: Record<EnvironmentFailure, string> = {
  'not-found': 'command not found',
  'missing-script': 'no such script',
  'bad-usage': 'arguments not accepted',
  'wrong-directory': 'wrong folder',
  'unmatched-glob': 'unmatched glob',
  permission: 'permission denied',
  'missing-module': 'missing module',
  rejected: 'refused',
};

export type CommandGuardrail = Guardrail & { trigger?: Trigger };

interface Pair {
  failure: FailedCommand;
  success: Attempt;
  variant: Variant;
}

const shown = ({ words, dir }: Step): string => code(clip(typedAtRoot({ command: words.join(' '), dir }), 100));

function triggers(trigger: Trigger, { command, dir }: Attempt): boolean {
  return command.includes(trigger.starts[0] ?? '') && stepsOf(command, dir).some((step) => isTriggered(trigger, step));
}

function pairOf(failure: FailedCommand): Pair[] {
  return failure.after
    .flatMap((success) => {
      const variant = isShellMistake(failure) ? undefined : variantOf(failure, success);
      return variant ? [{ failure, success, variant }] : [];
    })
    .slice(0, 1);
}

/** The guardrail for a recurring fix. Counts only failures since the bad form last worked or the fix last broke. */
function guardrailOf(
  pairs: Pair[],
  failures: readonly FailedCommand[],
  worked: readonly Attempt[],
  latest: string,
): CommandGuardrail[] {
  const last = pairs.at(-1);
  if (!last) return [];
  const { trigger, fails, works } = last.variant;
  const fix: Trigger = {
    starts: works.words.slice(0, 1),
    has: works.words,
    lacks: [],
    dir: trigger.dir === undefined ? undefined : works.dir,
  };
  const against = [
    ...worked.filter((attempt) => triggers(trigger, attempt) && !triggers(fix, attempt)),
    ...failures.filter((failure) => failure.stumble && triggers(fix, failure) && !triggers(trigger, failure)),
  ]
    .sort(byTime)
    .at(-1);
  const standing = pairs.filter(({ failure }) => !against || byTime(failure, against) > 0);
  const used = worked.findLast((attempt) => triggers(fix, attempt)) ?? last.success;
  if (standing.length < RECURRED || !isWithin(SUPPORT_DAYS, used.at, latest)) return [];
  const where = trigger.dir === '' ? ' at the root' : ' here';
  const cause = last.failure.stumble ? ` (${CAUSES[last.failure.stumble]})` : '';
  const text = `${shown(fails)} fails${where}${cause}; use ${shown(works)}.`;
  const isHarmless = isOwnFolder(works.dir) && isHarmlessVariant(works.words, fails.words);
  return [
    {
      id: isHarmless ? idOf('command', JSON.stringify(fails)) : acceptableId('command', JSON.stringify([fails, works])),
      kind: 'command',
      text,
      count: standing.length,
      evidence: evidenceOf(standing.flatMap(({ failure, success }) => [failure, success])),
      ...(!isHarmless && { mayLoadCode: true }),
      trigger,
    },
  ];
}

/** Commands that keep failing in this project, each with the variant that works. */
export function commandGuardrails(trails: readonly Trail[], latest: string): CommandGuardrail[] {
  const failures = trails.flatMap((trail) => trail.failures).sort(byTime);
  const groups = [...groupBy(failures.flatMap(pairOf), ({ variant }) => JSON.stringify(variant.fails)).values()];
  const recurring = groups.filter((pairs) => pairs.length >= RECURRED);
  const worked = recurring.length > 0 ? trails.flatMap((trail) => trail.worked).sort(byTime) : [];
  return [
    ...recurring.flatMap((pairs) => guardrailOf(pairs, failures, worked, latest)),
    ...shellGuardrails(failures, latest),
  ];
}
