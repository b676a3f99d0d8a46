import type { Step } from '../../engine/middleware.js';
import { REMEMBERED_SUBAGENTS } from '../../engine/session.js';
import type { SessionProjection } from '../../store/index.js';
import { findIntent, type Intent, type Intents, isOpen, localIntent } from './intent.js';
import { intentsOf } from './load.js';

/** The intents that a session's agents have selected. */
export interface Choices {
  main?: string;
  /** The latest last. A subagent without a choice of its own goes by the main agent's. */
  subagents: { agent: string; intent: string }[];
}

export const CHOICES: SessionProjection<Choices> = {
  over: 'session',
  name: 'intents',
  initial: () => ({ subagents: [] }),
  evolve(choices, event): Choices {
    if (event.type !== 'intent.selected') return choices;
    const { agent, intent } = event;
    if (agent === undefined) return { ...choices, main: intent };
    const others = choices.subagents.filter((one) => one.agent !== agent);
    return { ...choices, subagents: [...others, { agent, intent }].slice(-REMEMBERED_SUBAGENTS) };
  },
};

export interface Selection {
  /** What was asked for, even if it is unknown or closed by now. */
  id: string | undefined;
  /** Set only while it is open. */
  intent: Intent | undefined;
}

/** A subagent's own choice, then its session's, then `ORCH_INTENT`, then the work tree's, then the file's default. */
export function selectionOf(
  intents: Intents,
  choices: Choices | undefined,
  who: { agent?: string; presetIntent?: string },
): Selection {
  const own = choices?.subagents.find(({ agent }) => agent === who.agent);
  const id = own?.intent ?? choices?.main ?? who.presetIntent ?? localIntent(intents)?.id ?? intents.defaultId;
  const intent = findIntent(intents, id);
  return { id, intent: intent && isOpen(intent) ? intent : undefined };
}

/** The selection of the agent that sent the signal. */
export function selectedAt(step: Step): Selection {
  return selectionOf(intentsOf(step), step.stateOf(CHOICES), step.signal);
}
