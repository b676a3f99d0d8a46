import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';
import { DiskWorkspace } from '../../../engine/workspace/disk.js';
import { linesOf } from '../../../features/provenance/line-ranges.js';
import { type Attribution, blame } from '../../../history/queries/blame.js';
import { JSON_FLAG, type JsonFlag } from '../../../platform/arguments.js';
import { InputError } from '../../../platform/errors.js';
import { sumOf } from '../../../platform/lists.js';
import { keepNurseriesSmall } from '../../../platform/nursery.js';
import { paint, print, printJson, working } from '../../../platform/terminal.js';
import { clip, grouped, oneLine, plural } from '../../../platform/text.js';
import { shortId } from '../event-line.js';
import { pathInProject } from '../filters.js';
import { hereWithGit } from '../here.js';

function describe(
  { startLine, endLine, intent, session, agent, host, model, at, check }: Attribution,
  lines: readonly string[],
): string[] {
  const span = (startLine === endLine ? `${startLine}` : `${startLine}-${endLine}`).padEnd(9);
  const who = [host, model, `session ${shortId(session)}`, agent && `subagent ${shortId(agent)}`]
    .filter(Boolean)
    .join(', ');
  const after = check
    ? paint(check.outcome === 'passed' ? 'green' : 'red', oneLine(`then ${check.command} ${check.outcome}`))
    : paint('yellow', 'no check followed');
  const sample = lines.slice(startLine - 1, endLine).find((line) => line.trim()) ?? '';
  return [
    `${paint('bold', span)} ${oneLine(`${intent ?? 'no intent'}  ${at.slice(0, 10)}  ${who}`)}  ${after}`,
    paint('dim', `${' '.repeat(10)}${clip(oneLine(sample.trim()), 70)}`),
  ];
}

function run(typed: string, { json }: JsonFlag): void {
  const project = hereWithGit();
  const [, file = typed, line] = (!existsSync(typed) && /^(.+):(\d+)$/.exec(typed)) || [];
  const path = pathInProject(project, file);
  const workspace = new DiskWorkspace(project);
  const content = workspace.files.content(workspace.locate(file, process.cwd()));
  if (!content) throw new InputError(`${file} is not a file`);
  const lines = linesOf(content);
  if (!lines)
    throw new InputError(`${file} is binary, over 4 MB or over 20,000 lines, and orch does not follow its lines`);
  const wanted = line === undefined ? undefined : Number(line);
  if (wanted !== undefined && (wanted < 1 || wanted > lines.length))
    throw new InputError(`${file} has ${plural(lines.length, 'line')}`);
  keepNurseriesSmall();
  const ranges = working('Reading the ledger', () => blame(project, { path, hash: content.hash, lines })).filter(
    ({ startLine, endLine }) => !wanted || (startLine <= wanted && wanted <= endLine),
  );
  const attributed = sumOf(ranges, ({ startLine, endLine }) => endLine - startLine + 1);
  if (json) printJson(ranges);
  else {
    for (const range of ranges) print(...describe(range, lines));
    if (!wanted) print(`${grouped(attributed)} of ${plural(lines.length, 'line')} attributed.`);
    else if (ranges.length === 0) print(`No recorded write accounts for line ${wanted}.`);
  }
}

function register(program: Command): void {
  program
    .command('blame')
    .description("show the intent, session, host and model behind a file's lines, and the check that followed")
    .argument('<file[:line]>')
    .option(...JSON_FLAG)
    .action(run);
}

export const blameCommand: Subcommand = {
  job: 'review',
  examples: ['orch blame src/auth/token.ts', 'orch blame src/auth/token.ts:12'],
  register,
};
