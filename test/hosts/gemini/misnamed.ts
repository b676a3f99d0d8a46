/** Paths that the client corrects. The real one is held to the same table. */

/** Added to a project. */
export const TREE = {
  '.gitignore': 'build/\n',
  '.geminiignore': 'vendor/\n',
  '@types/own.ts': 'old\n',
  'lib/a b.ts': 'old\n',
  'lib/deep/only.ts': 'old\n',
  'lib/deep/twice.ts': 'old\n',
  'lib/other/twice.ts': 'old\n',
  'build/only.ts': 'old\n',
  'vendor/only.ts': 'old\n',
};

const read = (file_path: string) => ({ tool: 'read_file', input: { file_path } });
const write = (file_path: string) => ({ tool: 'write_file', input: { file_path, content: 'new\n' } });
const replace = (file_path: string, old_string = 'old') => ({
  tool: 'replace',
  input: { file_path, instruction: 'Change it', old_string, new_string: 'old and new' },
});

/** Each call, and the file that it is about. */
export const MISNAMED: [call: { tool: string; input: Record<string, unknown> }, file: string][] = [
  [read('@lib/deep/only.ts'), 'lib/deep/only.ts'],
  [read('@/lib/a%20b.ts'), 'lib/a b.ts'],
  [read('@types/own.ts'), '@types/own.ts'],
  [write('@fresh/a.ts'), 'fresh/a.ts'],
  [write('@types/fresh.ts'), '@types/fresh.ts'],
  [write('lib%2Fescaped.ts'), 'lib/escaped.ts'],
  [write('lib/100%.ts'), 'lib/100%.ts'],
  [replace('only.ts'), 'lib/deep/only.ts'],
  [replace('@other/twice.ts'), 'lib/other/twice.ts'],
  [replace('lib/a%20b.ts'), 'lib/a b.ts'],
  [replace('twice.ts'), 'twice.ts'],
  [replace('own.ts', ''), 'own.ts'],
];
