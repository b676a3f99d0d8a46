/** A clone as release 1 left it: wired into four hosts, and in the middle of a session. */
import { createHash } from 'node:crypto';
import { linkSync, mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Repo } from '../support/repo.js';
import { emptyRepo, frozen, inPackage } from './support.js';

const TRACE = '.orchestration/agent_trace/';
const MEMORY = '.git/orch/files/';

/** Release 1's name for what it keeps about an absolute path: FNV-1a, from two seeds. */
function keyOf(path: string) {
  const fnv = (seed: number) =>
    path.split('').reduce((hash, unit) => Math.imul(hash ^ unit.charCodeAt(0), 0x01000193), seed);
  return [0x811c9dc5, 0x9e3779b9].map((seed) => (fnv(seed) >>> 0).toString(16).padStart(8, '0')).join('');
}

const shellWord = (word: string) => (/^[\w./:@+-]+$/.test(word) ? word : `'${word}'`);

/** Puts in what depends on the machine and the folder. */
function filled(repo: Repo, text: string) {
  const values: Record<string, (file: string) => string | number> = {
    NODE: () => process.execPath,
    DIST: () => inPackage('dist'),
    ROOT: () => repo.root,
    KEY: (file) => keyOf(repo.path(file)),
    SHA256: (file) => createHash('sha256').update(repo.read(file)).digest('hex'),
    INODE: (file) => statSync(repo.path(file)).ino,
    MTIME: (file) => statSync(repo.path(file)).mtimeMs,
    SIZE: (file) => statSync(repo.path(file)).size,
  };
  return text
    .replaceAll('{{NODE}} {{DIST}}/hook.cjs', [process.execPath, inPackage('dist/hook.cjs')].map(shellWord).join(' '))
    .replace(/\{\{([A-Z\d]+) ?([^}]*)\}\}/g, (_, name, file) => String(values[name](file)));
}

export function wiredByReleaseOne() {
  const repo = emptyRepo();
  const files = frozen('wired');
  const isState = (path: string) => /^\.git\/orch\/(?!claude\/)/.test(path);
  const isOpenSegment = (path: string) => /agent_trace\/\d/.test(path);
  const write = (wanted: (path: string) => boolean) => {
    for (const [path, text] of files.filter(([path]) => wanted(path))) {
      const name = path.startsWith(MEMORY) ? MEMORY + keyOf(repo.path(path.slice(MEMORY.length))) : path;
      repo.write(name, filled(repo, text));
    }
  };
  // Git has not seen the open segment, and the local state describes both it and git's index.
  write((path) => !isState(path) && !isOpenSegment(path));
  repo.commit('Start');
  write(isOpenSegment);
  write(isState);
  for (const [path] of files.filter(([path]) => /agent_trace\/.+\//.test(path))) {
    const kept = repo.path(path.replace(TRACE, '.git/orch/kept/'));
    mkdirSync(dirname(kept), { recursive: true });
    linkSync(repo.path(path), kept);
  }
  return repo;
}
