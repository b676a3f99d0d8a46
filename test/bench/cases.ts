import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Case {
  name: string;
  /** A `tool` hook runs around calls; an `edge` of a session also looks after the whole ledger. */
  kind: 'tool' | 'edge';
  /** The most that the median may be, in times `node -e 0`. */
  target: number;
  /** What every run must add to the ledger. */
  appends: RegExp;
  /** The payload's own fields. It may first do to the files what the tool would have done. */
  payload(root: string, round: number): { hook_event_name: string };
}

export const INTENT = 'INT-001';
export const SOURCE = 'export function login(user: string): boolean {\n  return user.length > 0;\n}\n'.repeat(110);
export const FILES = ['routes', 'models', 'tokens', 'session', 'utils'].map((name) => `src/auth/${name}.ts`);

const fileOf = (root: string, round: number) => join(root, FILES[round % FILES.length]);
const newFileOf = (root: string, round: number) => join(root, `src/auth/provider-${round}.ts`);
const CHANGED = `"intent":"${INTENT}".*"ranges"`;

interface Tool {
  name: string;
  tool: string;
  target: number;
  /** What shows that the outcome was recorded in full. */
  outcome: string;
  input(root: string, round: number): object;
  run(root: string, round: number): object;
}

const READ: Tool = {
  name: 'Read',
  tool: 'Read',
  target: 2,
  outcome: '"status":"ok"',
  input: (root, round) => ({ file_path: fileOf(root, round) }),
  run: () => ({ type: 'text', file: { content: SOURCE } }),
};

const TOOLS: Tool[] = [
  READ,
  {
    name: 'Edit',
    tool: 'Edit',
    target: 2.2,
    outcome: CHANGED,
    input: (root, round) => ({ file_path: fileOf(root, round), old_string: '> 0', new_string: `> ${round + 1}` }),
    run(root, round) {
      writeFileSync(fileOf(root, round), SOURCE.replace('> 0', `> ${round + 1}`));
      return { filePath: fileOf(root, round), originalFile: SOURCE };
    },
  },
  {
    name: 'Write of a new file',
    tool: 'Write',
    target: 2.2,
    outcome: CHANGED,
    input: (root, round) => ({ file_path: newFileOf(root, round), content: SOURCE }),
    run(root, round) {
      writeFileSync(newFileOf(root, round), SOURCE);
      return { type: 'create', filePath: newFileOf(root, round), content: SOURCE };
    },
  },
  {
    name: 'Shell',
    tool: 'Bash',
    target: 2.5,
    outcome: '"outcome":"passed"',
    input: () => ({ command: 'grep -rn login src/auth | head -20 && npm test 2>&1 | tail -5' }),
    run: () => ({ stdout: ' Test Files  3 passed (3)\n      Tests  12 passed (12)\n', stderr: '' }),
  },
];

function callOf({ tool, input }: Tool, root: string, round: number): object {
  const id = `toolu_01${tool}${String(round).padStart(18, 'Xk3')}`;
  return { tool_name: tool, tool_input: input(root, round), tool_use_id: id };
}

/** One line, so a refusal would not pass. A suggestion or a fingerprint may come with it. */
const only = (type: string, rest = '') =>
  new RegExp(
    `^(.*"branch\\.entered".*\n)?.*"${type}".*${rest}.*\n(.*"(suggestion\\.|branch\\.entered|check\\.fingerprinted|lines\\.marked).*\n)*$`,
  );

function beforeAndAfter(tool: Tool): Case[] {
  const { name, target, outcome, run } = tool;
  return [
    {
      name: `${name}, before`,
      kind: 'tool',
      target,
      appends: only('tool.requested'),
      payload: (root, round) => ({ hook_event_name: 'PreToolUse', ...callOf(tool, root, round) }),
    },
    {
      name: `${name}, after`,
      kind: 'tool',
      target,
      appends: only('tool.completed', outcome),
      payload: (root, round) => ({
        hook_event_name: 'PostToolUse',
        ...callOf(tool, root, round),
        tool_response: run(root, round),
        duration_ms: 12,
      }),
    },
  ];
}

function sessionStart(name: string, id: string): Case {
  return {
    name,
    kind: 'edge',
    target: 4,
    appends: only('session.started'),
    payload: (_, round) => ({ hook_event_name: 'SessionStart', source: 'startup', session_id: `${id}-${round}` }),
  };
}

/** A round runs these in order. */
export const CASES: Case[] = [
  sessionStart('Session start', 'first'),
  {
    name: 'Prompt',
    kind: 'tool',
    target: 2,
    appends: /"turn.started"/,
    payload: () => ({ hook_event_name: 'UserPromptSubmit', prompt: 'Make sign-in refuse an empty name.' }),
  },
  // The lessons have to be derived anew, since no stop has done so after the last event.
  sessionStart('Session start, while another works', 'second'),
  ...TOOLS.flatMap(beforeAndAfter),
  {
    name: 'End of a batch',
    kind: 'tool',
    target: 2,
    appends: /^(.*"suggestion\..*\n)*$/,
    payload: (root, round) => ({
      hook_event_name: 'PostToolBatch',
      tool_calls: [{ ...callOf(READ, root, round), tool_response: SOURCE }],
    }),
  },
  { name: 'Stop', kind: 'edge', target: 4, appends: /"turn.ended"/, payload: () => ({ hook_event_name: 'Stop' }) },
];
