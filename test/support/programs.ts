import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The folder on the PATH that holds a program. */
export const folderOf = (program: string) =>
  process.env.PATH?.split(delimiter).find((folder) => existsSync(join(folder, program)));
