import type { HereDoc, Redirection } from 'unbash';
import { jsonLength } from '../../platform/json.js';
import type { Arg, Context, FileSink, Input, Listed, Sink, Target } from './model.js';
import { isDevice, resolve } from './paths.js';
import { listed } from './programs/listed.js';
import { spend } from './scope.js';
import type { ShellWrite } from './types.js';
import { expand, expandValue } from './words.js';

export interface Streams {
  sink: Sink;
  input?: Input;
  /** The file on standard input. */
  inputFile?: Arg;
}

/** Applies redirections from left to right, and records the files that they write. */
export function redirect(redirections: readonly Redirection[], context: Context): Streams {
  const streams: Streams = {
    sink: context.sink.kind === 'terminal' ? (context.scope.output ?? context.sink) : context.sink,
  };
  let errors: Sink = { kind: 'terminal' };
  for (const node of redirections) {
    if (node.type === 'HereDoc') {
      streams.input = heredoc(node, context);
      continue;
    }
    if (!node.target) continue;
    if (node.type === 'HereString') {
      const arg = expandValue(node.target, context);
      context.found.hidden.push(...arg.spans);
      streams.input = { text: arg.value, span: context.locate(node.target), exact: arg.literal !== undefined };
      continue;
    }
    const [arg] = expand(node.target, context);
    if (node.operator === '<') {
      streams.inputFile = arg;
      notePaths(context.found.inputs, [arg], context.scope.dir, context);
    }
    if (!arg || node.operator.startsWith('<')) continue;
    const descriptor = node.descriptor?.type === 'FileDescriptorVariable' ? -1 : (node.descriptor?.value ?? 1);
    const duplicates = node.operator === '>&' && (arg.literal === undefined || /^(\d+-?|-)$/.test(arg.value));
    const device = duplicates ? `/dev/fd/${arg.value}` : arg.value.replace(/^(nul|\$null)$/i, '/dev/null');
    let sink: Sink;
    if (device === '/dev/stdout' || device === '/dev/fd/1') sink = streams.sink;
    else if (device === '/dev/stderr' || device === '/dev/fd/2') sink = errors;
    else if (device === '/dev/null' || device === '/dev/tty')
      sink = { kind: device === '/dev/tty' ? 'terminal' : 'dropped' };
    // Another descriptor or a process may well lead to a file, so what is sent there is treated as stored.
    else if (isDevice(device)) sink = { kind: 'file', name: device, feeders: [] };
    else {
      const target: Target = { arg, mode: node.operator.endsWith('>>') ? 'modify' : 'replace' };
      sink = openFile(target, context.scope.dir, context, descriptor !== 2);
    }
    if (descriptor === 1) streams.sink = sink;
    if (descriptor === 2 || node.operator.startsWith('&')) errors = sink;
  }
  return streams;
}

function heredoc({ body, delimiter }: HereDoc, context: Context): Input {
  spend(context, 1, body.text.length);
  const end = body.text.endsWith('\n') ? body.end - 1 : body.end;
  if (end > body.pos) context.found.hidden.push(context.locate({ pos: body.pos, end }));
  return { text: body.text, span: context.locate({ pos: body.pos, end }), exact: delimiter?.quoted ?? false };
}

/** Records a file that receives output. Unless it `counts`, it cannot make the line an edit. */
export function openFile(target: Target, dir: string | undefined, context: Context, counts: boolean): FileSink {
  const [write] = recordWrite(target, dir, context);
  const sink: FileSink = { kind: 'file', name: resolve(dir, target.arg) ?? target.arg.value, feeders: [], write };
  if (counts && !context.dormant && !isDevice(sink.name)) context.found.files.push(sink);
  return sink;
}

/** Adds those of `args` to `paths` that are known to name files. */
export function notePaths(
  paths: Set<string>,
  args: (Arg | undefined)[],
  dir: string | undefined,
  context: Context,
): void {
  for (const arg of args) {
    const path = arg && arg.value !== '-' ? resolve(dir, arg) : undefined;
    spend(context, 0, path?.length);
    if (path !== undefined && !isDevice(path) && !context.dormant) paths.add(path);
  }
}

/** Lists the writes to a target, as far as their paths can be known. */
export function recordWrite({ arg, sources, ...how }: Target, dir: string | undefined, context: Context): ShellWrite[] {
  const files: Listed[] = context.dormant ? [] : (arg.found ?? listed([arg], dir));
  const writes = files.filter(({ path }) => !isDevice(path)).map((file): ShellWrite => ({ ...file, ...how }));
  for (const write of writes) {
    if (sources) write.sources = sources.flatMap((source) => resolve(dir, source) ?? []);
    const details = write.selection || write.text ? jsonLength([write.selection, write.text]) : 0;
    spend(context, 0, write.path.length * (1 + (sources?.length ?? 0)) + details);
    context.found.writes.push(write);
  }
  return writes;
}
