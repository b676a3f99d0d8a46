import type { Command } from 'commander';
import type { Cli, Subcommand } from '../../engine/feature.js';
import { SESSION } from '../../engine/session.js';
import { JSON_FLAG, type JsonFlag } from '../../platform/arguments.js';
import { InputError } from '../../platform/errors.js';
import { print, printJson } from '../../platform/terminal.js';
import { ago, listed, oneLine } from '../../platform/text.js';
import type { Store } from '../../store/index.js';
import { loadIntents } from '../intents/load.js';
import { BRANCHES, DETACHED } from '../recording/branch.js';
import { TRAIL } from '../recording/trail.js';
import { briefOf, describeBrief, hasWork } from './brief.js';
import { type Presence, presencesIn } from './registry.js';
import { describeWho, storeOf, whoIsLive } from './who.js';
import { nameOf, onBranch } from './wording.js';

function who(cli: Cli, { json }: JsonFlag): void {
  const { project, store } = cli.open();
  const sessions = whoIsLive(store);
  if (json) printJson(sessions);
  else print(...describeWho(project, sessions));
}

/** An agent that has just been started to take over, and asks for the brief, does not mean its own. */
function isTakingOver(store: Store, session: string): boolean {
  const isAsking = store.aggregate(TRAIL, session).open.some(({ command = '' }) => /\borch\S* brief\b/.test(command));
  return isAsking && !hasWork(briefOf(store, session, undefined));
}

/** A merge brings in the sessions of other work trees, which come last. */
function latestSession(store: Store, known: readonly Presence[]): string {
  const { root, repository } = store.project;
  const elsewhere = known.filter((one) => one.root !== root && one.tree !== repository?.top).map((one) => one.session);
  const ids = store.aggregate((ledger) => ledger.latest(SESSION)).map(({ id }) => id);
  const latest = ids.find((id) => !elsewhere.includes(id) && !isTakingOver(store, id)) ?? ids[0];
  if (latest !== undefined) return latest;
  throw new InputError(
    'no session has made a call in this work tree. "orch who" lists the live ones of the others, and "orch import" reads past ones.',
  );
}

function sessionNamed(store: Store, known: readonly Presence[], typed: string): string {
  const ids = new Set(known.map(({ session }) => session));
  if (ids.has(typed) || store.aggregate(SESSION, typed).seq > 0) return typed;
  for (const event of store.read()) if ('seq' in event) ids.add(event.session);
  const matches = [...ids].filter((id) => id.toLowerCase().startsWith(typed.toLowerCase())).sort();
  const [only] = matches;
  if (only === undefined) throw new InputError(`no session's id starts with "${typed}". "orch log" shows the ids.`);
  if (matches.length > 1) throw new InputError(`"${typed}" starts several sessions' ids: ${listed(matches, 5)}`);
  return only;
}

function brief(cli: Cli, typed: string | undefined, { json }: JsonFlag): void {
  const { project, store: here } = cli.open();
  const known = [...presencesIn(project, 'live'), ...presencesIn(project, 'ended')];
  const session = typed === undefined ? latestSession(here, known) : sessionNamed(here, known, typed.trim());
  const presence = known.find((one) => one.session === session);
  const store = [...(presence ? [storeOf(here, presence)] : []), here].find(
    (one) => one.aggregate(SESSION, session).seq > 0,
  );
  if (!store) throw new InputError(`the ledger here holds no event of session ${session}`);
  const host = store.aggregate(SESSION, session).host ?? 'unknown';
  const { current } = store.aggregate(BRANCHES, session);
  const branch = current === DETACHED ? undefined : current;
  const lastActivity = store.aggregate(TRAIL, session).at;
  const found = briefOf(store, session, store.snapshots.latest());
  const lines = describeBrief(found, loadIntents(store.project).intents);
  const heading = `${nameOf({ host, session })}${current ? ` ${onBranch(branch)}` : ''}, active ${ago(lastActivity)}`;
  if (json) printJson({ session, host, branch: branch ?? null, lastActivity, ...found });
  else print(oneLine(heading), ...lines, ...(hasWork(found) ? [] : ['It changed no file, and left no check failing.']));
}

export const whoCommand: Subcommand = {
  job: 'daily',
  examples: ['orch who'],
  register(program: Command, cli: Cli): void {
    program
      .command('who')
      .description('list the live sessions in every work tree of this clone')
      .option(...JSON_FLAG)
      .action((flags) => who(cli, flags));
  },
};

export const briefCommand: Subcommand = {
  job: 'daily',
  examples: ['orch brief', 'orch brief 3f2a'],
  register(program: Command, cli: Cli): void {
    program
      .command('brief')
      .description("say where a session's work stands, for the next agent")
      .argument('[session]', "its id, or the start of it (default: this work tree's latest)")
      .option(...JSON_FLAG)
      .action((session, flags) => brief(cli, session, flags));
  },
};
