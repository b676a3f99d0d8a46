import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, Repo, scratch } from '../support/repo.js';

export const save = (file: string) => `echo ${file} >> ${file} && git add -A && git commit -qm ${file}`;

/** Throws if the script fails. */
export function sh(repo: Repo, script: string) {
  const { status, stdout, stderr } = repo.run('/bin/sh', ['-ec', script]);
  if (status !== 0) throw new Error(`${script}: ${stderr}${stdout}`);
  return stdout.trim();
}

/** A repository with the file `a`, and `orch` set up in its folder `project`, all committed. */
export function repository({ init = '', project = '.' } = {}) {
  const top = new Repo(join(scratch(), 'top'));
  sh(top, `git init -q -b main ${init} && echo a > a`);
  new Repo(top.path(project), top.home).orch('init');
  top.commit();
  return top;
}

export function linkedWorkTree(repo: Repo, ...options: string[]) {
  const tree = new Repo(repo.path('../linked'), repo.home);
  repo.git('worktree', 'add', '-q', ...options, tree.root);
  return tree;
}

/** The script may call `orch`. */
export function installHook(repo: Repo, hook: string, script: string) {
  repo.write(`.git/hooks/${hook}`, `#!/bin/sh\norch() { "${process.execPath}" "${CLI}" "$@"; }\n${script}`);
  chmodSync(repo.path(`.git/hooks/${hook}`), 0o755);
}
