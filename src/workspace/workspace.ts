import type { MaskOptions } from '../privacy/mask.js';

/** Where a path leads. */
export interface Place {
  absolute: string;
  /** From the project's root, in whichever of the repository's work trees it lies. Undefined outside them. */
  path: string | undefined;
}

/** The files, as middleware sees them. A transcript's workspace knows only names. */
export interface Workspace {
  locate(path: string, cwd: string): Place;
  /** The folders to strip from stored text. */
  masking: Pick<MaskOptions, 'root' | 'home'>;
}
