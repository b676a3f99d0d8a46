/** Writes `dist/hook.sh`: the hook client, with this build's id and the variables that hosts declare. */
import { readFileSync, writeFileSync } from 'node:fs';
import { VARIABLES } from '../src/entry/server/request.js';
import { BUILD } from '../src/platform/build.generated.js';

const startDirs = VARIABLES.filter((name) => name.endsWith('_DIR'));
const client = readFileSync('src/entry/server/client.sh', 'utf8')
  .replace('@BUILD@', BUILD)
  .replace('@VARIABLES@', () => VARIABLES.map((name) => `"${name}=\${${name}-}"`).join(' '))
  .replace('@START_DIRS@', () => startDirs.map((name) => `"\${${name}-}"`).join(' '));

writeFileSync('dist/hook.sh', client);
