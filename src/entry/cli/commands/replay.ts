import type { Command } from 'commander';
import { renew } from '../../../engine/renew.js';
import { requireSettings } from '../../../engine/settings/settings.js';
import { acceptanceRate, sumAcceptance, sumFunnels } from '../../../features/delegation/acceptance.js';
import { preferencesOf } from '../../../features/delegation/preferences.js';
import { LESSONS_FILE } from '../../../features/lessons/file.js';
import { refreshLessons } from '../../../features/lessons/refresh.js';
import { here, JSON_FLAG, type JsonFlag, parseTime } from '../../../platform/arguments.js';
import { isTracked } from '../../../platform/git.js';
import { print, printFields, printJson, printProblems, warn, working } from '../../../platform/terminal.js';
import { plural } from '../../../platform/text.js';
import { inspectLedger, rebuild } from '../../../store/replay.js';
import { describeRescue, rescue } from '../../../store/rescue.js';

interface Flags extends JsonFlag {
  check?: boolean;
  until?: string;
}

function replay({ check, until, json }: Flags): void {
  const project = here();
  const cutoff = until === undefined ? undefined : parseTime(until, 'end');
  const settings = requireSettings(project);
  const writing = !check && !cutoff;
  const rescued = writing ? rescue(project, settings.ledger.rescue) : 0;
  if (rescued > 0) warn(describeRescue(rescued));
  const { snapshot, problems } = working('Reading the ledger', () =>
    writing ? rebuild(project) : inspectLedger(project, cutoff),
  );
  const { found } = writing ? renew(project, snapshot, 'person') : refreshLessons(project, snapshot, 'nobody');
  // An ignored file that is merely behind is no fault: it catches up by itself.
  if (check && !cutoff && (found === 'edited' || (found !== 'current' && isTracked(project.root, LESSONS_FILE)))) {
    problems.add('lessons', LESSONS_FILE, undefined, 'differs from what the ledger and the notes give');
  }
  if (check && problems.count.finding > 0) process.exitCode = 1;
  const sessions = snapshot.sessions();
  const funnel = sumFunnels(Object.values(sumAcceptance(sessions.map(({ acceptance }) => acceptance))));
  const report = {
    events: snapshot.eventCount(),
    sessions: sessions.length,
    digest: snapshot.digest(),
    preferences: preferencesOf(snapshot.decisions()),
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
    [
      'preferences',
      Object.entries(report.preferences)
        .map((pair) => pair.join(' '))
        .join(', ') || 'none',
    ],
    [
      'suggestions',
      `${funnel.made} made, ${funnel.accepted} accepted, ${funnel.rejected} rejected, ${funnel.delegated} delegated`,
    ],
    ['lessons', writing || found === 'current' ? `${LESSONS_FILE} ${after[found]}` : 'not written'],
  ]);
  printProblems(problems);
}

export function register(program: Command): void {
  program
    .command('replay')
    .description('rebuild state, the one-file view and the lessons from the ledger alone')
    .option('--check', 'write nothing; exit 1 if the ledger is damaged or tracked lessons are out of date')
    .option('--until <time>', 'write nothing; show the state at a time such as 2026-03-01T14:30Z or 2h')
    .option(...JSON_FLAG)
    .action(replay);
}
