import { groupBy, unique } from '../../platform/lists.js';

/** Names that say where code lives, not what it is about. */
const GENERIC = new Set(
  'src lib app apps pkg packages internal cmd source main java test tests __tests__ spec shared common utils ..'.split(
    ' ',
  ),
);
const KEYWORDS = /^(func|type|function|export|import|return|interface|struct|const|class|async|public|private|static)$/;

/** Tells a file from the folder or glob that a search may name. */
const isFile = (path: string): boolean => /[^/]\.\w+$|file$/.test(path) && !path.includes('*');

function foldersOf(path: string): string[] {
  const parts = path.split('/').slice(0, isFile(path) || path.includes('*') ? -1 : undefined);
  return parts.map((_, depth) => parts.slice(0, depth + 1).join('/'));
}

/** The deepest folder that holds most of `files`. */
function commonFolder(files: readonly string[]): string | undefined {
  const shares = groupBy(files.flatMap(foldersOf), (folder) => folder);
  const holding = [...shares].filter(([, held]) => held.length >= files.length * 0.6).map(([folder]) => folder);
  return holding.sort((a, b) => b.length - a.length)[0];
}

/** The most frequent word in the searches; the latest wins a tie. */
function termOf(queries: readonly string[]): string | undefined {
  const wordsOf = (query: string): string[] =>
    unique(query.replace(/\\./g, ' ').match(/[A-Za-z_][\w-]{3,39}\w/g) ?? []);
  const words = queries.toReversed().flatMap(wordsOf);
  const counts = groupBy(
    words.filter((word) => !KEYWORDS.test(word)),
    (word) => word,
  );
  return [...counts.values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

function filesNamed(files: readonly string[]): string | undefined {
  if (files.length < 2) return files[0];
  const [first, second] = unique(files.map((file) => file.slice(file.lastIndexOf('/') + 1)));
  if (!second) return `the ${first} files`;
  return files.length === 2 ? `${first} and ${second}` : `${first}, ${second} and ${files.length - 2} more`;
}

/** What the paths are about, as a noun phrase: "the auth module". */
export function subjectOf(paths: readonly string[], queries: readonly string[]): string {
  const folder = commonFolder(paths);
  const name = folder?.split('/').findLast((part) => !GENERIC.has(part));
  if (name && paths.length > 1)
    return name.startsWith('.') || name === 'docs' ? `the ${name} folder` : `the ${name} module`;
  const term = termOf(queries);
  if (term) return `the code around "${term}"`;
  return filesNamed(paths.filter(isFile)) ?? (folder ? `the ${folder} folder` : 'this repository');
}
