/** Builds `dist`, unless it was built from these very sources. */
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const INPUTS = ['package.json', 'tsconfig.json', 'tsup.config.ts', 'scripts', 'src'];
/** Caches are keyed by this id, so that no build ever reads what another wrote. */
const ID_MODULE = 'src/platform/build.generated.js';
/** Written last, so a build that was cut short is not taken for a finished one. */
const STAMP = 'dist/build-id';

function filesAt(path: string): string[] {
  if (!statSync(path).isDirectory()) return path.endsWith('.generated.js') ? [] : [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesAt(join(path, name)));
}

const holds = (path: string, text: string): boolean => existsSync(path) && readFileSync(path, 'utf8') === text;

const hash = createHash('sha256');
for (const path of INPUTS.flatMap(filesAt)) hash.update(readFileSync(path));
const id = hash.digest('hex').slice(0, 16);
const idModule = `export const BUILD = '${id}';\n`;

if (!holds(STAMP, id) || !holds(ID_MODULE, idModule)) {
  rmSync('dist', { recursive: true, force: true });
  writeFileSync(ID_MODULE, idModule);
  await import('./generate.js');
  await (await import('tsup')).build({});
  await import('./client.js');
  writeFileSync(STAMP, id);
}
