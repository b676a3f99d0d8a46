import type { EnvironmentFailure } from '../../events/values.js';
import { plainLines } from './lines.js';
import { findObstacle } from './obstacles.js';
import { readSigns } from './signs.js';
import type { ShellResult } from './types.js';

/** The longest output searched unless the command failed. A longer one may be quoting a log. */
const MAX_LINES_UNLESS_NONZERO = 25;

/** The environment failure that a command's result shows; undefined when in doubt. */
export function readEnvironmentFailure(result: ShellResult): EnvironmentFailure | undefined {
  if (result.unfinished) return undefined;
  const lines = plainLines(result.output);
  if (result.exit !== 'nonzero' && lines.length > MAX_LINES_UNLESS_NONZERO) return undefined;
  const obstacle = findObstacle(lines);
  if (!obstacle) return undefined;
  // Once tests or linters have run, the message may well be something they printed.
  const checksRan =
    !obstacle.posesAsFailure && readSigns(lines).some(({ scope, verdict }) => scope !== 'status' && verdict !== 'none');
  return checksRan ? undefined : obstacle.cause;
}
