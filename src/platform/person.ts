/** Who is at work: a pseudonym of the identity that git would give their commits. */
import { readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { readCache, writeCache } from './cache-file.js';
import { statOf } from './files.js';
import { gitBytes } from './git.js';
import { headFile } from './git-refs.js';
import { unique } from './lists.js';
import type { Project } from './project.js';
import { sha256, shortHash } from './sha256.js';

export type Variables = Readonly<Record<string, string | undefined>>;

const PSEUDONYM_DIGITS = 16;
const TIMEOUT_MS = 2000;

/** What the identity depends on, beside git's files. */
export const IDENTITY_VARIABLES = [
  ...['GIT_AUTHOR_EMAIL', 'GIT_AUTHOR_NAME', 'EMAIL'],
  ...['HOME', 'XDG_CONFIG_HOME', 'GIT_CONFIG_GLOBAL', 'GIT_CONFIG_SYSTEM', 'GIT_CONFIG_NOSYSTEM'],
];

interface Setting {
  /** Empty for one that the environment gives. */
  file: string;
  key: string;
  value: string | undefined;
}

/** This process's environment, with the identity of `theirs`. A hook client sends an unset variable as an empty one. */
function environmentWith(theirs: Variables): Variables {
  return { ...process.env, ...Object.fromEntries(IDENTITY_VARIABLES.map((name) => [name, theirs[name] || undefined])) };
}

/** In git's order, so the last of a key holds. Undefined when git fails. */
function readSettings({ root, repository }: Project, env: Variables): Setting[] | undefined {
  const top = repository?.top ?? root;
  const listed = gitBytes(top, ['config', '--list', '--show-origin', '-z'], undefined, TIMEOUT_MS, env)?.toString();
  if (listed === undefined) return undefined;
  return [...listed.matchAll(/(?:file:([^\0]*)|[^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g)].map(
    ([, file, key = '', value]) => ({ file: file ? resolve(top, file) : '', key, value }),
  );
}

function tidy(text: string | undefined): string {
  return (text ?? '').normalize('NFC').replace(/[<>]/g, '').replace(/\s+/g, ' ').trim().toLowerCase();
}

/** The author's address, or else their name. What git would guess from the login and the host name is no identity. */
function pseudonymFrom(settings: readonly Setting[], env: Variables): string | undefined {
  const last = (key: string): Setting | undefined => settings.findLast((setting) => setting.key === key);
  const configured = (field: string): (string | undefined)[] =>
    ['author', 'user'].map((section) => last(`${section}.${field}`)?.value);
  const configOnly = last('user.useconfigonly');
  const readsEmail = !configOnly || /^(false|no|off|0|)$/i.test(configOnly.value ?? 'true');
  const addresses = [env.GIT_AUTHOR_EMAIL, ...configured('email'), readsEmail ? env.EMAIL : undefined];
  const identity = [...addresses, env.GIT_AUTHOR_NAME, ...configured('name')].map(tidy).find(Boolean);
  // The prefix keeps it from matching the plain hashes of addresses that avatar services publish.
  return identity && sha256(`orch person\0${identity}`).slice(0, PSEUDONYM_DIGITS);
}

/** The pseudonym of whoever runs this process. Undefined with no git identity. It starts git, and writes nothing. */
export function personIn(project: Project): string | undefined {
  const env = environmentWith(process.env);
  return pseudonymFrom(readSettings(project, env) ?? [], env);
}

/** The files that git looks for, whether or not they exist. */
function usualFiles({ repository }: Project, env: Variables): string[] {
  const home = env.HOME ?? env.USERPROFILE ?? '';
  return [
    env.GIT_CONFIG_SYSTEM ?? '/etc/gitconfig',
    env.GIT_CONFIG_GLOBAL ?? join(home, '.gitconfig'),
    join(env.XDG_CONFIG_HOME ?? join(home, '.config'), 'git', 'config'),
    ...(repository ? [join(repository.commonDir, 'config'), join(repository.gitDir, 'config.worktree')] : []),
  ];
}

/** The files that `settings` came from, those that they may include, and HEAD if the branch decides that. */
function filesBehind({ repository }: Project, settings: readonly Setting[], env: Variables): string[] {
  const files = settings.flatMap(({ file, key, value = '' }) => {
    if (!/^include(if\..*)?\.path$/.test(key)) return file;
    const included = value.startsWith('~/') ? join(env.HOME ?? '', value.slice(2)) : resolve(dirname(file), value);
    const byBranch = repository && key.startsWith('includeif.onbranch:');
    return [file, included, byBranch ? headFile(repository) : ''];
  });
  return unique(files.filter(Boolean));
}

function contentOf(file: string): string {
  try {
    return statOf(file)?.isFile() ? readFileSync(file, 'utf8') : '';
  } catch {
    return '';
  }
}

interface Remembered {
  /** Beside the usual ones. */
  files: string[];
  stamp: string;
  person?: string;
}

/** For hooks: the pseudonym under the `sender`'s environment. Git starts only when that, or a file of git's, is new. */
export function rememberedPerson(project: Project, sender: Variables): string | undefined {
  const env = environmentWith(sender);
  const names = unique([...IDENTITY_VARIABLES, ...Object.keys(env).filter((name) => name.startsWith('GIT_CONFIG'))]);
  const path = join(project.cache, `person-${shortHash(JSON.stringify(names.map((name) => [name, env[name]])))}`);
  const [held, usual] = [readCache<Remembered>(path), usualFiles(project, env)];
  // Taken before git reads the files, so that a change in between is seen by the next call.
  const stamp = sha256(JSON.stringify([project.root, ...[...usual, ...(held?.files ?? [])].map(contentOf)]));
  if (held?.stamp === stamp) return held.person;
  const settings = readSettings(project, env);
  if (!settings) return held?.person ?? pseudonymFrom([], env);
  const person = pseudonymFrom(settings, env);
  // Git leaves out the settings of a repository that it refuses, and says nothing.
  const isPartial = project.repository && !settings.some(({ key }) => key === 'core.repositoryformatversion');
  if (isPartial) return held?.person ?? person;
  const files = filesBehind(project, settings, env).filter((file) => !usual.includes(file));
  writeCache(path, { files, stamp, person } satisfies Remembered);
  return person;
}
