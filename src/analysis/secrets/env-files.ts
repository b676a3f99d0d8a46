import { basename } from 'node:path';

/** Such a file is a secret even where nobody has told git to ignore it. */
export const isEnvFile = (path: string): boolean =>
  /^\.env\.|\.env$|^\.(envrc|npmrc|pypirc|netrc|pgpass)$/.test(basename(path));
