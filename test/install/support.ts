import { lstatSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { HOSTS, nameOf } from '../../src/hosts/index.js';
import { Repo, scratch } from '../support/repo.js';

export const ALL_HOSTS = ['--host', ...HOSTS.map(nameOf)];

/** A repository with `files` committed, before `orch init`. */
export function repoWith(files: Record<string, string> = {}) {
  const repo = new Repo(join(scratch(), 'project'));
  repo.git('init', '-q', '-b', 'main');
  for (const [file, text] of Object.entries(files)) repo.write(file, text);
  repo.commit();
  return repo;
}

export function link(repo: Repo, name: string, target: string) {
  mkdirSync(dirname(repo.path(name)), { recursive: true });
  symlinkSync(target, repo.path(name));
}

/** Every name below `dir`, with each file's text. */
export function contentsOf(dir: string) {
  return Object.fromEntries(
    readdirSync(dir, { withFileTypes: true }).map(({ name }) => {
      const [path, stats] = [join(dir, name), lstatSync(join(dir, name))];
      return [name, stats.isDirectory() ? contentsOf(path) : stats.isFile() && readFileSync(path, 'utf8')];
    }),
  );
}

export const seenByGit = (repo: Repo) => repo.git('status', '--porcelain', '-uall');

/** What `doctor` has against these subjects. */
export const complaints = (repo: Repo, ...subjects: string[]) =>
  repo.json('doctor').findings.filter(({ level, subject }) => level !== 'ok' && subjects.includes(subject));

/** Runs a development dependency in the repository. */
export function runTool(repo: Repo, name: string, ...args: string[]) {
  const { status, stdout, stderr } = repo.run(
    fileURLToPath(new URL(`../../node_modules/.bin/${name}`, import.meta.url)),
    args,
  );
  return status === 0 ? 'passes' : stdout + stderr;
}
