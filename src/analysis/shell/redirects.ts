import type { HereDoc, Redirection } from 'unbash';
import type { Arg, Context, FileSink, Sink, Span, Target } from './model.js';
import { isDevice, resolve } from './paths.js';
import { spend } from './scope.js';
import type { ShellWrite } from './types.js';
import { expand, expandValue } from './words.js';

export interface Streams {
  sink: Sink;
  /** The heredoc or here-string on standard input. */
  input?: { text: string; span: Span; exact: boolean };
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
    if (node.operator === '<') streams.inputFile = arg;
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

function heredoc({ body, delimiter }: HereDoc, context: Context): Streams['input'] {
  spend(context, 1, body.text.length);
  const end = body.text.endsWith('\n') ? body.end - 1 : body.end;
  if (end > body.pos) context.found.hidden.push(context.locate({ pos: body.pos, end }));
  return { text: body.text, span: context.locate({ pos: body.pos, end }), exact: delimiter?.quoted ?? false };
}

/** Records a file that receives output. Unless it `counts`, it cannot make the line an edit. */
export function openFile(target: Target, dir: string | undefined, context: Context, counts: boolean): FileSink {
  const sink: FileSink = { kind: 'file', name: recordWrite(target, dir, context) ?? target.arg.value, feeders: [] };
  if (counts && !context.dormant && !isDevice(sink.name)) context.found.files.push(sink);
  return sink;
}

/** Lists the write if its path can be known, and returns that path. */
export function recordWrite(target: Target, dir: string | undefined, context: Context): string | undefined {
  const path = resolve(dir, target.arg);
  if (path === undefined || isDevice(path) || context.dormant) return path;
  const write: ShellWrite = { path, mode: target.mode };
  if (target.arg.glob) write.glob = true;
  if (target.recursive) write.recursive = true;
  if (target.restoredFrom !== undefined) write.restoredFrom = target.restoredFrom;
  if (target.sources) write.sources = target.sources.flatMap((source) => resolve(dir, source) ?? []);
  spend(context, 0, path.length * (1 + (target.sources?.length ?? 0)));
  context.found.writes.push(write);
  return path;
}
