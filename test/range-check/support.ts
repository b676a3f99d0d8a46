import { expect } from 'vitest';
import { chooseTarget } from '../../src/features/range-check/target.js';
import { judgeTarget } from '../../src/features/range-check/verdict.js';
import { CLI, Repo } from '../support/repo.js';

export const FILES = { 'src/a.ts': 'one\n', 'src/b.ts': 'one\n', 'api/a.py': 'one\n' };

/** An agent at work on the branch `topic`. Its hooks and git are real, and its checks' outcomes are scripted. */
export class Branch {
  readonly session;
  private edits = 0;

  constructor(readonly repo: Repo) {
    this.session = repo.quickSession();
    this.session.start();
  }

  static of(files: Record<string, string> = {}) {
    const repo = Repo.create({ ...FILES, ...files });
    repo.git('switch', '-qc', 'topic');
    return new Branch(repo);
  }

  edit(file = 'src/a.ts', text = `edit ${++this.edits}\n`) {
    if (this.repo.run('test', ['-f', file]).status === 0) this.session.read(file);
    this.session.write(file, text);
    return this;
  }

  pass(command = 'npm test') {
    this.session.shell(command);
    return this;
  }

  fail(command = 'npm test') {
    this.session.shell(command, () => ({ status: 1, output: 'it went wrong' }));
    return this;
  }

  /** The agent types `command`, and a real shell runs `does`. */
  sh(command: string, does = command) {
    this.session.shell(command, () => {
      const { stdout, stderr, status } = this.repo.run('sh', ['-c', does]);
      return { output: stdout + stderr, status: status ?? 1 };
    });
    return this;
  }

  /** The person commits all that there is. */
  commit() {
    this.repo.commit();
    return this;
  }
}

/** In this process, which is quicker than the built command. */
export function judged(repo: Repo, range: string | undefined = 'main..HEAD') {
  const { project } = repo;
  const { findings } = judgeTarget(project, chooseTarget(project, { range }));
  return {
    findings: findings.filter(({ isWarning }) => !isWarning),
    warnings: findings.filter(({ isWarning }) => isWarning),
  };
}

export const kindsOf = (findings: { kind: string }[]) => findings.map(({ kind }) => kind);

/** Runs the first command that a fix quotes, in a shell that has `orch`. */
export function follow(repo: Repo, fix = '', which = /"((?:orch|git) [^"]+)"/) {
  const [, command] = which.exec(fix) ?? [];
  const { status, stderr } = repo.run('sh', ['-c', `orch() { "${process.execPath}" "${CLI}" "$@"; }; ${command}`]);
  expect(status, `${command}: ${stderr}`).toBe(0);
}
