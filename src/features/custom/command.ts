import { type Command, Option } from 'commander';
import type { Cli, Subcommand } from '../../engine/feature.js';
import { requireSettings } from '../../engine/settings/settings.js';
import { JSON_FLAG, type JsonFlag } from '../../platform/arguments.js';
import { InputError } from '../../platform/errors.js';
import type { Project } from '../../platform/project.js';
import { paint, print, printJson, warn } from '../../platform/terminal.js';
import { listed, oneLine, plural } from '../../platform/text.js';
import { approve, digestOf, readApprovals, revoke } from './approvals.js';
import { declaredModules } from './declared.js';
import type { Source } from './source.js';
import { type Standing, standingOf, unusedBeside } from './standing.js';

interface Flags extends JsonFlag {
  list?: boolean;
  revoke?: boolean;
}

/** A module, after the command has dealt with it. */
type Row = Omit<Standing, 'status'> & { status: keyof typeof WORDS };

const WORDS = {
  trusted: 'approved',
  untrusted: 'not approved',
  changed: 'changed since it was approved',
  unusable: 'cannot be used',
  unused: 'approved, but not in this registry',
  revoked: 'no longer approved',
} as const;

const NO_MODULES = 'There are no modules. Name one under "custom" in .orchestration/hook_registry.json.';

function fileLine({ approval }: Row, { path, sha256, bytes }: Source): string {
  const isNew = approval && !approval.files.some((file) => file.path === path && file.sha256 === sha256);
  const facts = [plural(bytes, 'byte'), `sha256 ${sha256.slice(0, 12)}`, ...(isNew ? ['changed'] : [])];
  return `  ${oneLine(path)} ${paint('dim', `(${facts.join(', ')})`)}`;
}

function linesOf(row: Row): string[] {
  const { name, status, enabled, sources, entry } = row;
  const off = !enabled && sources.length > 0 ? ', switched off' : '';
  return [
    `${paint('bold', oneLine(name))}: ${WORDS[status]}${off}`,
    ...sources.map((source) => fileLine(row, source)),
    ...(sources.length === 0 && !row.problem ? [`  ${oneLine(entry)}`] : []),
    ...(row.problem ? [`  ${paint('red', oneLine(row.problem))}`] : []),
  ];
}

function gist({ name, entry, status, enabled, sources, problem }: Row): object {
  const files = sources.map(({ path, sha256, bytes }) => ({ path, sha256, bytes }));
  const digest = files.length > 0 ? digestOf(files) : null;
  return { name, module: entry, status, enabled, digest, files, problem: problem ?? null };
}

/** All of them when no name is given. */
function named(all: readonly Standing[], names: readonly string[]): Standing[] {
  const picked = names.flatMap((typed) => {
    const exact = all.filter(({ name }) => name === typed);
    const found = exact.length > 0 ? exact : all.filter(({ name }) => name.toLowerCase() === typed.toLowerCase());
    if (found.length > 0) return found;
    const known = listed(
      all.map(({ name }) => name),
      10,
    );
    throw new InputError(`no module has the name "${typed}"${known && `; choose from ${known}`}`);
  });
  return all.filter((one) => names.length === 0 || picked.includes(one));
}

function approveAll(project: Project, modules: readonly Standing[]): Row[] {
  return modules.map((module) => {
    if (module.status === 'unusable') return module;
    approve(project, module.name, module.entry, module.sources);
    return { ...module, status: 'trusted' };
  });
}

function revokeAll(project: Project, modules: readonly Standing[]): Row[] {
  const approvals = readApprovals(project);
  const held = modules.filter(({ entry }) => approvals.some((one) => one.entry === entry));
  const entries = held.map(({ entry }) => entry);
  if (held.length > 0) revoke(project, entries);
  return held.map((module) => ({ ...module, status: 'revoked', sources: [], problem: undefined }));
}

function trust(project: Project, names: readonly string[], flags: Flags): void {
  const declared = declaredModules(requireSettings(project)).map((one) => standingOf(project, one));
  const show = (rows: readonly Row[], none: string): void => {
    if (flags.json) printJson(rows.map(gist));
    else print(...(rows.length > 0 ? rows.flatMap(linesOf) : [none]));
  };
  if (flags.list || flags.revoke) {
    const modules = named([...declared, ...unusedBeside(project, declared)], names);
    if (flags.list) show(modules, NO_MODULES);
    else show(revokeAll(project, modules), 'Nothing was approved, so nothing has changed.');
    return;
  }
  const modules = named(declared, names).filter(({ enabled }) => enabled || names.length > 0);
  const rows = approveAll(project, modules);
  show(rows, declared.length > 0 ? 'Every module is switched off, so none was approved.' : NO_MODULES);
  if (!flags.json && rows.some(({ status }) => status === 'trusted')) {
    print('Approved code runs as you, around every tool call in this clone. "orch trust --revoke" stops it.');
  }
  for (const { name, problem } of rows.filter(({ status }) => status === 'unusable')) {
    warn(`"${name}" was not approved: ${problem}`);
    process.exitCode = 2;
  }
}

function register(program: Command, cli: Cli): void {
  program
    .command('trust [name...]')
    .description("approve the registry's middleware modules for this clone, by content")
    .option('--list', 'only show each module, its files, and whether it is approved')
    .addOption(new Option('--revoke', 'withdraw the approval').conflicts('list'))
    .option(...JSON_FLAG)
    .action((names: string[], flags: Flags) => trust(cli.open().project, names, flags));
}

export const trustCommand: Subcommand = {
  job: 'setup',
  examples: ['orch trust --list', 'orch trust', 'orch trust --revoke no-secrets'],
  register,
};
