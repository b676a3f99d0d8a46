import { maskText } from '../analysis/secrets/mask.js';
import { newId } from '../events/ids.js';
import { messageOf } from '../platform/errors.js';
import { stringsOf } from '../platform/json.js';
import { lazy } from '../platform/lists.js';
import { rememberedPerson, type Variables } from '../platform/person.js';
import type { Project } from '../platform/project.js';
import { takeOverruns } from '../platform/time-budget.js';
import { type Journal, type Stamper, Store, storableId } from '../store/index.js';
import { configReader } from './config-file.js';
import { cueOf } from './cue.js';
import { workAtEdge } from './edges.js';
import { applyEffects } from './effects.js';
import { reportFault } from './faults.js';
import type { Author, Context, Feature, Listener } from './feature.js';
import type { Middleware, World } from './middleware.js';
import { middlewareOf, pipelineFor, projectionsOf, stamperOf } from './pipeline.js';
import {
  DEFAULTS,
  isDisabledHere,
  isSwitchedOff,
  loadSettings,
  requireSettings,
  type Settings,
} from './settings/settings.js';
import type { Dialect, Signal, Verdict } from './signal.js';
import { withStorableIds } from './storable-ids.js';
import { DiskWorkspace } from './workspace/disk.js';

function startOf(signal: Signal): 'new' | 'resumed' | undefined {
  if (signal.kind !== 'session-start') return undefined;
  if (signal.source === 'resume') return 'resumed';
  return signal.source === 'startup' || signal.source === 'clear' ? 'new' : undefined;
}

/** How a caller changes the pipeline for one signal. */
export interface Lineup {
  /** Takes the place of the features' middleware. */
  only?: readonly Middleware[];
  /** Runs last. */
  added?: readonly Middleware[];
  /** The environment of the signal's sender, where that is another process. It says who the person is. */
  env?: Variables;
}

/** A signal in, a verdict out. It knows a feature only as a `Feature`, and a host only as a `Dialect`. */
export class Engine {
  readonly store: Store;
  /** In the order they run. */
  private readonly middleware: readonly Middleware[];

  constructor(
    readonly project: Project,
    private readonly features: readonly Feature[],
    /** For a process that stays: has `refresh` called once the agent has its answer. */
    private readonly refreshLater?: () => void,
  ) {
    this.store = new Store(project, projectionsOf(features));
    this.middleware = middlewareOf(features);
  }

  /** Handles one signal from a host. Never throws: on any fault the call goes on, and the person is told once. */
  handle(dialect: Dialect, received: Signal, { only, added = [], env = process.env }: Lineup = {}): Verdict {
    const faults: string[] = [];
    const attempt = <T>(part: () => T): T | undefined => {
      try {
        return part();
      } catch (error) {
        faults.push(messageOf(error));
        return undefined;
      }
    };
    const verdict: Verdict = { context: [], notices: [] };
    attempt(() => {
      const settings = this.settingsForHook(faults);
      if (!settings) return;
      const signal = withStorableIds(received);
      const context = this.context(settings, (error) => faults.push(error));
      const middleware = [...(only ?? this.middlewareFor(context, signal)), ...added];
      Object.assign(
        verdict,
        attempt(() => this.decide(context, dialect, signal, middleware, env, faults)),
      );
      if (signal.isWithdrawn?.()) return;
      const mask = (text: string): string => maskText(text, stamperOf(this.present(settings)).masking);
      workAtEdge({ context, features: this.features, attempt, mask, refreshLater: this.refreshLater }, signal, verdict);
    });
    faults.push(...takeOverruns());
    verdict.notices.unshift(...stringsOf(faults.map((cause) => reportFault(this.project, received.session, cause))));
    return verdict;
  }

  /** Appends what a person decides from outside a session's hooks. Without a `session` that can only be decisions. */
  append<T>(session: string | undefined, decide: (journal: Journal) => T): T {
    return this.store.append(session === undefined ? undefined : { session }, this.stamper(), decide);
  }

  /** Makes drafts into events of this moment. Throws while the registry is broken, since it says what to mask. */
  stamper(): Stamper {
    return stamperOf(this.present(requireSettings(this.project)));
  }

  /** Has every feature bring what it derives from the ledger up to date. */
  refresh(by: Author): void {
    const context = this.context();
    for (const feature of this.features) feature.refresh?.(context, by);
  }

  /** What the features tell an agent. */
  brief(listener: Listener): string[] {
    const context = this.context();
    return this.features.flatMap((feature) => feature.brief?.(context, listener) ?? []);
  }

  /** The briefing for a program that builds its own system prompt. It records nothing, and is empty on any fault. */
  systemPrompt({ session, agent, presetIntent }: Omit<Listener, 'occasion'>): string {
    try {
      if (!loadSettings(this.project).settings || isSwitchedOff(this.project)) return '';
      this.refresh('hook');
      const who = { session: session && storableId(session), agent: agent && storableId(agent), presetIntent };
      return this.brief({ occasion: 'prompt', ...who }).join('\n\n');
    } catch (error) {
      reportFault(this.project, session ?? 'prompt', messageOf(error));
      return '';
    }
  }

  private context(
    settings: Settings = loadSettings(this.project).settings ?? DEFAULTS,
    onError?: (error: string) => void,
  ): Context {
    const { project, store } = this;
    return { project, store, settings, config: configReader(project, onError) };
  }

  private middlewareFor(context: Context, signal: Signal): Middleware[] {
    return [...this.middleware, ...this.features.flatMap((feature) => feature.middlewareFor?.(context, signal) ?? [])];
  }

  /** Undefined when nothing may be recorded. */
  private settingsForHook(faults: string[]): Settings | undefined {
    if (isDisabledHere(this.project)) return undefined;
    const { settings, problems } = loadSettings(this.project);
    if (settings?.enabled === false) return undefined;
    faults.push(...problems);
    return settings;
  }

  private present(settings: Settings): Pick<World, 'settings' | 'workspace' | 'nowMs' | 'idFor'> {
    const nowMs = Date.now();
    return { settings, workspace: new DiskWorkspace(this.project), nowMs, idFor: () => newId(nowMs) };
  }

  private decide(
    { settings, config, store }: Context,
    dialect: Dialect,
    signal: Signal,
    middleware: readonly Middleware[],
    env: Variables,
    faults: string[],
  ): Verdict {
    const world: World = {
      ...this.present(settings),
      project: this.project,
      dialect,
      config,
      summary: (one) => store.aggregate(one, 'last'),
      person: lazy(() => rememberedPerson(this.project, env)),
    };
    const { facts, run } = pipelineFor(signal, world, this.features, middleware);
    const { session, isWithdrawn } = signal;
    const stream = { session, start: startOf(signal), cue: cueOf(signal, facts, this.project), isWithdrawn };
    const decided = store.append(stream, stamperOf(world), run);
    if (signal.isWithdrawn?.()) return { context: [], notices: [] };
    faults.push(...decided.faults, ...applyEffects(this.project, decided.effects));
    return decided.verdict;
  }
}
