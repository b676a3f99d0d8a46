import { onTestFinished, vi } from 'vitest';
import { LESSONS } from '../../src/features/lessons/derive.js';
import { writeLessons } from '../../src/features/lessons/refresh.js';
import type { ScriptedSession } from '../../src/hosts/claude/scripted.js';
import { Repo, scratch } from '../support/repo.js';

export const FILE = '.orchestration/lessons/CLAUDE.md';
export const NOTES = '.orchestration/lessons/notes.md';

export const OK = { output: '', status: 0 };
export const PASS = { output: ' Test Files  1 passed (1)\n      Tests  4 passed (4)\n', status: 0 };
export const FAIL = {
  output: ' FAIL  a.test.ts > adds\n Test Files  1 failed (1)\n      Tests  1 failed | 3 passed (4)\n',
  status: 1,
};
export const error = (output: string, status = 1) => ({ output, status });
export const notFound = (program: string) => error(`bash: line 1: ${program}: command not found`, 127);

export const run = (session: ScriptedSession, command: string, result = OK) => session.shell(command, () => result);

/** Switched on without starting `orch init`, and with no suggestions to get in the way. */
export function quietRepo(files: Record<string, string> = {}) {
  const repo = new Repo(scratch());
  repo.git('init', '-q', '-b', 'main');
  repo.configure({ middleware: { delegation: { enabled: false } } });
  for (const [file, text] of Object.entries(files)) repo.write(file, text);
  return repo;
}

export const current = (repo: Repo) => writeLessons(repo.project, repo.store.aggregate(LESSONS.derive), 'nobody');
export const guardrails = (repo: Repo) => current(repo).lessons.guardrails;

export function stumbleOnPython(session: ScriptedSession) {
  run(session, 'python tool.py', notFound('python'));
  run(session, 'python3 tool.py');
}
export const PYTHON_LESSON = '`python` fails here (command not found); use `python3`.';

/** Sets this process's clock, which then keeps running. */
export function travelTo(time: string) {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(time), shouldAdvanceTime: true, advanceTimeDelta: 1 });
  onTestFinished(() => void vi.useRealTimers());
}
