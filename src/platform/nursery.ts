import { setFlagsFromString } from 'node:v8';

/**
 * Stops V8 from growing every thread's nursery by tens of megabytes, which short-lived garbage does not need.
 * The start of a thread undoes it, so each calls this anew.
 */
export function keepNurseriesSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
}
