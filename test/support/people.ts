import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { IDENTITY_VARIABLES } from '../../src/platform/person.js';
import { Repo, scratch } from './repo.js';

/** Leaves git to find the author in its settings. */
export function withoutIdentity(repo: Repo) {
  delete repo.env.GIT_AUTHOR_NAME;
  delete repo.env.GIT_AUTHOR_EMAIL;
  return repo;
}

/** A clone on another machine, whose global git settings name its owner. */
export function cloneFor(origin: Repo, address: string, ...options: string[]) {
  const repo = withoutIdentity(new Repo(join(scratch(), 'clone')));
  repo.git('config', '--global', 'user.name', 'Some Body');
  repo.git('config', '--global', 'user.email', address);
  repo.git('clone', '-q', ...options, `file://${origin.root}`, '.');
  return repo;
}

export function pull(into: Repo, from: Repo) {
  for (const repo of [into, from]) repo.commit();
  into.git('pull', '-q', '--no-rebase', from.root, 'main');
}

/** Gives this process the git identity of the repository's processes, until the test ends. */
export function actAs(repo: Repo) {
  for (const name of IDENTITY_VARIABLES) vi.stubEnv(name, repo.env[name]);
  onTestFinished(() => void vi.unstubAllEnvs());
}
