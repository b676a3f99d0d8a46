import { paint, print } from '../../platform/terminal.js';
import { oneLine, plural } from '../../platform/text.js';
import type { Problems } from '../../store/index.js';

/** Lists what is wrong with a ledger, each problem with its fix. */
export function printProblems({ listed, count }: Problems): void {
  for (const { severity, file, line, message, fix } of listed) {
    const label = paint(severity === 'finding' ? 'red' : 'yellow', severity);
    print(`${label} ${oneLine(`${file}${line ? `:${line}` : ''}: ${message}`)}`, `  ${paint('dim', fix)}`);
  }
  const unlisted = count.finding + count.warning - listed.length;
  if (unlisted > 0) print(`and ${plural(unlisted, 'more problem')}`);
}
