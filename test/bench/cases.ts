import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Case {
  name: string;
  /** The most that the median may be, in times `node -e 0`. */
  target: number;
  /** An event that every run must append. */
  appends: string;
  /** The payload's own fields. It may first do to the files what the tool would have done. */
  payload(root: string, round: number): object;
}

export const SOURCE = 'export function login(user: string): boolean {\n  return user.length > 0;\n}\n'.repeat(40);
export const FILES = ['routes', 'models', 'tokens', 'session', 'utils'].map((name) => `src/auth/${name}.ts`);

const fileOf = (root: string, round: number) => join(root, FILES[round % FILES.length]);

interface Tool {
  name: string;
  tool: string;
  target: number;
  input(root: string, round: number): object;
  run(root: string, round: number): object;
}

const TOOLS: Tool[] = [
  {
    name: 'Read',
    tool: 'Read',
    target: 1.4,
    input: (root, round) => ({ file_path: fileOf(root, round) }),
    run: () => ({ type: 'text', file: { content: SOURCE } }),
  },
  {
    name: 'edit',
    tool: 'Edit',
    target: 1.6,
    input: (root, round) => ({ file_path: fileOf(root, round), old_string: '> 0', new_string: `> ${round + 1}` }),
    run(root, round) {
      writeFileSync(fileOf(root, round), SOURCE.replace('> 0', `> ${round + 1}`));
      return { filePath: fileOf(root, round), originalFile: SOURCE };
    },
  },
  {
    name: 'shell',
    tool: 'Bash',
    target: 1.7,
    input: () => ({ command: 'grep -rn login src/auth | head -20 && npm test 2>&1 | tail -5' }),
    run: () => ({ stdout: ' Test Files  3 passed (3)\n      Tests  12 passed (12)\n', stderr: '' }),
  },
];

function beforeAndAfter({ name, tool, target, input, run }: Tool): Case[] {
  const call = (root: string, round: number) => ({
    tool_name: tool,
    tool_input: input(root, round),
    tool_use_id: `toolu_01${name}${String(round).padStart(18, 'Xk3')}`,
  });
  return [
    {
      name: `${name}, before`,
      target,
      appends: 'tool.requested',
      payload: (root, round) => ({ hook_event_name: 'PreToolUse', ...call(root, round) }),
    },
    {
      name: `${name}, after`,
      target,
      appends: 'tool.completed',
      payload: (root, round) => ({
        hook_event_name: 'PostToolUse',
        ...call(root, round),
        tool_response: run(root, round),
        duration_ms: 12,
      }),
    },
  ];
}

/** A round runs these in order. Calls go to one long session, so its state is as large as it gets. */
export const CASES: Case[] = [
  {
    name: 'session start',
    target: 2.5,
    appends: 'session.started',
    payload: (_, round) => ({ hook_event_name: 'SessionStart', source: 'startup', session_id: `new-${round}` }),
  },
  ...TOOLS.flatMap(beforeAndAfter),
  { name: 'stop', target: 2.5, appends: 'turn.ended', payload: () => ({ hook_event_name: 'Stop' }) },
];
