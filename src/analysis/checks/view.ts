import { printedLines } from './lines.js';
import type { Check } from './types.js';

/** What may be missing from a check's output by the time the agent sees it. */
export interface View {
  startLost: boolean;
  endLost: boolean;
  /** A filter may have dropped the lines that report a failure. */
  filtered: boolean;
  /** `head` or `tail` stands in its pipe, whether or not it can have dropped anything. */
  limited: boolean;
}

/** Hosts trim blank lines from both ends, so an output a little shorter than the limit may still have been cut. */
const TRIMMED_LINES = 3;

function lineLimit(args: readonly string[] | undefined): number {
  if (!args) return 0;
  if (args.length === 0) return 10;
  return Number(/^(?:-n ?|--lines[= ]|-)(\d+)$/.exec(args.join(' '))?.[1] ?? 0);
}

/** True of `grep -v noise`, and of a pattern with an alternative that every failing Go or Cargo run prints. */
function keepsFailures(args: readonly string[]): boolean {
  if (args.some((arg) => /^-[a-zA-Z]{0,4}v/.test(arg))) return !args.some((arg) => /fail|error/i.test(arg));
  return args.some((arg) =>
    arg.split('|').some((part) => /^(?:FAIL|test result:?)$/.test(part.replace(/[\\^()]/g, ''))),
  );
}

/** The checks in the lines of shell that a check is given, innermost first, and then the check itself. */
export function layersOf(check: Check): Check[] {
  return [...(check.inner ?? []).flatMap(layersOf), check];
}

export function viewOf(check: Check, output: string): View {
  const layers = layersOf(check);
  const pipe = layers.flatMap(({ run, filters }) =>
    run.pipedTo.map((program, at) => ({ program, args: filters?.[at]?.args })),
  );
  // A host may replace a long output by a preview of its start.
  const view: View = {
    startLost: false,
    endLost: output.startsWith('<persisted-output>'),
    filtered: layers.some(({ run }) => run.silenced),
    limited: pipe.some(({ program }) => program === 'head' || program === 'tail'),
  };
  pipe.forEach(({ program, args }, at) => {
    const mayCut = at < pipe.length - 1 || printedLines(output) + TRIMMED_LINES >= lineLimit(args);
    if (program === 'head') view.endLost ||= mayCut;
    else if (program === 'tail') view.startLost ||= mayCut;
    else if (/^(?:e?grep|rg)$/.test(program)) view.filtered ||= !keepsFailures(args ?? []);
    else if (program !== 'tee' && program !== 'cat') view.filtered = true;
  });
  return view;
}
