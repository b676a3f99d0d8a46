import { groupBy } from '../support/lists.js';

/** Folder names that say where code lives, not what it is about. */
const GENERIC = new Set(
  'src lib app apps pkg packages internal cmd source main java test tests __tests__ spec'.split(' '),
);

function foldersOf(path: string): string[] {
  const parts = path.split('/').slice(0, -1);
  return parts.map((_, depth) => parts.slice(0, depth + 1).join('/'));
}

/** The deepest folder that holds most of `files`. */
export function commonFolder(files: readonly string[]): string | undefined {
  const shares = groupBy(files.flatMap(foldersOf), (folder) => folder);
  const holding = [...shares].filter(([, held]) => held.length >= files.length * 0.6).map(([folder]) => folder);
  return holding.sort((a, b) => b.length - a.length)[0];
}

/** What the files are about, as a noun phrase: "the auth module". */
export function subjectOf(files: readonly string[], queries: readonly string[]): string {
  const name = commonFolder(files)
    ?.split('/')
    .findLast((part) => !GENERIC.has(part) && part !== '..');
  if (name && files.length > 1) return `the ${name} module`;
  const query = queries.at(-1);
  if (query) return `the code around ${JSON.stringify(query)}`;
  if (files.length === 0) return 'this repository';
  return files.length === 1 ? `${files[0]}` : `${files.at(-1)} and the files that go with it`;
}
