import type { Task } from '../../engine/signal.js';
import type { SuggestionMade } from '../../events/types.js';
import type { Pattern } from '../../events/values.js';
import { clip, listed, oneLine } from '../../platform/text.js';

const MAX_FILES = 12;
/** How many of the latest searches a prompt lists. */
const MAX_QUERIES = 3;
const MAX_REQUEST_CHARS = 4000;

interface Brief {
  verb: string;
  job(goal: string): string;
  filesLabel: string;
  report: string;
}

const BRIEFS: Record<Pattern, Brief> = {
  exploration: {
    verb: 'Explore',
    job: (goal) => `Explore ${goal}: how the parts connect, and where a change would go. Change nothing.`,
    filesLabel: 'Already looked at, so follow these outwards',
    report: 'what you found, the few places that matter, and what calls them',
  },
  implementation: {
    verb: 'Build',
    job: (goal) =>
      `Finish the work in progress on ${goal}; "git status" and "git diff" show what is done. Keep to its style, and run its tests.`,
    filesLabel: 'Written so far',
    report: 'what you added, what you ran and its result, and what is left',
  },
  debugging: {
    verb: 'Fix',
    job: (goal) =>
      `Find the cause of ${goal} and fix it. Reproduce it first; "git diff" shows what has been tried. Do not weaken the check.`,
    filesLabel: 'Read or changed since it began to fail',
    report: 'the cause, the fix, and the result of the check afterwards',
  },
  refactoring: {
    verb: 'Refactor',
    job: (goal) =>
      `Finish the change begun in ${goal}; "git diff" shows it. Search for every other place that needs it, change nothing else, and run the tests.`,
    filesLabel: 'Already changed',
    report: 'the files you changed, any place you left and why, and the result of the tests',
  },
};

/** Ties a subagent to the suggestion that it came from. */
export function markerOf(suggestionId: string): string {
  return `[orch:${suggestionId}]`;
}

/** Values from the ledger are quoted, so that a file's or a test's name cannot pass for an instruction. */
const quoted = (values: readonly string[]): string[] => values.map((value) => JSON.stringify(oneLine(value)));

export function taskFor(made: SuggestionMade): Task {
  const brief = BRIEFS[made.pattern];
  const goal = oneLine(made.goal);
  const { check, queries, files, intent } = made;
  const role = made.pattern === 'exploration' ? 'explore' : 'work';
  const lines = [
    `${markerOf(made.id)} ${brief.job(goal)}`,
    files.length > 0 && `${brief.filesLabel}: ${listed(quoted(files), MAX_FILES)}.`,
    queries && `Searched for so far: ${quoted(queries.slice(-MAX_QUERIES)).join(', ')}.`,
    check && `Check: ${quoted([check.command])}${check.dir ? `, run in ${quoted([check.dir])}` : ''}.`,
    check?.failing && `Failing: ${quoted(check.failing).join(', ')}.`,
    intent && `You work under the intent ${quoted([intent])}; select_active_intent gives its scope and constraints.`,
    role === 'work' && 'Do not commit. If it is unclear what is wanted, stop and say so instead of guessing.',
    `Report in under 300 words, with path:line references and no pasted code: ${brief.report}.`,
    'If you learn something that later sessions here will need, record it with record_lesson.',
  ];
  return {
    role,
    description: clip(`${brief.verb} ${goal}`, 60),
    prompt: lines.filter(Boolean).join('\n'),
  };
}

/** Adds the person's requests to a prompt that no model will extend: a subagent cannot see the conversation. */
export function withRequests(task: Task, requests: readonly string[]): Task {
  if (requests.length === 0) return task;
  const lines = requests.map((request) => JSON.stringify(clip(request, MAX_REQUEST_CHARS)));
  const lead = 'For context, what the user asked of the main agent, latest last. Do only the part described above.';
  return { ...task, prompt: [task.prompt, lead, ...lines].join('\n') };
}
