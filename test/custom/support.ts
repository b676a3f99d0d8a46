import { existsSync } from 'node:fs';
import { readFaults } from '../../src/engine/faults.js';
import { Repo } from '../support/repo.js';

export const fileOf = (name: string) => `.orchestration/middleware/${name}.mjs`;
export const APPROVALS = '.git/orch/trusted-middleware.json';

/** A module that leaves the file `ran` when it loads, and denies every call with this reason. */
export const denying = (reason: string) => `
  import { writeFileSync } from 'node:fs';
  writeFileSync('ran', '');
  export default { name: 'denying', pre: () => ({ deny: ${JSON.stringify(reason)} }) };`;

export const hasRun = (repo: Repo) => existsSync(repo.path('ran'));
export const faults = (repo: Repo) => readFaults(repo.project).map(({ message }) => message);

/** Writes these modules, and names them in the registry in this order. */
export function declare(repo: Repo, modules: Record<string, string | Buffer>) {
  for (const [name, text] of Object.entries(modules)) repo.write(fileOf(name), text);
  const entries = Object.keys(modules).map((name) => [name, { module: `./middleware/${name}.mjs` }]);
  repo.configure({ custom: Object.fromEntries(entries) });
  return repo;
}

/** A repository with these modules approved. */
export function trusted(modules: Record<string, string | Buffer>, files: Record<string, string> = {}) {
  const repo = declare(Repo.create(files), modules);
  const { status, stderr } = repo.orch('trust');
  if (status !== 0) throw new Error(stderr);
  return repo;
}
