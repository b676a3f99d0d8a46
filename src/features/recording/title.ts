/** What a person recognises a session by: its branch, intent, most changed files and commit subjects. */
import type { Syntax } from '../../analysis/shell/types.js';
import { type ShellIdentified, syntaxOf } from '../../events/shells.js';
import type { SessionEvent, ToolCompleted } from '../../events/types.js';
import { changesFiles } from '../../events/values.js';
import { pushCapped } from '../../platform/lists.js';
import { clip, oneLine } from '../../platform/text.js';
import type { SessionProjection } from '../../store/index.js';
import { type Commits, commitsShownBy } from './commits.js';

const MOST = { open: 16, files: 24, commits: 10 };
const SUBJECT_CHARS = 100;
const PATH_CHARS = 32;

export interface Title {
  /** The last branch that the main agent was on. */
  branch?: string;
  intent?: string;
  /** Past the limit, a new file takes the place of the one with the fewest edits. */
  files: { path: string; edits: number }[];
  /** The latest, oldest first. */
  commits: { subject: string; callId: string; branch?: string }[];
  /** Running calls that may change files or commit. */
  open: { callId: string; files?: string[]; command?: string; syntax?: Syntax }[];
  identified?: Pick<ShellIdentified, 'callId' | 'syntax'>;
}

function noteEdit({ files }: Title, path: string): void {
  const held = files.find((file) => file.path === path);
  if (held) held.edits++;
  else if (files.push({ path, edits: 1 }) > MOST.files) {
    const fewest = Math.min(...files.map(({ edits }) => edits));
    const at = files.findIndex(({ edits }) => edits === fewest);
    files.splice(at === MOST.files ? 0 : at, 1);
  }
}

/** A call's `commit.made` takes the place of what its stored command showed. */
function noteCommits(title: Title, callId: string, { subjects, amends }: Commits): void {
  const { branch } = title;
  const others = title.commits.filter((commit) => commit.callId !== callId && !subjects.includes(commit.subject));
  if (amends && others.length === title.commits.length && others.at(-1)?.branch === branch) others.pop();
  for (const subject of subjects)
    pushCapped(others, { subject: clip(subject, SUBJECT_CHARS), callId, branch }, MOST.commits);
  title.commits = others;
}

function complete(title: Title, { callId, status, changes }: ToolCompleted): void {
  const at = title.open.findIndex((call) => call.callId === callId);
  const call = at < 0 ? undefined : title.open.splice(at, 1)[0];
  const worked = status === 'ok' ? call : undefined;
  for (const path of changes?.map((change) => change.path) ?? worked?.files ?? []) noteEdit(title, path);
  const commits = worked?.command && commitsShownBy(worked.command, worked.syntax);
  if (commits) noteCommits(title, callId, commits);
}

export function evolveTitle(title: Title, event: SessionEvent): Title {
  switch (event.type) {
    case 'branch.entered':
      if (!event.agent) title.branch = event.branch ?? title.branch;
      break;
    case 'intent.selected':
      if (!event.agent || !title.intent) title.intent = event.intent;
      break;
    case 'shell.identified':
      title.identified = { callId: event.callId, syntax: event.syntax };
      break;
    case 'tool.requested': {
      const files = changesFiles(event.kind) ? event.files : undefined;
      const command = event.command?.includes(' commit ') ? event.command : undefined;
      const syntax = syntaxOf(event, title.identified);
      if (files || command) pushCapped(title.open, { callId: event.callId, files, command, syntax }, MOST.open);
      break;
    }
    case 'tool.completed':
      if (event.intent && (!event.agent || !title.intent)) title.intent = event.intent;
      complete(title, event);
      break;
    case 'commit.made':
      noteCommits(title, event.callId, event);
      break;
  }
  return title;
}

export const TITLE: SessionProjection<Title> = {
  over: 'session',
  name: 'title',
  initial: () => ({ files: [], commits: [], open: [] }),
  evolve: evolveTitle,
};

/** The most changed first. */
export const changedMost = ({ files }: Title): string[] =>
  files.toSorted((a, b) => b.edits - a.edits).map(({ path }) => path);

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** Words a long path by its file's name, unless another of `paths` has that name too. */
export function shortPaths(paths: readonly string[]): string[] {
  const isUnique = (path: string): boolean => paths.filter((other) => nameOf(other) === nameOf(path)).length === 1;
  return paths.map((path) => (path.length > PATH_CHARS && isUnique(path) ? nameOf(path) : path));
}

/**
 * One line that is safe to print, as in `fix/login · INT-002 Sign-in · src/a.ts, src/b.ts, … · "Fix the redirect"`.
 * Empty if nothing is known. `intents` give the intent its name.
 */
export function titleOf(title: Title, intents: readonly { id: string; name: string }[] = []): string {
  const { branch, intent, commits } = title;
  const name = intents.find(({ id, name }) => id === intent && name !== id)?.name;
  const files = changedMost(title);
  const subjects = commits.map(({ subject }) => `"${subject}"`).reverse();
  const parts = [
    branch,
    name ? `${intent} ${clip(name, SUBJECT_CHARS)}` : intent,
    [...shortPaths(files.slice(0, 3)), ...(files.length > 3 ? ['…'] : [])].join(', '),
    [...subjects.slice(0, 2), ...(subjects.length > 2 ? ['…'] : [])].join(', '),
  ];
  return oneLine(parts.filter(Boolean).join(' · '));
}
