/** Repositories whose wiring is old or stale. */
import { existsSync } from 'node:fs';
import { Repo, scratch } from '../../support/repo.js';

export const HOOK_FILE = '.github/hooks/orch.json';
export const CLAUDE_FILE = '.claude/settings.local.json';
export const OLD_SHARED = 'if command -v orch >/dev/null 2>&1; then orch hook claude; fi';

export function repoWith(files: Record<string, string> = {}) {
  const repo = new Repo(`${scratch()}/project`);
  repo.git('init', '-q', '-b', 'main');
  for (const [file, text] of Object.entries(files)) repo.write(file, text);
  repo.commit('Start');
  return repo;
}

export function wiredFor(...hosts: string[]) {
  const repo = repoWith();
  repo.json('init', '--host', ...hosts);
  return repo;
}

/** Has the hooks and the server name another path. */
export function replaceIn(repo: Repo, path: string, other: string) {
  for (const file of [HOOK_FILE, CLAUDE_FILE, '.mcp.json', '.github/mcp.json'])
    if (existsSync(repo.path(file))) repo.write(file, repo.read(file).replaceAll(path, other));
}

/** Gives all of Claude Code's hooks this command. */
export function rewire(repo: Repo, command: string, args?: string[]) {
  const settings = JSON.parse(repo.read(CLAUDE_FILE));
  for (const event of Object.keys(settings.hooks)) Object.assign(settings.hooks[event][0].hooks[0], { command, args });
  repo.write(CLAUDE_FILE, JSON.stringify(settings, null, 2));
}
