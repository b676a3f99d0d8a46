/** Given, when, then for the delegation policy: the hook's own pipeline, in memory, with no repository. */
import { expect } from 'vitest';
import type { World } from '../../src/engine/middleware.js';
import { pipelineFor, projectionsOf, stamperOf } from '../../src/engine/pipeline.js';
import { DEFAULTS } from '../../src/engine/settings/settings.js';
import type { Action, HostEvent, ToolResult } from '../../src/engine/signal.js';
import { type Decision, isDecision, type SuggestionMade } from '../../src/events/types.js';
import type { Answer, Pattern } from '../../src/events/values.js';
import { delegationOptions } from '../../src/features/delegation/defaults.js';
import { LEARNED } from '../../src/features/delegation/learning.js';
import type { DelegationOptions } from '../../src/features/delegation/options.js';
import { rule } from '../../src/features/delegation/policy.js';
import { changeOwnPreference, changePreference } from '../../src/features/delegation/preference-manager.js';
import { type Preference, preferencesIn } from '../../src/features/delegation/preferences.js';
import { activityIn } from '../../src/features/delegation/projection.js';
import { SCORES } from '../../src/features/delegation/weights.js';
import { FEATURES } from '../../src/features/index.js';
import { parseIntents } from '../../src/features/intents/file/parse.js';
import { INTENTS_FILE } from '../../src/features/intents/load.js';
import { idFrom } from '../../src/history/import/ids.js';
import { NamesWorkspace } from '../../src/history/import/names.js';
import { DEFAULT_HOST } from '../../src/hosts/index.js';
import { sha256 } from '../../src/platform/sha256.js';
import { Journal, type Latest, SessionFold } from '../../src/store/index.js';

const ROOT = '/project';
const PROJECTIONS = projectionsOf(FEATURES);

/** One thing that happens: a call, an answer, time passing. */
export type Step = (project: Project) => void;

class Project {
  readonly files = new Map<string, unknown>();
  /** The latest first. */
  private readonly sessions: SessionFold[] = [];
  private readonly decisions: Decision[] = [];
  private count = 0;
  /** The suggestions and the text for the model that the current step has led to. */
  output = { suggestions: [] as SuggestionMade[], told: '' };

  private readonly ledger: Latest = {
    latest: (projection) => this.sessions.map((session) => session.of(projection)),
    decided: (projection) => this.journal().stateOf(projection),
  };

  readonly world: World = {
    settings: DEFAULTS,
    dialect: DEFAULT_HOST.dialect,
    workspace: new NamesWorkspace(ROOT, [], []),
    config: <T>({ name }: { name: string }) => this.files.get(name) as T | undefined,
    summary: ({ derive }) => derive(this.ledger),
    nowMs: Date.UTC(2026, 0, 1),
    idFor: () => idFrom(this.world.nowMs, String(this.count++)),
  };

  private get session() {
    return this.sessions[0] as SessionFold;
  }

  get state() {
    return activityIn(this.session);
  }

  private journal() {
    return new Journal(this.session, this.decisions, stamperOf(this.world));
  }

  append(add: (journal: Journal) => void) {
    const journal = this.journal();
    add(journal);
    this.decisions.push(...journal.events.filter(isDecision));
    this.output.suggestions.push(...journal.events.filter((event) => event.type === 'suggestion.made'));
  }

  startSession() {
    this.sessions.unshift(SessionFold.empty(PROJECTIONS, `session-${this.sessions.length}`));
    this.send({ kind: 'session-start', source: 'startup' });
    this.send({ kind: 'turn-start' });
  }

  send(event: HostEvent) {
    const signal = { session: this.state.id, cwd: ROOT, attended: true, ...event };
    this.append((journal) => {
      const { verdict, faults } = pipelineFor(signal, this.world, FEATURES).run(journal);
      expect(faults).toEqual([]);
      expect(verdict.block).toBeUndefined();
      this.output.told += verdict.context.join('\n');
    });
  }

  /** One call, in a model reply of its own. */
  call(tool: string, action: Action, result: Partial<ToolResult> = {}) {
    const call = { id: `call-${this.count++}`, tool, action, inputChars: 40 };
    const { chars = 40 } = result;
    this.world.nowMs += 2000;
    this.send({ kind: 'pre', call });
    this.send({ kind: 'post', call, result: { status: 'ok', ...result, chars } });
    this.send({ kind: 'batch', calls: [{ call, resultChars: chars }] });
  }

  /** What the policy says of the latest call. */
  ruling() {
    const { settings, nowMs, summary } = this.world;
    const [preferences, options] = [preferencesIn(this.ledger.decided, this.world.person), delegationOptions(settings)];
    return rule({ state: this.state, preferences, options, scores: SCORES, nowMs, learned: () => summary(LEARNED) });
  }
}

/** No method is named `then`, which would make a scenario look like a promise. */
class Scenario {
  private readonly project = new Project();
  private outputs: Project['output'][] = [];

  constructor() {
    this.project.startSession();
  }

  when(...steps: Step[]) {
    this.outputs = steps.map((step) => {
      this.project.output = { suggestions: [], told: '' };
      step(this.project);
      return this.project.output;
    });
    return this;
  }

  /** The last step of `when` led to this suggestion, and no step before it led to any. */
  thenSuggests(expected: Partial<SuggestionMade> = {}) {
    const made = this.outputs.map(({ suggestions }) => suggestions);
    expect(made, this.project.ruling().why).toMatchObject([...made.slice(1).map(() => []), [expected]]);
    expect(this.outputs.at(-1)?.told).not.toBe('');
    return this;
  }

  /** No step of `when` led to a suggestion or told the model anything, and the policy's reason contains `why`. */
  thenStaysSilent(why: string) {
    expect(this.outputs).toEqual(this.outputs.map(() => ({ suggestions: [], told: '' })));
    expect(this.project.ruling().why).toContain(why);
    return this;
  }

  latest() {
    return this.project.state.suggestions.at(-1)?.made ?? expect.unreachable(this.project.ruling().why);
  }

  /** The last step of `when` told the model all of these. */
  thenTells(...parts: string[]) {
    for (const part of parts) expect(this.outputs.at(-1)?.told).toContain(part);
    return this;
  }
}

/** A new project in its first session, after these steps. */
export const given = (...steps: Step[]) => new Scenario().when(...steps);

/** `count` copies of the steps. */
export const times = (count: number, ...steps: Step[]) => Array.from({ length: count }, () => steps).flat();

// What the agent does.

export function read(path: string, chars = 40): Step {
  return (project) => project.call('Read', { kind: 'read', paths: [path] }, { chars });
}

/** Reads `count` different files of a folder. */
export function reads(count: number, folder: string, chars?: number): Step[] {
  return Array.from({ length: count }, (_, at) => read(`${folder}part${at}.ts`, chars));
}

export function search(query: string): Step {
  return (project) => project.call('Grep', { kind: 'search', paths: [], query });
}

export function write(path: string): Step {
  return (project) => project.call('Write', { kind: 'write', edits: [{ path, mode: 'replace' }] });
}

export function edit(path: string, growth = 0): Step {
  return (project) => project.call('Edit', { kind: 'write', edits: [{ path, mode: 'modify', growth }] });
}

export function shell(command: string, exitCode = 0, output = ''): Step {
  const status = exitCode === 0 ? 'ok' : 'failed';
  return (project) =>
    project.call('Bash', { kind: 'shell', command }, { status, exitCode, output, chars: output.length || 40 });
}

export function intentSelected(id: string, scope: string): Step {
  return (project) => {
    const intent = { id, name: id, status: 'in_progress', owned_scope: [scope] };
    project.files.set(INTENTS_FILE.name, parseIntents(JSON.stringify({ active_intents: [intent] })));
    project.call('select_active_intent', { kind: 'select-intent', intent: id });
  };
}

// What the person does.

export function configured(delegation: DelegationOptions): Step {
  return ({ world }) => {
    world.settings = { ...DEFAULTS, middleware: { delegation } };
  };
}

export function preferenceSet(pattern: Pattern, action: Preference): Step {
  return (project) =>
    project.append((journal) =>
      journal.add(
        changePreference(
          preferencesIn((one) => journal.stateOf(one)),
          pattern,
          action,
        ),
      ),
    );
}

export function ownPreferenceSet(pattern: Pattern, action: Preference | undefined): Step {
  return (project) =>
    project.append((journal) => {
      const preferences = preferencesIn((one) => journal.stateOf(one), project.world.person);
      journal.add(changeOwnPreference(preferences, pattern, action));
    });
}

/** From here on this person is at work, or with no name somebody whom git does not know. */
export function as(name?: string): Step {
  return ({ world }) => {
    world.person = () => name && sha256(name).slice(0, 16);
  };
}

/** Leaves a suggestion unanswered. Fails the test if none is open. */
export function ignored(): Step {
  return ({ state }) => expect(state.suggestions.at(-1)?.stage, 'the latest suggestion').toBe('open');
}

/** Fails the test if no suggestion is open. */
export function answered(answer: Answer | '?'): Step {
  return (project) => {
    ignored()(project);
    project.call('AskUserQuestion', { kind: 'ask' }, { answer });
  };
}

// Time.

export function minutesLater(minutes: number): Step {
  return ({ world }) => {
    world.nowMs += minutes * 60_000;
  };
}

/** The session ends after these steps, and the next one starts a minute later. */
export function earlierSession(...steps: Step[]): Step {
  return (project) => {
    for (const step of steps) step(project);
    project.send({ kind: 'turn-end' });
    project.send({ kind: 'session-end' });
    minutesLater(1)(project);
    project.startSession();
  };
}
