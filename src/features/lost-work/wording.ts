import { isAbsolute, join, relative } from 'node:path';
import type { Place } from '../../engine/workspace/workspace.js';
import type { GitState } from '../../platform/git-state.js';
import { toPosix } from '../../platform/project.js';
import { shellWord } from '../../platform/shell-word.js';
import { listed, oneLine } from '../../platform/text.js';
import type { Presence } from '../team/registry.js';
import type { Discard } from './discards.js';

const SHOWN_SESSIONS = 3;
const SHOWN_FILES = 8;
export const NAMED_OWN = 30;

/** What a command would take. Paths are from the top of `git`. */
export interface Loss {
  verb: string;
  discard: Discard;
  git: GitState;
  theirs: { by: Presence; paths: string[] }[];
  /** Changed by the caller, and by no other live session. */
  own: string[];
}

/** The command for the caller's own files, to be run where its shell is. */
function narrowed({ git, own }: Loss, narrower: string, start: Place, isInside: boolean): string {
  const spelled = (path: string): string => toPosix(isInside ? relative(start.absolute, join(git.top, path)) : path);
  const paths = own.slice(0, NAMED_OWN).map(spelled);
  const way = relative(start.absolute, git.top);
  const options = [
    !isInside && `-C ${shellWord(toPosix(isAbsolute(way) ? git.top : way))}`,
    paths.some((path) => /^:|[*?[\\]/.test(path)) && '--literal-pathspecs',
  ];
  return ['git', ...options.filter(Boolean), narrower, '--', ...paths.map(shellWord)].join(' ');
}

/** `isInside` says that the shell starts in the work tree of the loss. */
export function lossMessage(loss: Loss, start: Place, isInside: boolean): string {
  const { verb, discard, theirs, own } = loss;
  const { narrower, advice, hides } = discard;
  const whose = theirs.map(
    ({ by: { host, session, intent }, paths }) =>
      `${listed(paths, SHOWN_FILES)} (${host} session ${session}${intent ? `, intent ${intent}` : ''})`,
  );
  const who = theirs.length > 1 ? 'other live sessions' : 'another live session';
  const which = own.length > NAMED_OWN ? `the first ${NAMED_OWN} of your own files` : 'only your own changes';
  const way =
    own.length > 0
      ? `To ${hides ? 'stash' : 'discard'} ${which}, run: ${narrowed(loss, narrower ?? '', start, isInside)}`
      : `No file here has only your changes. Name any other that you mean, as in "git ${narrower} -- FILE", or ask the user.`;
  return [
    `orch: "git ${verb}" would ${hides ? 'hide' : 'discard'} uncommitted changes of ${who}: ${listed(whose, SHOWN_SESSIONS)}.`,
    ...(narrower ? [way] : []),
    ...(advice ? [advice] : []),
  ]
    .map(oneLine)
    .join('\n');
}
