/** How often rules would have fired on past calls. */
import { MASK } from '../../analysis/secrets/mask.js';
import type { ShellWrite, Syntax } from '../../analysis/shell/types.js';
import { type CallFacts, describeCall, NOTHING_KNOWN } from '../../engine/describe.js';
import type { PastCall } from '../../engine/feature.js';
import { requireSettings } from '../../engine/settings/settings.js';
import { DiskWorkspace } from '../../engine/workspace/disk.js';
import type { Place, Workspace } from '../../engine/workspace/workspace.js';
import { type ShellIdentified, syntaxOf } from '../../events/shells.js';
import type { ToolRequested } from '../../events/types.js';
import { changesFiles } from '../../events/values.js';
import { hasGlob } from '../../platform/glob.js';
import type { Store } from '../../store/index.js';
import type { Rule } from './rule.js';
import { oncePerRule, triggered } from './triggers.js';
import { subjectOf } from './wording.js';

const EXAMPLES = 3;
/** As many as an event holds. */
const MOST_FILES = 20;
const MOST_COMMAND_CHARS = 500;
/** The ledger holds no heredoc's body, not even one that a shell ran. */
const SCRIPT_IN_HEREDOC = /\b[a-z]{0,2}sh( +-\w+)* *<</;

export interface Outcome {
  id: string;
  /** For a rule with `undecided` conditions, how often its trigger matched. It would have fired at most as often. */
  hits: number;
  sessions: number;
  /** The fields of the rule that past calls say nothing of. */
  undecided: string[];
  examples: { at: string; session: string; callId: string; subject: string }[];
}

function undecidedIn({ trigger, branch, adds, unlessPassed }: Rule): string[] {
  const fields = {
    [trigger.kind]: trigger.kind === 'commit' || trigger.kind === 'stop',
    branch,
    adds,
    unless_passed: unlessPassed,
  };
  return Object.keys(fields).filter((name) => fields[name as keyof typeof fields]);
}

function needsArguments({ trigger }: Rule): boolean {
  if (trigger.kind !== 'run') return trigger.kind === 'read';
  return trigger.exact || trigger.commands.some(({ pattern }) => pattern.words.length + pattern.flags.length > 0);
}

/** Whether the call's text is cut or masked, or names files that only the disk of that day could tell. */
function isPartial({ kind, command = '', files = [] }: ToolRequested, { shell }: CallFacts): boolean {
  const { reads = [], inputs = [], searches = [], writes = [] } = shell?.analysis ?? {};
  const isUnlisted = ({ glob, selection, formatter }: ShellWrite): boolean => !!(glob || selection || formatter);
  return (
    command.length >= MOST_COMMAND_CHARS - 1 ||
    files.length >= MOST_FILES ||
    command.includes(MASK) ||
    SCRIPT_IN_HEREDOC.test(command) ||
    [...reads, ...inputs, ...searches].some(hasGlob) ||
    (!changesFiles(kind) && writes.some(isUnlisted))
  );
}

export class RulesBacktest {
  calls = 0;
  /** Calls of which the ledger holds only a part, so that a rule may have matched the rest. */
  partial = 0;
  private readonly tallies: Map<Rule, { outcome: Outcome; sessions: Set<string> }>;

  constructor(
    private readonly rules: readonly Rule[],
    private readonly onHit?: (callId: string, rule: Rule) => void,
  ) {
    const empty = (rule: Rule): Outcome => ({
      id: rule.id,
      hits: 0,
      sessions: 0,
      undecided: undecidedIn(rule),
      examples: [],
    });
    this.tallies = new Map(rules.map((rule) => [rule, { outcome: empty(rule), sessions: new Set() }]));
  }

  add({ at, session, callId, facts }: PastCall): void {
    this.calls++;
    for (const firing of oncePerRule(triggered(this.rules, facts))) {
      const tally = this.tallies.get(firing.rule);
      if (!tally) continue;
      const { outcome, sessions } = tally;
      const subject = subjectOf(firing);
      this.onHit?.(callId, firing.rule);
      outcome.hits++;
      outcome.sessions = sessions.add(session).size;
      if (outcome.examples.length < EXAMPLES && !outcome.examples.some((one) => one.subject === subject)) {
        outcome.examples.push({ at, session, callId, subject });
      }
    }
  }

  overLedger(store: Store): this {
    const workspace = byNames(new DiskWorkspace(store.project));
    const onlyPrograms = requireSettings(store.project).privacy.commands === 'program';
    for (const [rule, { outcome }] of this.tallies) {
      if (onlyPrograms && needsArguments(rule)) outcome.undecided.unshift('privacy.commands');
    }
    const identified = new Map<string, ShellIdentified>();
    for (const event of store.read()) {
      if (event.type === 'shell.identified') identified.set(event.session, event);
      if (event.type !== 'tool.requested') continue;
      const { at, session, callId } = event;
      const command = onlyPrograms ? event.command?.replaceAll(' ', ';') : event.command;
      const facts = factsOf(
        { ...event, command },
        syntaxOf(event, identified.get(session)),
        store.project.root,
        workspace,
      );
      if (isPartial(event, facts)) this.partial++;
      this.add({ at, session, callId, facts });
    }
    return this;
  }

  outcomes(): Outcome[] {
    return [...this.tallies.values()].map(({ outcome }) => outcome);
  }
}

/** Today's files say nothing of what a glob or a folder held then. The event's own `files` do. */
function byNames(disk: Workspace): Workspace {
  const locate = (path: string, cwd: string): Place => disk.locate(path, cwd);
  return {
    locate,
    masking: disk.masking,
    targetsOf: ({ path, mode, glob }, cwd) => (glob ? [] : [{ ...locate(path, cwd), mode }]),
  };
}

/** What a recorded call did, from its stored command and files. */
function factsOf(
  { callId, session, tool, kind, command, dir, files = [] }: ToolRequested,
  syntax: Syntax | undefined,
  root: string,
  workspace: Workspace,
): CallFacts {
  const places = files.map((path) => ({ absolute: path, path }));
  const writes = changesFiles(kind) ? places.map((place) => ({ ...place, mode: 'modify' as const })) : undefined;
  if (command === undefined) return { ...NOTHING_KNOWN, ...(writes ? { writes } : { reads: places }) };
  const call = { id: callId, tool, inputChars: 0, action: { kind: 'shell' as const, command, dir, syntax } };
  const facts = describeCall(call, { session, cwd: root, attended: false }, workspace);
  return { ...facts, writes: writes ?? facts.writes };
}
