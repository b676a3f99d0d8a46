/** `init --local`, and the way back. */
import { copyFileSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { REGISTRY_FILE } from '../../engine/settings/settings.js';
import { INTENTS_FILE } from '../../features/intents/load.js';
import { ignores, placeOf } from '../../hosts/install/git-view.js';
import { type Change, Plan } from '../../hosts/install/plan.js';
import { readReceipt, writeReceipt } from '../../hosts/install/receipt.js';
import { takeBack } from '../../hosts/install/undo.js';
import { InputError } from '../../platform/errors.js';
import { writeAtomic } from '../../platform/files.js';
import { gitLines, isTracked } from '../../platform/git.js';
import { unlinked } from '../../platform/links.js';
import { isLocalOnly, localOnlyMark } from '../../platform/local-only.js';
import { ORCHESTRATION, type Project } from '../../platform/project.js';
import { mainCheckout } from '../../platform/work-trees.js';

interface Flags {
  local?: boolean;
  shared?: boolean;
  trackLessons?: boolean;
}

/** Whether this run keeps `orch` from git: as asked, or else as the last run did. Throws where that cannot be done. */
export function chooseLocal(project: Project, { local, shared, trackLessons }: Flags): boolean {
  if (shared || !(local || isLocalOnly(project))) return false;
  if (!project.repository)
    throw new InputError('--local hides orch from git, and this is no git repository. Run "git init" first.');
  if (isTracked(project.root, ORCHESTRATION))
    throw new InputError(
      `git already tracks ${ORCHESTRATION}, so it cannot be kept local. To record for the team, run "orch init --shared". ` +
        `To take it out of git for everyone, run "git rm -r --cached ${ORCHESTRATION}" first.`,
    );
  if (trackLessons) throw new InputError('git tracks nothing of orch in this clone. Add --shared to change that.');
  return true;
}

/** Kept out of the receipt, since the folder outlives an uninstall. */
export function excludeFolder(project: Project, excluded: boolean): void {
  const plan = new Plan(project);
  plan.exclude(project.dir, excluded);
  plan.apply();
}

/** Gives whether git's view may have changed. */
export function setLocalOnly(project: Project, isLocal: boolean): boolean {
  if (!isLocal && !isLocalOnly(project)) return false;
  excludeFolder(project, isLocal);
  if (isLocal) writeAtomic(localOnlyMark(project), '');
  else rmSync(localOnlyMark(project));
  return true;
}

/** Undoes what an earlier, shared `init` put in the team's files and nobody has committed. */
export function takeBackWhatGitSees(project: Project): Change[] {
  if (isLocalOnly(project)) return [];
  const receipt = readReceipt(project);
  const seen = receipt.files.filter(({ file }) => {
    const place = placeOf(project, resolve(project.root, file));
    return (
      place !== undefined &&
      !ignores(place) &&
      gitLines(place.top, ['--literal-pathspecs', 'status', '--porcelain', '--', place.name]).length > 0
    );
  });
  const changes = takeBack(project, seen);
  writeReceipt(project, { ...receipt, files: receipt.files.filter((entry) => !seen.includes(entry)) });
  return changes;
}

/** Git brings no settings to a new work tree, and the defaults could store what the person's patterns would mask. */
export function seedFromMainCheckout(project: Project): void {
  const main = mainCheckout(project);
  if (!main) return;
  for (const { name } of [REGISTRY_FILE, INTENTS_FILE]) {
    const [from, to] = [unlinked(main, join(main.dir, name)), join(project.dir, name)];
    if (!existsSync(from) || existsSync(to)) continue;
    mkdirSync(project.dir, { recursive: true });
    copyFileSync(from, to);
  }
}
