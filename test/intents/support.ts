import { readdirSync, readFileSync } from 'node:fs';
import { Repo } from '../support/repo.js';

export const YAML = '.orchestration/active_intents.yaml';

export const INTENTS = `active_intents:
  - id: AUTH
    name: Rotate tokens
    status: in_progress
    owned_scope: ["auth/**", "!auth/keys/**", "shared.txt"]
    constraints: [Old tokens keep working]
    acceptance_criteria: [Tokens expire]
  - id: BILL
    name: Invoices
    owned_scope: ["billing/**", "shared.txt"]
  - id: OLD
    status: done
    owned_scope: ["docs/**"]
`;

export const FILES = {
  '.gitignore': 'build/\n*.log\n',
  'auth/a.txt': 'one\ntwo\nthree\n',
  'auth/keys/k.txt': 'key\n',
  'billing/b.txt': 'one\ntwo\nthree\n',
  'docs/d.txt': 'one\n',
  'shared.txt': 'one\ntwo\nthree\n',
};

export const governed = (files: Record<string, string> = {}) => Repo.create({ ...FILES, [YAML]: INTENTS, ...files });

/** A started session, which has selected `intent` if one is given. */
export function working(repo: Repo, intent?: string, id = 'session-1') {
  const session = repo.quickSession(id);
  session.start();
  if (intent) session.select(intent);
  return session;
}

type Session = ReturnType<typeof working>;

/** Runs the command in a real shell, unless the hook holds it. */
export const sh = (repo: Repo, session: Session, command: string) =>
  session.shell(command, () => {
    const { stdout, stderr, status } = repo.run('bash', ['-c', command]);
    return { output: stdout + stderr, status: status ?? 1 };
  });

let calls = 0;

/** What the hook says before a call that is never made. */
export const before = (session: Session, tool: string, input: object) =>
  session.send('PreToolUse', { tool_name: tool, tool_input: input, tool_use_id: `toolu_asked${++calls}` });

const SHAPES = new URL('../fixtures/intents/', import.meta.url);

export const shapes = readdirSync(SHAPES)
  .filter((file) => file.endsWith('.yaml'))
  .map((name) => ({
    name,
    text: readFileSync(new URL(name, SHAPES), 'utf8'),
    expected: JSON.parse(readFileSync(new URL(name.replace('.yaml', '.expected.json'), SHAPES), 'utf8')),
  }));
