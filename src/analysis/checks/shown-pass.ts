/** Whether output alone shows a pass, where the exit status is hidden. A summary counts only if nothing lost could undo it. */
import { withoutTaskLabel } from './lines.js';
import { troubleLines } from './machine.js';
import { findObstacle } from './obstacles.js';
import { type Sign, showsWork } from './signs.js';
import type { Check } from './types.js';
import { layersOf, type View } from './view.js';

export interface Shown {
  check: Check;
  /** The signs that the check printed, in order. */
  own: Sign[];
  view: View;
  lines: readonly string[];
}

/** The labels of turbo and pnpm, and the banner of an app in an Elixir umbrella. */
const PACKAGE_LABEL = /^(?:[\w@/.-]+(?::|\/[\w.-]+ )(?:test|lint|build|check|type)[\w:-]*: |==> [a-z]\w*$)/;
/** How an error starts in an unfamiliar format. npm adds no line of its own when a later step of a script fails. */
const ERROR = /^(?:\w*Error:|ERROR\b|error:|FATAL\b|panic:|Traceback \(most recent|Node\.js v\d|\*\* \(\w+\) )/;

/** Whether the command, or the output of the script that it names, shows several packages at work. */
export function spansSeveral({ check, view, lines }: Shown): boolean {
  if (check.several) return true;
  // npm announces a script before any of its output. Further down, the same script starts in another workspace.
  const restarts = (line: string, at: number): boolean =>
    check.command.endsWith(` ${/^> \S+@\S+ (\S+)$/.exec(line)?.[1]}`) &&
    lines.slice(0, at).some((above) => above !== '');
  if (view.startLost && check.tool === undefined && lines.some(restarts)) return true;
  const isUmbrella = check.tool === 'mix' && check.kind === 'test';
  return (isUmbrella || check.tool === undefined) && lines.some((line) => PACKAGE_LABEL.test(line));
}

/** Cargo's last binary is usually the doc tests, often none, and it gets there only if the rest passed. */
export function endsInDocTests({ check, own, view, lines }: Shown): boolean {
  const isPlain = /\bcargo (?:\+\S+ )?t(?:est)?(?: --[a-z][\w=,-]*)*$/.test(check.command);
  const last = lines[own.at(-1)?.line ?? -1] ?? '';
  return isPlain && view.startLost && /^test result: ok\..* 0 ignored; 0 measured; 0 filtered out/.test(last);
}

/** Jest and pytest report a missed threshold above their summary, where a short `tail` or a `grep` drops it. */
function hidesCoverage({ check, view, lines }: Shown): boolean {
  const measures = /(?:^| )(?:--(?:check-)?cov(?:erage|-fail-under|er\b|\b)|c8 |nyc )|[ :]cov(?:erage)?\b/.test(
    check.command,
  );
  if (!measures || check.tool === 'go-test') return false;
  return view.filtered || (view.startLost && !lines.some((line) => /coverage|^TOTAL|^-+\|-/i.test(line)));
}

/** Go and Cargo print a line for each package and none at the end, so `timeout` leaves what looks like a pass. */
function mayBeKilled({ check }: Shown, { format }: Sign): boolean {
  if (!layersOf(check).some(({ run }) => run.timeLimited)) return false;
  if (check.tool === 'go-test') return check.command.includes('...');
  return format.tools.includes('cargo-test') || format.tools.includes('go-test');
}

function isConclusive(shown: Shown, sign: Sign): boolean {
  const { own, view } = shown;
  if (sign.verdict !== 'passed' || sign.scope === 'detail') return false;
  if (sign.scope === 'run') return true;
  if (view.filtered || mayBeKilled(shown, sign)) return false;
  // A tally at the very top of a cut output has lost the line that would report the other failures.
  const first = own.find(
    ({ verdict, scope }) => verdict !== 'none' || scope !== 'part' || shown.check.tool === 'swift',
  );
  return sign.scope === 'part' || !view.startLost || first?.scope !== 'tally';
}

/** The lines after the check's last passing sign, if they can only be its own. */
function aftermath({ check, own, lines }: Shown): readonly string[] {
  const last = own.findLast(({ verdict }) => verdict === 'passed');
  return last && !check.followed ? lines.slice(last.line + 1) : [];
}

/** Whether a later step of a script could not start. */
export function stumbledLater(shown: Shown): boolean {
  const later = aftermath(shown);
  return shown.check.tool === undefined && (findObstacle(later) !== undefined || troubleLines(later).length > 0);
}

export function showsPass(shown: Shown): boolean {
  const { check, own, view } = shown;
  if (view.endLost || hidesCoverage(shown) || stumbledLater(shown)) return false;
  if (aftermath(shown).some((line) => ERROR.test(withoutTaskLabel(line)))) return false;
  // In `sh -c 'lint; test'` the summary of one says nothing of the other.
  if (check.inner && check.inner.length > 1 && !check.inner.every(({ run }) => run.successImplied)) return false;
  const summaries = own.filter((sign) => isConclusive(shown, sign));
  if (summaries.some(({ closing }) => closing)) return true;
  if (!spansSeveral(shown)) return summaries.length > 0 || endsInDocTests(shown);
  // A lone summary behind `tail` is taken for the last package's, however short the output.
  const isWhole = !view.startLost && !view.filtered && (!view.limited || own.filter(showsWork).length > 1);
  return isWhole && summaries.length > 0;
}
