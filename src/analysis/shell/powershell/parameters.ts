/** Binds a cmdlet's arguments to its parameters, as PowerShell does. */
import type { Arg } from '../model.js';
import { literal } from '../scope.js';
import type { Given } from './model.js';

const COMMON = `Verbose|vb! Debug|db! ErrorAction|ea WarningAction|wa InformationAction|infa ProgressAction|proga \
ErrorVariable|ev WarningVariable|wv InformationVariable|iv OutVariable|ov OutBuffer|ob PipelineVariable|pv`;

interface Parameter {
  name: string;
  /** The name and its aliases, in lower case. */
  spellings: string[];
  marks: string;
}

function parametersOf(list: string): Parameter[] {
  return list.split(' ').map((entry) => {
    const names = entry.replace(/[@!~]+$/, '');
    return {
      name: names.split('|')[0] ?? '',
      spellings: names.toLowerCase().split('|'),
      marks: entry.slice(names.length),
    };
  });
}

/** A prefix must fit one parameter alone. The cmdlet's own go first, then the common ones, then the provider's. */
function named(typed: string, own: readonly Parameter[]): Parameter | undefined {
  const ranks = [own.filter(({ marks }) => !marks.includes('~')), parametersOf(COMMON), own];
  const exact = ranks.flat().find(({ spellings }) => spellings.includes(typed));
  const fitting = ranks
    .map((rank) => rank.filter(({ spellings }) => spellings.some((one) => one.startsWith(typed))))
    .find((rank) => rank.length > 0);
  return exact ?? (fitting?.length === 1 ? fitting[0] : undefined);
}

/**
 * In `list`, `|` leads an alias, `@` marks the positional parameters in order, `!` a switch, and `~` one that the
 * file system adds. Undefined if PowerShell would refuse the arguments, or if they cannot be known.
 */
export function bind(list: string, args: readonly Given[]): Map<string, Arg> | undefined {
  const own = parametersOf(list);
  const bound = new Map<string, Arg>();
  const operands: Arg[] = [];
  let areOperands = false;
  for (let at = 0; at < args.length; at++) {
    const { parameter: typed, value, isSplat, isBare } = args[at] as Given;
    if (isSplat) return undefined;
    if (!areOperands && isBare && typed === undefined && value?.literal === '--') areOperands = true;
    else if (areOperands || typed === undefined) operands.push(value ?? literal(`-${typed}`));
    else {
      const parameter = named(typed.toLowerCase(), own);
      if (!parameter || bound.has(parameter.name)) return undefined;
      const isSwitch = parameter.marks.includes('!');
      const next = value || isSwitch ? undefined : args[++at];
      const given = isSwitch ? (value ?? literal('True')) : (value ?? (next?.parameter ? undefined : next?.value));
      if (!given || (isSwitch && given.literal === undefined)) return undefined;
      if (!isSwitch || given.literal === 'True') bound.set(parameter.name, given);
    }
  }
  const isTaken = (name: string): boolean => bound.has(name) || (name === 'Path' && bound.has('LiteralPath'));
  const free = own.filter(({ name, marks }) => marks.includes('@') && !isTaken(name));
  if (operands.length > free.length || (bound.has('Path') && bound.has('LiteralPath'))) return undefined;
  for (const [at, operand] of operands.entries()) bound.set(free[at]?.name ?? '', operand);
  return bound;
}
