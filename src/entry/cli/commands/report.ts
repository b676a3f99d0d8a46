import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';
import { openEngine } from '../../../features/index.js';
import { gatherReport, type Report } from '../../../history/report/gather.js';
import { builtAssets, renderHtml } from '../../../history/report/html/document.js';
import { renderMarkdown } from '../../../history/report/markdown.js';
import { choose, JSON_FLAG, type JsonFlag } from '../../../platform/arguments.js';
import { InputError } from '../../../platform/errors.js';
import { writeAtomic } from '../../../platform/files.js';
import { unlinked } from '../../../platform/links.js';
import { keepNurseriesSmall } from '../../../platform/nursery.js';
import { print, toJson } from '../../../platform/terminal.js';
import { grouped, oneLine, plural } from '../../../platform/text.js';
import { type FilterFlags, filterFrom, withFilters } from '../filters.js';
import { here } from '../here.js';

const DEFAULT_FILE = 'orch-report.html';

interface Flags extends FilterFlags, JsonFlag {
  out?: string;
  format?: string;
}

const RENDERERS = {
  html: (report: Report): string => renderHtml(report, builtAssets()),
  markdown: renderMarkdown,
  json: (report: Report): string => `${toJson(report, 2)}\n`,
};

function report(range: string | undefined, flags: Flags): void {
  if (flags.json && flags.format) throw new InputError('give --json or --format, not both');
  const byName = /\.(md|markdown)$/i.test(flags.out ?? '') ? 'markdown' : 'html';
  const format = flags.json ? 'json' : choose(flags.format ?? byName, ['html', 'markdown'] as const, 'a format');
  const project = here();
  keepNurseriesSmall();
  const gathered = gatherReport(openEngine(project), filterFrom(project, range, flags));
  const text = RENDERERS[format](gathered);
  const { out = format === 'html' ? DEFAULT_FILE : '-' } = flags;
  if (out === '-') return void process.stdout.write(text);
  // A named file may be a pipe or a device. The default one is replaced, so a link that came with a clone is not followed.
  (flags.out === undefined ? writeAtomic : writeFileSync)(unlinked(project, resolve(out)), text);
  const size = `${grouped(Math.ceil(Buffer.byteLength(text) / 1000))} KB`;
  print(`Wrote ${oneLine(resolve(out))} (${plural(gathered.stats.sessions, 'session')}, ${size}).`);
}

function register(program: Command): void {
  withFilters(program.command('report'))
    .description('write an offline HTML report, or a Markdown summary for a pull request')
    .option('--out <file>', `where to write; - is standard output (default: ${DEFAULT_FILE} for HTML, else -)`)
    .option('--format <format>', 'html or markdown (default: markdown for a .md file, else html)')
    .option(...JSON_FLAG)
    .action(report);
}

export const reportCommand: Subcommand = {
  job: 'review',
  examples: ['orch report --out report.html', 'orch report main..HEAD --format markdown'],
  register,
};
