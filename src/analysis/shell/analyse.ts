import type { Findings, Run } from './model.js';
import { isEdit, route } from './output.js';
import { newScope } from './scope.js';
import { exited, type Status, status } from './status.js';
import { conservativeText, elide } from './text.js';
import { noteTypedText } from './typed-text.js';
import type { ShellAnalysis, SimpleCommand, Syntax } from './types.js';
import { read } from './walk.js';

/** Says what a shell command line reads, writes and runs, from its text alone. Never throws. */
export function analyseShell(line: string, syntax?: Syntax): ShellAnalysis {
  const found: Findings = {
    line,
    runs: [],
    wrappers: [],
    reads: new Set(),
    searches: new Set(),
    inputs: new Set(),
    writes: [],
    files: [],
    captured: new Map(),
    hidden: [],
    aliases: [],
    functions: new Map(),
    complete: true,
    steps: 0,
    chars: 0,
  };
  const result = walkLine(found, syntax);
  const commands = describe(found, found.complete && result ? result : status());
  return {
    kind: kindOf(found),
    commands,
    wrappers: found.wrappers,
    reads: [...found.reads],
    searches: [...found.searches],
    inputs: [...found.inputs],
    writes: [...new Map(found.writes.map((write) => [JSON.stringify(write), write])).values()],
    text: result ? textOf(found) : conservativeText(line, syntax),
    complete: found.complete,
  };
}

/** Walks the line for its status. Undefined if it stopped early; the findings so far are kept. */
function walkLine(found: Findings, syntax: Syntax | undefined): Status | undefined {
  try {
    const { walk, source, whole } = read(found.line, syntax, found);
    found.line = source;
    const result = walk({
      found,
      scope: newScope('.'),
      sink: { kind: 'terminal' },
      source: undefined,
      background: false,
      dormant: false,
      tested: false,
      requires: [],
      depth: 0,
      placeholders: [],
      locate: ({ pos, end }) => ({ pos, end }),
    });
    return whole ? exited(result) : undefined;
  } catch {
    found.complete = false;
    return undefined;
  }
}

/** Lists the commands. Also records which of them feed each file, and hides text written to files. */
function describe(found: Findings, result: Status): SimpleCommand[] {
  const proven = new Set<Run>(result.proven);
  const described = new Map<Run, SimpleCommand>();
  return found.runs.flatMap((run, at) => {
    const { readers, files, silenced, stored } = route(run);
    for (const file of files) file.feeders.push(run);
    for (const arg of stored ? (run.effect.prints ?? []) : []) found.hidden.push(...arg.spans);
    if (run.dormant) return [];
    if (run.authored && files.length > 0) noteTypedText(run);
    const command: SimpleCommand = {
      program: run.program,
      invoked: run.invoked,
      args: run.args,
      dir: run.dir,
      pipedTo: readers.map((reader) => reader.program),
      silenced,
      background: run.background,
      timeLimited: run.timeLimited,
      successImplied: proven.has(run),
      failureImplied: result.blamed.length === 1 && result.blamed[0] === run,
      requires: run.requires.flatMap((earlier) => described.get(earlier) ?? []),
      effect: run.effect.kind,
      writes: found.writes.slice(found.runs[at - 1]?.writesEnd ?? 0, run.writesEnd),
      globs: run.globs,
    };
    if (run.call.cmdlet) command.cmdlet = run.call.cmdlet;
    described.set(run, command);
    return command;
  });
}

function kindOf(found: Findings): ShellAnalysis['kind'] {
  const kinds = new Set(found.runs.filter((run) => !run.dormant).map((run) => run.effect.kind));
  if (kinds.has('write') || found.files.some(isEdit)) return 'write';
  const writes = found.writes.length > 0 || found.files.length > 0;
  return kinds.has('lookup') && !kinds.has('other') && !writes && found.complete ? 'lookup' : 'other';
}

function textOf({ line, hidden, aliases }: Findings): string {
  const spans = new Set(hidden);
  for (const [whole, origins] of aliases.toReversed()) {
    if (spans.has(whole)) for (const origin of origins) spans.add(origin);
  }
  return elide(line, spans);
}
