import { maskName } from '../analysis/secrets/mask.js';
import { patternBudget } from '../analysis/secrets/project-patterns.js';
import { messageOf } from '../platform/errors.js';
import type { Journal, Projections, Stamper } from '../store/index.js';
import { type CallFacts, describeCall, NOTHING_KNOWN } from './describe.js';
import type { Feature } from './feature.js';
import { type Details, type Middleware, type Outcome, STAGES, type World } from './middleware.js';
import { SESSION } from './session.js';
import { isOn, type Settings } from './settings/settings.js';
import type { Signal, ToolCall, Verdict } from './signal.js';
import type { Place } from './workspace/workspace.js';

export function projectionsOf(features: readonly Feature[]): Projections {
  return [SESSION, ...features.flatMap(({ projections = [] }) => projections)];
}

/** In the order they run: by stage, and within one by feature. */
export function middlewareOf(features: readonly Feature[]): Middleware[] {
  const all = features.flatMap(({ middleware = [] }) => middleware);
  return STAGES.flatMap((stage) => all.filter((member) => member.stage === stage));
}

export function stamperOf(world: Pick<World, 'settings' | 'workspace' | 'nowMs' | 'idFor'>): Stamper {
  const { settings, workspace, nowMs, idFor } = world;
  const patterns = settings.privacy.patterns.map((source) => new RegExp(source, 'g'));
  return { nowMs, idFor, masking: { ...workspace.masking, patterns, budget: patternBudget() } };
}

/** Those of `places` whose names masking leaves alone, and that local state may therefore hold. */
export function unmasked<P extends Place>(world: World, places: readonly P[]): P[] {
  const { masking } = stamperOf(world);
  return places.filter(({ path = '' }) => maskName(path, masking) === path);
}

export interface Decided {
  verdict: Verdict;
  effects: NonNullable<Outcome['effect']>[];
  /** What went wrong in middleware. The others have run all the same. */
  faults: string[];
}

function isEnabled(settings: Settings, { name, custom }: Middleware): boolean {
  return custom ? settings.custom?.[name]?.enabled !== false : isOn(settings, name);
}

function merge({ verdict, effects }: Decided, outcome: Outcome): void {
  if (outcome.context) verdict.context.push(outcome.context);
  if (outcome.notice) verdict.notices.push(outcome.notice);
  if (outcome.effect) effects.push(outcome.effect);
  verdict.question = outcome.question ?? verdict.question;
  verdict.request = outcome.request ?? verdict.request;
  verdict.block = outcome.block ?? verdict.block;
}

export interface Pipeline {
  facts: CallFacts;
  /** Adds the events to a journal. It may be run again. */
  run(journal: Journal): Decided;
}

/** Passes a signal through the middleware. */
export function pipelineFor(
  signal: Signal,
  world: World,
  features: readonly Feature[],
  middleware: readonly Middleware[] = middlewareOf(features),
): Pipeline {
  const { settings, workspace } = world;
  const undescribed: string[] = [];
  const describe = (call: ToolCall, changed?: readonly string[]): CallFacts => {
    try {
      const facts = describeCall(call, signal, workspace, changed);
      const kind = features.map((feature) => feature.kindOf?.(facts, settings)).find(Boolean);
      return kind ? { ...facts, kind } : facts;
    } catch (error) {
      undescribed.push(`a call to ${call.tool} was not understood: ${messageOf(error)}`);
      return NOTHING_KNOWN;
    }
  };
  const changed = signal.kind === 'post' ? signal.result.changedFiles : undefined;
  const facts = 'call' in signal ? describe(signal.call, changed) : NOTHING_KNOWN;

  const run = (journal: Journal): Decided => {
    const decided: Decided = { verdict: { context: [], notices: [] }, effects: [], faults: undescribed.slice() };
    const details: Details = {};
    const stateOf = journal.stateOf.bind(journal);
    const step = { ...world, stateOf, session: stateOf(SESSION), events: journal.events, describe };
    const ask = (member: Middleware): Outcome | undefined => {
      if (signal.kind === 'pre') return member.pre?.({ ...step, signal, facts, details });
      if (signal.kind === 'post') return member.post?.({ ...step, signal, facts, details });
      return member.lifecycle?.({ ...step, signal });
    };

    for (const member of middleware.filter((one) => isEnabled(settings, one))) {
      try {
        for (let outcome = ask(member); outcome; outcome = outcome.next?.()) {
          journal.add(outcome.events ?? []);
          Object.assign(details, outcome.details);
          merge(decided, outcome);
        }
      } catch (error) {
        decided.faults.push(`the middleware "${member.name}" failed: ${messageOf(error)}`);
      }
      if (decided.verdict.block?.kind === 'deny') break;
    }
    return decided;
  };
  return { facts, run };
}
