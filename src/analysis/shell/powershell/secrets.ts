/**
 * Values that may be secrets, and so are left out of the text. The masks that all stored text passes read quotes as a
 * POSIX shell does, and cannot follow a variable, a `+` or a pipe.
 */
import { isHarmless } from '../../secrets/harmless.js';
import { secrecyOf } from '../../secrets/names.js';
import type { Arg } from '../model.js';
import { among } from '../programs/options.js';
import type { Given, ScriptContext } from './model.js';

/** Any argument of these, and what is piped to them, may be a secret. */
export const TAKE_SECRETS = 'convertto-securestring set-secret set-item set-itemproperty new-itemproperty';

export function hide(values: readonly (Arg | undefined)[], { found }: ScriptContext): void {
  for (const value of values) found.hidden.push(...(value?.spans ?? []));
}

export const namesSecret = (name: string): boolean => secrecyOf(name) !== 'none';

/** As with `NAME=value`, text is kept only if it is plainly harmless. What is computed goes by its name. */
export function isSecretFor(variable: string, { literal, value }: Arg): boolean {
  const name = variable.replace(/^env:/, '');
  const isSensitive = name !== variable || namesSecret(name);
  if (literal === undefined) return isSensitive && !isHarmless(name.toUpperCase(), 'x');
  if (namesSecret(name)) return true;
  return (isSensitive || !/^\d+$/.test(value)) && !isHarmless(name.toUpperCase(), value);
}

/** The values of parameters such as `-Password` and `-Headers`, and all that a few commands are given. */
export function secretsAmong(command: string, args: readonly Given[]): Arg[] {
  const words = args.map(({ parameter, value }) => (parameter ? `-${parameter}` : (value?.value ?? '')));
  const takesAny = among(TAKE_SECRETS, command) || (command === 'new-object' && /credential/i.test(words.join(' ')));
  const signsIn = command === 'net' && /^user?$/i.test(words[0] ?? '');
  return args.flatMap(({ parameter, value }, at) => {
    if (!value) return [];
    const before = args[at - 1];
    const flag = parameter ? words[at] : before?.parameter && before.value ? '' : words[at - 1];
    const isNamed =
      /^--?[\w-]+$/.test(flag ?? '') && (namesSecret(flag ?? '') || /^-(headers?|form|body)$/i.test(flag ?? ''));
    const isAddress = /^(env:|[\w.]*credential$)/i.test(value.value);
    const isSecret =
      (isNamed && !value.value.startsWith('-')) ||
      (takesAny && !isAddress) ||
      (signsIn && at > 0 && !/^([\\/]|\w:$)/.test(value.value)) ||
      namesSecret(/^(?:\/(\w+):|(--[\w-]+)=)/.exec(value.value)?.slice(1).join('') ?? '');
    return isSecret ? value : [];
  });
}
