import { join } from 'node:path';
import { whoIsLive } from '../../src/features/team/who.js';
import { Repo, scratch } from '../support/repo.js';

/** A linked work tree of `repo`, by default on a new branch. */
export function workTree(repo: Repo, branch: string, options = ['-b', branch]) {
  const root = join(scratch(), 'tree');
  repo.git('worktree', 'add', '-q', ...options, root);
  return new Repo(root, repo.home);
}

export const who = (repo: Repo) => whoIsLive(repo.store);
export const liveIds = (repo: Repo) =>
  who(repo)
    .map(({ session }) => session)
    .sort();
