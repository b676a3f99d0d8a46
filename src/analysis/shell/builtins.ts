import type { Arg, Scope } from './model.js';
import { resolve } from './paths.js';
import { assign, unknown } from './scope.js';
import type { Status } from './status.js';

/** Applies what a builtin does to the shell itself. A `cd` is taken to succeed. */
export function applyBuiltin(program: string, args: Arg[], scope: Scope): void {
  const [operand] = args.filter((arg) => !/^-(-|[LPe@]+)$/.test(arg.value));
  switch (program) {
    case 'cd':
      if (!operand) moveTo(scope, '~');
      else moveTo(scope, operand.value === '-' ? scope.previousDir : folder(scope, operand));
      break;
    case 'pushd':
      scope.stack = [...scope.stack, scope.dir];
      moveTo(scope, operand && !/^[+-]/.test(operand.value) ? folder(scope, operand) : undefined);
      break;
    case 'popd':
      moveTo(scope, operand ? undefined : scope.stack.at(-1));
      scope.stack = scope.stack.slice(0, -1);
      break;
    case 'set':
      applyOptions(args, scope);
      break;
    case 'shift':
      for (let index = 1; index <= 9; index++) forget(scope, String(index));
      break;
    case 'printf':
      if (args[0]?.value === '-v' && args[1]) assign(scope, args[1].value, unknown('', ...args.slice(2)));
      break;
    case 'read':
    case 'unset':
    case 'mapfile':
    case 'readarray':
    case 'getopts':
      for (const arg of args) forget(scope, arg.value);
      break;
  }
}

function forget(scope: Scope, name: string): void {
  const held = scope.variables.get(name);
  if (held) assign(scope, name, unknown('', held));
}

function folder(scope: Scope, arg: Arg): string | undefined {
  return arg.glob ? undefined : resolve(scope.dir, arg);
}

export function moveTo(scope: Scope, dir: string | undefined): void {
  scope.previousDir = scope.dir;
  scope.dir = dir;
}

/** Reads the options of `set` or of a shell, such as `-euo pipefail`. Returns the index of the first operand. */
export function applyOptions(args: Arg[], options: Pick<Scope, 'errexit' | 'pipefail'>): number {
  let index = 0;
  for (; /^[-+]/.test(args[index]?.value ?? ''); index++) {
    const flag = args[index]?.value ?? '';
    if (flag === '--') return index + 1;
    if (flag.startsWith('--')) continue;
    const name = /[oO]/.test(flag) ? args[++index]?.value : undefined;
    if (flag.includes('e') || name === 'errexit') options.errexit = flag.startsWith('-');
    if (name === 'pipefail') options.pipefail = flag.startsWith('-');
  }
  return index;
}

/** How `false`, `exit` and the other jumps differ from an ordinary program. */
export function exitStatus(program: string, args: Arg[], scope: Scope): Partial<Status> {
  const certain = !scope.leftEarly;
  if (program === 'false') return certain ? { always: 'fails' } : {};
  if (program === 'break' || program === 'continue' || program === 'return') scope.leftEarly = true;
  if (program !== 'exit') return {};
  const [code] = args;
  if (/^[1-9]\d?$/.test(code?.literal ?? ''))
    return { blamed: [], fatal: ['unnamed'], always: certain ? 'aborts' : undefined };
  scope.leftEarly = true;
  if (!code || code.value === '$?') return { blamed: [], fatal: ['unnamed'], always: certain ? 'relays' : undefined };
  return { blamed: [], fatal: code.literal === '0' ? [] : ['unnamed'] };
}
