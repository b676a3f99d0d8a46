/** `orch check`: what the agents' own record says against a range of commits. */
import { posix } from 'node:path';
import type { Command } from 'commander';
import type { Engine } from '../../engine/engine.js';
import type { Cli, Subcommand } from '../../engine/feature.js';
import { choose, JSON_FLAG, type JsonFlag, repeatable } from '../../platform/arguments.js';
import { InputError } from '../../platform/errors.js';
import { stringsOf } from '../../platform/json.js';
import { ORCHESTRATION, type Project } from '../../platform/project.js';
import { paint, print, toJson, warn, working } from '../../platform/terminal.js';
import { plural } from '../../platform/text.js';
import { takeOverruns } from '../../platform/time-budget.js';
import { type Finding, KINDS, type Kind } from './finding.js';
import { annotation, inert, isInActions } from './github.js';
import { chooseTarget, type Target } from './target.js';
import { judgeTarget } from './verdict.js';

const CAVEAT = "This is the agents' own record, and no substitute for running the tests in CI.";
const MOST_SHOWN = 50;

interface Flags extends JsonFlag {
  failOn?: string[];
  tip?: string;
}

type Shown = Omit<Finding, 'subject' | 'isWarning'>;

/** What `--json` prints. */
interface Result {
  ok: boolean;
  range: { name: string; base: string | null; head: string | null; uncommitted: boolean };
  calls: number;
  findings: Shown[];
  warnings: Shown[];
}

function nameOf({ range, withWork }: Target): string {
  if (!range?.name) return `the work tree, ${range ? 'which has no commit yet' : 'which has no git'}`;
  const ids = `${range.base.slice(0, 7)}..${range.head.slice(0, 7)}`;
  return `${range.name} (${ids})${withWork ? ' and the work tree' : ''}`;
}

function resultOf(project: Project, target: Target, failOn: readonly Kind[]): Result {
  const { findings, calls } = working('Reading the ledger', () => judgeTarget(project, target));
  const fails = ({ kind, isWarning }: Finding): boolean => !isWarning && failOn.includes(kind);
  const shown = ({ kind, message, fix, file, line }: Finding): Shown => ({ kind, message, fix, file, line });
  const { base = null, head = null } = target.range?.name ? target.range : {};
  return {
    ok: !findings.some(fails),
    range: { name: nameOf(target), base, head, uncommitted: target.withWork },
    calls,
    findings: findings.filter(fails).map(shown),
    warnings: findings.filter((finding) => !fails(finding)).map(shown),
  };
}

/** Findings first. Past `MOST_SHOWN` of either sort, a line counts the rest. */
function linesOf({ findings, warnings }: Result, format: (one: Shown, fails: boolean) => string | string[]): string[] {
  return [findings, warnings].flatMap((list) => [
    ...list.slice(0, MOST_SHOWN).flatMap((one) => format(one, list === findings)),
    ...stringsOf(list.length > MOST_SHOWN && `and ${list.length - MOST_SHOWN} more; --json has them all`),
  ]);
}

function forTerminal({ kind, message, fix }: Shown, fails: boolean): string[] {
  const label = fails ? paint('red', 'finding') : paint('yellow', 'warning');
  return stringsOf(`${label} ${kind}: ${inert(message)}`, fix && `  ${paint('dim', `Fix: ${inert(fix)}`)}`);
}

function forActions({ prefix }: Project, { kind, message, fix, file, line }: Shown, fails: boolean): string {
  const properties = { file: file && posix.join(prefix, file), line, title: `orch check (${kind})` };
  return annotation(fails ? 'error' : 'warning', properties, stringsOf(message, fix && `Fix: ${fix}`).join(' '));
}

function summaryOf({ ok, range, calls, findings, warnings }: Result): string {
  const counted = stringsOf(
    ok ? 'ok' : plural(findings.length, 'finding'),
    warnings.length > 0 && plural(warnings.length, 'warning'),
  );
  const basis = calls > 0 ? `${plural(calls, 'tool call')} on record` : `no agent work on record in ${ORCHESTRATION}`;
  return inert(`Checked ${range.name}, with ${basis}: ${counted.join(', ')}.`);
}

/** An error may quote a stranger's file, and a runner reads commands from standard error too. */
function inertly<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError ? new InputError(inert(error.message)) : error;
  } finally {
    for (const overrun of takeOverruns()) warn(inert(overrun));
  }
}

function check(cli: Cli, range: string | undefined, { failOn, tip, json }: Flags): void {
  const kinds = failOn?.flatMap((list) => list.split(',')).map((word) => choose(word, KINDS, 'a kind of finding'));
  const { project } = cli.open();
  const result = inertly(() => resultOf(project, chooseTarget(project, { range, tip }), kinds ?? KINDS));
  if (!result.ok) process.exitCode = 1;
  const annotations = isInActions() ? linesOf(result, (one, fails) => forActions(project, one, fails)) : undefined;
  if (json) {
    print(toJson(result, 2).replaceAll('##[', '##\\u005b'));
    for (const line of annotations ?? []) process.stderr.write(`${line}\n`);
  } else print(...(annotations ?? linesOf(result, forTerminal)), summaryOf(result), paint('dim', CAVEAT));
}

/** For `orch intent done`, which goes ahead whatever the verdict, and also where there can be none. */
export function reviewWork({ project }: Engine): { json: object; warnings: string[] } {
  try {
    const result = inertly(() => resultOf(project, chooseTarget(project, {}), KINDS));
    const lines = linesOf(result, ({ kind, message, fix }) =>
      stringsOf(`${kind}: ${inert(message)}`, fix && `  Fix: ${inert(fix)}`),
    );
    const heading = `warning: "orch check" ${result.ok ? 'passes, with warnings' : 'would fail'}`;
    return { json: result, warnings: lines.length > 0 ? [heading, ...lines, summaryOf(result), CAVEAT] : [] };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { json: { error: error.message }, warnings: [`warning: "orch check" cannot run: ${error.message}`] };
  }
}

function register(program: Command, cli: Cli): void {
  program
    .command('check')
    .summary("exit 1 if the agents' record speaks against a range of commits; for CI and git hooks")
    .description(
      `Exit 1 for a damaged ledger, a change outside its intent, a broken rule, a check that last failed, or changes that no check has passed on. ${CAVEAT}`,
    )
    .argument('[range]', 'such as main..HEAD (default: the pull request, or the work that the default branch lacks)')
    .option('--fail-on <kinds>', `with commas, from ${KINDS.join(', ')}; the rest only warn (default: all)`, repeatable)
    .option('--tip <commit>', 'judge the default range up to this commit, and not the work tree')
    .option(...JSON_FLAG)
    .action((range, flags) => check(cli, range, flags));
}

export const checkCommand: Subcommand = {
  job: 'review',
  examples: ['orch check', 'orch check main..HEAD --fail-on ledger,scope,rule'],
  register,
};
