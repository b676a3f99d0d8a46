import type { Command } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';
import { requireSettings } from '../../../engine/settings/settings.js';
import { acceptanceRate, totalFunnel } from '../../../features/delegation/acceptance.js';
import { describePreferences, preferencesIn, preferencesOf } from '../../../features/delegation/preferences.js';
import { openEngine } from '../../../features/index.js';
import { LESSONS } from '../../../features/lessons/derive.js';
import { LESSONS_FILE } from '../../../features/lessons/file.js';
import { linkWarnings, writeLessons } from '../../../features/lessons/refresh.js';
import { JSON_FLAG, type JsonFlag, parseTime } from '../../../platform/arguments.js';
import { isTracked } from '../../../platform/git.js';
import { requireGit } from '../../../platform/git-obstacle.js';
import { personIn } from '../../../platform/person.js';
import { print, printFields, printJson, warn } from '../../../platform/terminal.js';
import { plural } from '../../../platform/text.js';
import { bringIn, describeRescue, rescue } from '../../../store/index.js';
import { here } from '../here.js';
import { printProblems } from '../problems.js';
import { replayLedger } from '../replaying.js';

interface Flags extends JsonFlag {
  check?: boolean;
  until?: string;
}

async function replay({ check, until, json }: Flags): Promise<void> {
  const project = here();
  const cutoff = until === undefined ? undefined : parseTime(until, 'end');
  const settings = requireSettings(project);
  const writing = !check && !cutoff;
  const rescued = writing ? rescue(project, settings.ledger.rescue) : 0;
  if (rescued > 0) warn(describeRescue(rescued));
  if (writing) bringIn(project);
  const engine = openEngine(project);
  const { ledger, problems } = await replayLedger(engine, { writes: writing, until: cutoff });
  const lessons = writing ? engine.store.aggregate(LESSONS) : LESSONS.derive(ledger);
  const { found, written } = writeLessons(project, lessons, writing ? 'person' : 'nobody');
  for (const warning of linkWarnings(project)) warn(warning);
  if (writing) engine.refresh('person');
  if (check && !cutoff && found !== 'current') requireGit(project.repository);
  // An ignored file that is merely behind is no fault: it catches up by itself.
  if (check && !cutoff && (found === 'edited' || (found !== 'current' && isTracked(project.root, LESSONS_FILE)))) {
    problems.add('lessons', LESSONS_FILE, undefined, 'differs from what the ledger and the notes give');
  }
  if (check && problems.count.finding > 0) process.exitCode = 1;
  const funnel = totalFunnel(ledger);
  const preferences = preferencesIn(
    (one) => ledger.decided(one),
    () => personIn(project),
  );
  const report = {
    ...ledger.counts(),
    digest: ledger.digest(),
    preferences: preferencesOf(preferences),
    suggestions: { ...funnel, acceptanceRate: acceptanceRate(funnel) },
    problems: problems.listed,
  };
  if (json) {
    printJson(report);
    return;
  }
  const after = {
    current: 'is up to date',
    missing: 'written',
    behind: 'updated',
    edited: 'updated; typed text moved to notes.md',
  };
  print(
    `Replayed ${plural(report.events, 'event')} of ${plural(report.sessions, 'session')}${cutoff ? ` until ${cutoff}` : ''}.`,
  );
  printFields([
    ['digest', report.digest],
    ['preferences', describePreferences(preferences)],
    [
      'suggestions',
      `${funnel.made} made, ${funnel.accepted} accepted, ${funnel.rejected} rejected, ${funnel.delegated} delegated`,
    ],
    ['lessons', written || found === 'current' ? `${LESSONS_FILE} ${after[found]}` : 'not written'],
  ]);
  printProblems(problems);
}

function register(program: Command): void {
  program
    .command('replay')
    .description('rebuild state, the one-file view and the lessons from the ledger alone')
    .option('--check', 'write nothing; exit 1 if the ledger is damaged or tracked lessons are out of date')
    .option('--until <time>', 'write nothing; show the state at a time such as 2026-03-01T14:30Z or 2h')
    .option(...JSON_FLAG)
    .action(replay);
}

export const replayCommand: Subcommand = {
  job: 'daily',
  examples: ['orch replay', 'orch replay --check', 'orch replay --until 2026-03-01'],
  register,
};
