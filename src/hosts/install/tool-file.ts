import { readText } from '../../platform/files.js';

const MAX_BYTES = 1024 * 1024;

/** Another tool's configuration. One that cannot be read says nothing: it is that tool's to complain about. */
export function toolFile(path: string): string | undefined {
  try {
    return readText(path, MAX_BYTES);
  } catch {
    return undefined;
  }
}
