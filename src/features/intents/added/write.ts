/** Two insertions at one place of a file always conflict, so a new intent waits in a file of its own. */
import { existsSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../platform/errors.js';
import { namesIn, readText, statOf, writeAtomic } from '../../../platform/files.js';
import { git, gitLines, ignoredAmong, isTracked } from '../../../platform/git.js';
import { requireGit } from '../../../platform/git-obstacle.js';
import { hasStash } from '../../../platform/git-refs.js';
import { unlinked } from '../../../platform/links.js';
import { sumOf } from '../../../platform/lists.js';
import { ORCHESTRATION, type Project } from '../../../platform/project.js';
import { shortHash } from '../../../platform/sha256.js';
import { everyWorkTree } from '../../../platform/work-trees.js';
import { block } from '../../../platform/yaml/splice.js';
import { addIntent, addPointer } from '../file/edit.js';
import type { IntentEntry } from '../file/format.js';
import { MAX_BYTES, parseAdded } from '../file/parse.js';
import { rewriteIntents } from '../file/rewrite.js';
import { ADDED_FOLDER, type Added, findIntent, type Intent, LIST_FILE } from '../intent.js';
import { requireIntents } from '../load.js';
import { outranked, requireRoom, withinLimits } from './read.js';

const HEADING = /^# .* waits here for "orch intent fold"\.\r?\n/;

const pathOf = (project: Project, file: string): string => unlinked(project, join(project.dir, file));

/** Whether a change to the list may meet another in a merge. */
export function mayBeMerged(project: Project): boolean {
  const { root, repository } = project;
  requireGit(repository);
  if (!repository || !isTracked(root, ORCHESTRATION)) return false;
  if (ignoredAmong(root, [`${ORCHESTRATION}/${LIST_FILE}`]).length > 0) return false;
  const head = git(root, ['symbolic-ref', '-q', 'HEAD'])?.trim();
  const branches = gitLines(root, ['for-each-ref', '--count=2', '--format=%(refname)', 'refs/heads', 'refs/remotes']);
  return (
    branches.some((branch) => branch !== head) ||
    gitLines(root, ['remote']).length > 0 ||
    everyWorkTree(project).length > 1 ||
    hasStash(repository)
  );
}

/** The name has a hash of the text, so two branches that add one id differently do not write one file. */
export function addApart(project: Project, entry: IntentEntry): Intent {
  const body = block(entry, '');
  const stem = entry.id.replace(/[^A-Za-z\d]+/g, '-').replace(/^-|-$/g, '') || 'intent';
  const file = `${ADDED_FOLDER}/${stem.slice(0, 40)}-${shortHash(body).slice(0, 8)}.yaml`;
  const text = `# ${stem} waits here for "orch intent fold".${body}\n`;
  const intent = parseAdded(text, file);
  const added = withinLimits([...(requireIntents(project).added ?? []), intent]);
  requireRoom(
    added.length,
    sumOf(added, (one) => statOf(pathOf(project, one.file))?.size ?? Buffer.byteLength(text)),
  );
  const path = pathOf(project, file);
  if (existsSync(path)) throw new InputError(`${ORCHESTRATION}/${file} exists, and holds another intent; rename it`);
  rewriteIntents(project, addPointer, () => true);
  writeAtomic(path, text);
  // As a change to the list would be, it is then taken by `git commit -a` and `git stash`.
  git(project.root, ['add', '--force', '--', `${ORCHESTRATION}/${file}`]);
  return intent;
}

const termsOf = (intent: Intent | undefined): string => JSON.stringify({ ...intent, file: undefined });

function moveIntoList(project: Project, intent: Added): void {
  const { id, name, status, scope, constraints, criteria, file } = intent;
  const fields = Object.entries({ name, status, owned_scope: scope, constraints, acceptance_criteria: criteria });
  const entry = { id, ...Object.fromEntries(fields.filter(([, value]) => value.length > 0)) };
  const written = readText(pathOf(project, file), MAX_BYTES)?.replace(HEADING, '');
  rewriteIntents(
    project,
    (text) => addIntent(text, entry, written),
    (after) => termsOf(findIntent(after, id)) === termsOf(intent),
    id,
  );
}

/** Moves the waiting intents into the list. A file whose id the list has already is `dropped`. */
export function fold(project: Project): { folded: string[]; dropped: string[] } {
  const intents = requireIntents(project);
  const losers = outranked(intents);
  const twin = losers.find(({ by }) => by);
  if (twin)
    throw new InputError(
      `${twin.by} and ${twin.loser.file} in ${ORCHESTRATION} both add ${twin.loser.id}; delete one, or change its id`,
    );
  const dropped = losers.map(({ loser }) => loser.file);
  const folded: string[] = [];
  for (const intent of intents.added ?? []) {
    if (!dropped.includes(intent.file)) {
      moveIntoList(project, intent);
      folded.push(intent.id);
    }
    rmSync(pathOf(project, intent.file));
  }
  const dir = pathOf(project, ADDED_FOLDER);
  if (intents.added && namesIn(dir).length === 0) rmdirSync(dir);
  return { folded, dropped };
}
