/** Calls of .NET methods. Those of `[IO.File]` are how PowerShell writes a file without a byte order mark. */
import { record } from '../command.js';
import type { Arg, Effect } from '../model.js';
import { among } from '../programs/options.js';
import { knownText } from '../typed-text.js';
import { asEdit, contentOf } from './edits.js';
import type { ScriptContext } from './model.js';
import { filesIn } from './paths.js';
import { hide, namesSecret } from './secrets.js';

/** Methods that only compute. */
const PURE = `replace split join trim trimstart trimend substring tostring tolower toupper contains startswith endswith \
indexof lastindexof padleft padright format escape match matches ismatch isnullorempty isnullorwhitespace equals min max \
round combine getfullpath getfilename getextension getbytes getstring exists`;

export interface MethodResult {
  /** The arguments whose text the result may hold. */
  origins: Arg[];
  /** It may change the object that it is called on. */
  changes: boolean;
  result?: Arg;
}

function ofFile(
  method: string,
  [path, content]: readonly Arg[],
  dir: string | undefined,
): [program: string, Effect] | undefined {
  // To .NET a tilde is a name like any other.
  const files = path?.value.startsWith('~') ? [] : filesIn(path, false).slice(0, 1);
  if (/^read(all(text|lines|bytes)|lines)$/.test(method))
    return ['cat', { kind: 'lookup', reads: files, yields: contentOf(files, dir, method.endsWith('text')) }];
  if (method === 'delete') return ['rm', { kind: 'write', writes: files.map((arg) => ({ arg, mode: 'remove' })) }];
  if (!/^(write|append)all(text|lines|bytes)$/.test(method) || !content) return undefined;
  const mode = method.startsWith('write') ? 'replace' : 'modify';
  const text = { ...(mode === 'replace' && { content: '' }), replacements: [{ from: '', to: knownText(content) }] };
  const edit = mode === 'replace' ? asEdit(files, content, dir) : undefined;
  return ['echo', edit ?? { kind: 'write', hides: [content], writes: files.map((arg) => ({ arg, mode, text })) }];
}

/** Records a call. `type` is empty for a method of an object. */
export function callMethod(type: string, method: string, args: Arg[], context: ScriptContext): MethodResult {
  if (/^(setenvironmentvariable|getbytes)$/.test(method) || type.endsWith('credential') || namesSecret(method)) {
    hide(args.slice(method.startsWith('setenv') ? 1 : 0), context);
  }
  if (among(PURE, method) || (method === 'new' && /^(system\.)?text\./.test(type)))
    return { origins: args, changes: false };
  const { scope, runspace } = context;
  // After a `Set-Location`, a relative path does not lead where the line seems to mean.
  const dir = scope.dir === runspace.startDir ? scope.dir : undefined;
  const known = /^(system\.)?io\.file$/.test(type) ? ofFile(method, args, dir) : undefined;
  const typed = type ? `[${type}]::${method}` : `.${method}`;
  const [program, effect]: [string, Effect] = known ?? [
    typed,
    { kind: 'other', hides: /^(write|append)/.test(method) ? args : [] },
  ];
  const call = {
    program,
    args: known ? filesIn(args[0], false) : [],
    input: undefined,
    dir,
    cmdlet: { program: typed, args: [] },
  };
  const inner: ScriptContext = { ...context, scope: { ...scope, dir }, source: undefined, sink: { kind: 'dropped' } };
  record(typed, call, effect, { sink: inner.sink }, inner);
  return { origins: known ? [] : args, changes: true, result: effect.yields };
}
