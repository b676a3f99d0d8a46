/** The kind `rule`. Only the team's rules count, as the tip has them. */
import { bringsIn } from '../../analysis/new-text.js';
import { owns } from '../../analysis/scope/match.js';
import { analyseShell } from '../../analysis/shell/analyse.js';
import type { RuleFired } from '../../events/types.js';
import { groupBy, unique } from '../../platform/lists.js';
import { plural, splitLines } from '../../platform/text.js';
import { identityOf } from '../checks/identity.js';
import { MARK_CHARS, markOfLine } from '../provenance/line-marks.js';
import { TEAM_RULES } from '../rules/load.js';
import { describeRule, type Rule } from '../rules/rule.js';
import { type Call, type Edit, standing, type Work, wentAhead } from './calls.js';
import { howToPass } from './checks.js';
import type { Contents } from './contents.js';
import { type Finding, quoted } from './finding.js';
import type { Run } from './runs.js';

interface Evidence {
  work: Work;
  runs: readonly Run[];
  contents: Contents;
}

const firingsOf = (call: Call, { id }: Rule, action: RuleFired['action']): RuleFired[] =>
  wentAhead(call) ? call.firings.filter((firing) => firing.rule === id && firing.action === action) : [];

function broken(rule: Rule, how: string, fix: string, file?: string, line?: number): Finding {
  const message = `${how}, against the rule ${quoted(rule.id)} (${describeRule(rule)}). ${rule.say ?? ''}`.trim();
  return { kind: 'rule', subject: `${rule.id} ${file}`, message, fix, file, line };
}

const keyOf = (command: string): string =>
  identityOf(analyseShell(command).commands[0] ?? { program: command, args: [] }).key;

/** The checks of `unless_passed` that have passed neither since the rule fired nor on the tip. */
function stillOwed({ unlessPassed = [] }: Rule, order: number, runs: readonly Run[]): string[] {
  const counts = (run: Run): boolean => run.outcome === 'passed' && !run.dir && (run.order > order || run.onTip);
  const passed = unique(runs.filter(counts).map(({ command }) => command)).map(keyOf);
  return unlessPassed.flatMap(({ text }) => (passed.includes(keyOf(text)) ? [] : quoted(text)));
}

/** A `stop` rule objects once and then lets the agent go. One that names no check is only a reminder. */
function walkedPast(rule: Rule, { work, runs, contents }: Evidence): Finding[] {
  const order = work.events.findLastIndex((one) => one.type === 'rule.fired' && one.rule === rule.id && !one.callId);
  const owed = order < 0 || contents.isUnchanged ? [] : stillOwed(rule, order, runs);
  if (owed.length === 0) return [];
  const checks = owed.join(' and ');
  return [broken(rule, `An agent ended its turn with no pass of ${checks}`, howToPass(checks, contents))];
}

/** A command or a read cannot be undone, so a person has to take it off the record, which the review shows. */
function wentOn(rule: Rule, { work, runs, contents }: Evidence): Finding[] {
  const calls = work.calls.filter((call) => firingsOf(call, rule, 'warn').length > 0);
  const last = calls.at(-1);
  if (!last) return [];
  const firings = calls.flatMap((call) => firingsOf(call, rule, 'warn'));
  const file = firings.at(-1)?.files?.[0];
  const did = file ? `read ${file}` : `ran ${quoted(last.request?.command ?? 'a command')}`;
  const how = `An agent ${did}${calls.length > 1 ? ` (the last of ${plural(calls.length, 'such call')})` : ''}`;
  const owed = stillOwed(rule, last.order, runs);
  if (rule.unlessPassed) return owed.length > 0 ? [broken(rule, how, howToPass(owed.join(' and '), contents))] : [];
  const purge = `orch purge ${firings.map(({ id }) => id).join(' ')}`;
  return [broken(rule, how, `It cannot be undone. To accept it, run "${purge}" and commit .orchestration.`)];
}

/** The first line at the tip with a text that the file has gained, and that one of `edits` may have written. */
function addedLine(
  path: string,
  adds: readonly string[],
  edits: readonly Edit[],
  contents: Contents,
): number | undefined {
  const text = contents.atTip(path)?.toString() ?? '';
  const before = contents.atBase(path)?.toString() ?? '';
  const gained = contents.isCopy(path) ? [] : adds.filter((one) => bringsIn([one], before, [{ content: text }]));
  const starts = gained.map((one) => splitLines(one).find(Boolean) ?? one);
  const isUnmarked = edits.some(({ ranges }) => !ranges || ranges.some(({ marks }) => !marks));
  const marks = new Set(
    edits.flatMap(({ ranges = [] }) =>
      ranges.flatMap((range) => range.marks?.match(new RegExp(`.{${MARK_CHARS}}`, 'g')) ?? []),
    ),
  );
  const at = splitLines(text).findIndex(
    (line) => starts.some((start) => line.includes(start)) && (isUnmarked || marks.has(markOfLine(line))),
  );
  return at < 0 ? undefined : at + 1;
}

/** Whether a rule holds whatever the branch and the checks were. If not, only a hook's warning shows that it did. */
const isUnconditional = ({ branch, unlessPassed }: Rule): boolean => !branch && !unlessPassed;

function edited(rule: Rule, isNamed: (path: string) => boolean, { work, contents }: Evidence): Finding[] {
  const { adds } = rule;
  const breaks = ({ call, path, isDirect }: Edit): boolean => {
    if (!isNamed(path) || firingsOf(call, rule, 'ask').length > 0) return false;
    // What a program writes is no edit: the rule's advice is often to run the generator.
    return firingsOf(call, rule, 'warn').length > 0 || (isUnconditional(rule) && (isDirect || adds !== undefined));
  };
  if (!adds)
    return standing(work, contents, breaks).map(({ path }) =>
      broken(rule, `An agent edited ${path}`, 'Undo the edit.', path),
    );
  const edits = work.edits.filter((edit) => contents.isChanged(edit.path) && breaks(edit));
  return [...groupBy(edits, ({ path }) => path)].flatMap(([path, ofPath]) => {
    const line = addedLine(path, adds, ofPath, contents);
    return line ? broken(rule, `An agent added forbidden text to ${path}`, 'Take the text out.', path, line) : [];
  });
}

function committed(rule: Rule, isNamed: (path: string) => boolean, { work, contents }: Evidence): Finding[] {
  const filesOf = (action: RuleFired['action']): string[] =>
    work.calls.flatMap((call) => firingsOf(call, rule, action).flatMap(({ files = [] }) => files));
  const approved = new Set(filesOf('ask'));
  const changed = isUnconditional(rule) ? standing(work, contents, ({ path }) => isNamed(path)) : [];
  return unique([...filesOf('warn'), ...changed.map(({ path }) => path)])
    .filter((path) => isNamed(path) && !approved.has(path) && contents.isCommitted(path) && contents.isChanged(path))
    .map((path) =>
      broken(rule, `An agent's change to ${path} is committed`, 'Commit the file as it was before.', path),
    );
}

export function judgeRules(work: Work, runs: readonly Run[], contents: Contents): Finding[] {
  const evidence = { work, runs, contents };
  return (contents.config(TEAM_RULES) ?? []).flatMap((rule) => {
    const { trigger } = rule;
    if (trigger.kind === 'stop') return walkedPast(rule, evidence);
    if (trigger.kind === 'run' || trigger.kind === 'read') return wentOn(rule, evidence);
    return (trigger.kind === 'edit' ? edited : committed)(rule, (path) => owns(trigger.paths, path), evidence);
  });
}
