/** Lists uncommitted files before a command, so that what it goes on to change is known to be its own. */

import { gitStep } from '../../analysis/shell/git-step.js';
import { among } from '../../analysis/shell/programs/options.js';
import type { SimpleCommand } from '../../analysis/shell/types.js';
import type { Middleware, Outcome } from '../../engine/middleware.js';
import { fileKey } from '../../platform/fnv.js';
import { isFromOwnCommands } from '../authorship/authors.js';
import { callKey, commandsOf, runsGit, treesOf } from '../authorship/commands.js';
import { isGating } from './intent-gate.js';

const MAX_UNCOMMITTED = 500;
const HARMLESS = 'mkdir mktemp trap wait kill gh glab orch curl';
const APPLYING = 'apply cherry-pick revert merge';

/** Whether it may leave uncommitted changes in files that the line does not name. */
function isOpaque(command: SimpleCommand): boolean {
  const { program, effect, writes } = command;
  const verb = gitStep(command)?.verb;
  if (verb !== undefined) return among(APPLYING, verb);
  return effect === 'other' ? !among(HARMLESS, program) : effect === 'write' && writes.length === 0;
}

/** It takes a `git status`, so it runs only for the gate. It shares the switch of the record that it adds to. */
export const survey: Middleware = {
  name: 'authorship',
  stage: 'advise',

  pre(step): Outcome | undefined {
    const { files } = step.workspace;
    // What a stash brings back may be anyone's.
    if (!files || !commandsOf(step).some(isOpaque) || runsGit(step, 'stash') || !isGating(step)) return undefined;
    const { authorship } = files;
    const { session } = step.signal;
    const surveys = treesOf(step, files).flatMap((git) => {
      const status = git.isSmall ? git.status() : undefined;
      if (!status || status.size > MAX_UNCOMMITTED) return [];
      const { foreign } = authorship.commands(git.top, session);
      const isForeign = (path: string): boolean => !isFromOwnCommands(files, { git, path }, session, foreign);
      return { top: git.top, foreign: [...status.keys()].filter(isForeign).map(fileKey) };
    });
    const effect = (): void => {
      for (const { top, foreign } of surveys)
        authorship.keepCommands(top, { ...authorship.commands(top, session), foreign });
      const start = authorship.startOf(callKey(step));
      if (start) authorship.keepStart(callKey(step), { ...start, surveyed: surveys.map(({ top }) => top) });
    };
    return { effect };
  },
};
