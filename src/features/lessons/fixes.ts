import { byTime } from '../../events/order.js';
import type { EnvironmentFailure } from '../../events/values.js';
import { groupBy } from '../../platform/lists.js';
import { code } from '../../platform/markdown.js';
import { clip } from '../../platform/text.js';
import type { Attempt, FailedCommand, Trail } from '../recording/trail.js';
import { evidenceOf, type Guardrail, idOf, isWithin, RECURRED, typedAtRoot } from './guardrail.js';
import { isTriggered, type Step, stepsOf, type Trigger } from './steps.js';
import { type Variant, variantOf } from './variant.js';

const SUPPORT_DAYS = 90;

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
  setback: FailedCommand;
  success: Attempt;
  variant: Variant;
}

const shown = ({ words, dir }: Step): string => code(clip(typedAtRoot({ command: words.join(' '), dir }), 100));

function triggers(trigger: Trigger, { command, dir }: Attempt): boolean {
  return command.includes(trigger.starts[0] ?? '') && stepsOf(command, dir).some((step) => isTriggered(trigger, step));
}

function pairOf(setback: FailedCommand): Pair[] {
  return setback.after
    .flatMap((success) => {
      const variant = SHELL_HABITS.some(({ explains }) => explains(setback)) ? undefined : variantOf(setback, success);
      return variant ? [{ setback, success, variant }] : [];
    })
    .slice(0, 1);
}

/** The guardrail for a recurring fix. Counts only failures since the bad form last worked or the fix last broke. */
function guardrailOf(
  pairs: Pair[],
  setbacks: readonly FailedCommand[],
  worked: readonly Attempt[],
  latest: string,
): CommandGuardrail[] {
  const last = pairs.at(-1);
  if (!last) return [];
  const { trigger, fails, works } = last.variant;
  const cure: Trigger = {
    starts: works.words.slice(0, 1),
    has: works.words,
    lacks: [],
    dir: trigger.dir === undefined ? undefined : works.dir,
  };
  const against = [
    ...worked.filter((attempt) => triggers(trigger, attempt) && !triggers(cure, attempt)),
    ...setbacks.filter((setback) => setback.stumble && triggers(cure, setback) && !triggers(trigger, setback)),
  ]
    .sort(byTime)
    .at(-1);
  const standing = pairs.filter(({ setback }) => !against || byTime(setback, against) > 0);
  const used = worked.findLast((attempt) => triggers(cure, attempt)) ?? last.success;
  if (standing.length < RECURRED || !isWithin(SUPPORT_DAYS, used.at, latest)) return [];
  const where = trigger.dir === '' ? ' at the root' : ' here';
  const cause = last.setback.stumble ? ` (${CAUSES[last.setback.stumble]})` : '';
  return [
    {
      id: idOf('command', JSON.stringify(fails)),
      kind: 'command',
      text: `${shown(fails)} fails${where}${cause}; use ${shown(works)}.`,
      count: standing.length,
      evidence: evidenceOf(standing.flatMap(({ setback, success }) => [setback, success])),
      trigger,
    },
  ];
}

/** Shell mistakes whose fix is the same for any command, so each makes one lesson. */
const SHELL_HABITS: { subject: string; explains(setback: FailedCommand): boolean; text: string }[] = [
  {
    subject: 'unmatched glob',
    explains: ({ stumble }) => stumble === 'unmatched-glob',
    text: "The shell rejects a glob that matches nothing: quote patterns that are meant for a program, as in `--include='*.ext'`.",
  },
  {
    subject: 'leading equals sign',
    explains: ({ stumble, command }) => stumble === 'bad-usage' && /\becho ==/.test(command),
    text: "The shell rejects `echo ===` and drops the rest of the line: quote it, as in `echo '==='`.",
  },
];

function shellGuardrails(setbacks: readonly FailedCommand[], latest: string): CommandGuardrail[] {
  return SHELL_HABITS.flatMap(({ subject, explains, text }): CommandGuardrail[] => {
    const found = setbacks.filter(explains);
    if (found.length < RECURRED || !isWithin(SUPPORT_DAYS, found.at(-1)?.at, latest)) return [];
    return [{ id: idOf('command', subject), kind: 'command', text, count: found.length, evidence: evidenceOf(found) }];
  });
}

/** Commands that keep failing in this project, each with the variant that works. */
export function commandGuardrails(trails: readonly Trail[], latest: string): CommandGuardrail[] {
  const setbacks = trails.flatMap((trail) => trail.setbacks).sort(byTime);
  const groups = [...groupBy(setbacks.flatMap(pairOf), ({ variant }) => JSON.stringify(variant.fails)).values()];
  const recurring = groups.filter((pairs) => pairs.length >= RECURRED);
  const worked = recurring.length > 0 ? trails.flatMap((trail) => trail.worked).sort(byTime) : [];
  return [
    ...recurring.flatMap((pairs) => guardrailOf(pairs, setbacks, worked, latest)),
    ...shellGuardrails(setbacks, latest),
  ];
}
