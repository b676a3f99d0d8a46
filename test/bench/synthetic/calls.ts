/** Tool calls in the mix of the corpus of real sessions, with the hashes and durations that only a live hook adds. */
import type { ToolCompleted, ToolRequested } from '../../../src/events/types.js';
import type { CheckRun } from '../../../src/events/values.js';
import type { Dice } from './dice.js';
import { identifier, lookup, otherCommand } from './words.js';

type Parts = [request: Partial<ToolRequested>, outcome?: Partial<ToolCompleted>];
type Maker = (dice: Dice, file: string, intent: string) => Parts;

function change(tool: 'Edit' | 'Write', meanLines: number): Maker {
  return (dice, path, intent) => {
    const isEdit = tool === 'Edit';
    const ranges = Array.from({ length: isEdit ? dice.around(1) : 1 }, () => {
      const [start, lines] = [isEdit ? dice.around(150) : 1, Math.min(dice.around(meanLines), 1000)];
      return { start, end: start + lines - 1, hash: dice.hex(12), marks: dice.text(4 * lines) };
    }).slice(0, 30);
    const changes = [{ path, before: isEdit ? dice.hex(12) : undefined, after: dice.hex(12), ranges }];
    return [
      { tool, kind: isEdit ? 'edit' : 'write', files: [path], growth: isEdit ? dice.below(600) - 150 : undefined },
      { intent, changes },
    ];
  };
}

const check: Maker = (dice, file) => {
  const [kind, command] = dice.pick<[CheckRun['kind'], string]>([
    ['test', 'npm test'],
    ['test', `npx vitest run ${file.replace('.ts', '.test.ts')}`],
    ['lint', 'npm run lint'],
    ['typecheck', 'npx tsc --noEmit'],
  ]);
  const failed = dice.chance(0.2);
  const run: CheckRun = { kind, command, outcome: failed ? 'failed' : 'passed' };
  if (kind === 'test') run.passed = dice.around(80);
  if (kind === 'test' && failed) Object.assign(run, { failed: 1, failing: [`keeps ${identifier(dice)} in order`] });
  return [{ tool: 'Bash', kind: 'check', command: `${command} 2>&1 | tail -${dice.around(20)}` }, { checks: [run] }];
};

const shell: Maker = (dice, file) => [
  { tool: 'Bash', kind: 'shell', command: otherCommand(dice, file) },
  dice.chance(0.06) ? { status: 'failed', exitCode: 1, stumble: dice.chance(0.2) ? 'bad-usage' : undefined } : {},
];

/** In a hundred calls. */
const MIX: [number, Maker][] = [
  [21, (_, file) => [{ tool: 'Read', kind: 'lookup', files: [file] }]],
  [5, (dice, file) => [{ tool: 'Grep', kind: 'lookup', files: [file], query: identifier(dice) }]],
  [16, (dice, file) => [{ tool: 'Bash', kind: 'lookup', files: [file], ...lookup(dice, file) }]],
  [21, change('Edit', 6)],
  [3, change('Write', 100)],
  [9, check],
  [13, shell],
  [2, () => [{ tool: 'Agent', kind: 'delegate' }]],
  [10, () => [{ tool: 'TaskUpdate', kind: 'other' }]],
];
const MAKERS = MIX.flatMap(([share, maker]) => Array<Maker>(share).fill(maker));

export function call(dice: Dice, file: string, intent: string): [Partial<ToolRequested>, Partial<ToolCompleted>] {
  const [{ tool, kind, ...request }, outcome] = dice.pick(MAKERS)(dice, file, intent);
  const both = { callId: `toolu_01${dice.text(22)}`, tool };
  const result = { status: 'ok', resultChars: dice.around(2500), durationMs: dice.around(900) } as const;
  return [
    { type: 'tool.requested', ...both, kind, inputChars: dice.around(500), ...request },
    { type: 'tool.completed', ...both, ...result, ...outcome },
  ];
}
