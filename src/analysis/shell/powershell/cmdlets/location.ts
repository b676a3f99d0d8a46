/** Cmdlets that change the current location. A change is taken to succeed. */
import { moveTo } from '../../builtins.js';
import type { Scope } from '../../model.js';
import { resolve } from '../../paths.js';
import type { Cmdlet, CmdletCall } from '../model.js';
import { PATHS, pathsOf } from './files.js';

/** Built-in functions that change the location, such as `cd..` and `D:`. */
export const SHORTCUTS = /^(cd(\.\.|[\\~])|[a-z]:)$/;

const moving =
  (command: string): Cmdlet['read'] =>
  (call) => ({ command, args: pathsOf(call), effect: { kind: 'neutral', reliable: true } });

export const LOCATION: Readonly<Record<string, Cmdlet>> = {
  'set-location': { aliases: 'cd chdir sl', parameters: `${PATHS} PassThru! StackName`, read: moving('cd') },
  'push-location': { aliases: 'pushd', parameters: `${PATHS} PassThru! StackName`, read: moving('pushd') },
  'pop-location': { aliases: 'popd', parameters: 'PassThru! StackName', read: moving('popd') },
};

function destination(call: CmdletCall | undefined, scope: Scope): string | undefined {
  const [path, other] = call ? pathsOf(call) : [];
  if (!path || other || path.glob || path.literal === '+') return undefined;
  return path.literal === '-' ? scope.previousDir : resolve(scope.dir, path);
}

/** Without a `call`, the arguments could not be read. */
export function applyLocation(name: string, call: CmdletCall | undefined, scope: Scope): void {
  const { dir, stack } = scope;
  const isNamed = !call || call.has('StackName');
  if (name === 'cd..') moveTo(scope, dir && `${dir}/..`);
  else if (SHORTCUTS.test(name)) moveTo(scope, undefined);
  else if (name === 'set-location') moveTo(scope, destination(call, scope));
  else if (name === 'push-location') {
    if (!isNamed) scope.stack = [...stack, dir];
    if (!call || call.piped || call.has('Path LiteralPath')) moveTo(scope, destination(call, scope));
  } else if (name === 'pop-location') {
    moveTo(scope, isNamed ? undefined : stack.at(-1));
    if (!isNamed) scope.stack = stack.slice(0, -1);
  }
}
