import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Every bundle lies directly in `dist`. */
const DIST = dirname(fileURLToPath(import.meta.url));

export const distPath = (name: string): string => join(DIST, name);
export const HOOK_PATH: string = distPath('hook.cjs');
export const CLIENT_PATH: string = distPath('hook.sh');
export const CLI_PATH: string = distPath('cli.js');
export const SCHEMAS_DIR: string = join(DIST, '..', 'schemas');
