import type { Signal, Verdict } from '../../engine/signal.js';
import { fileKey } from '../../platform/fnv.js';
import { type JsonObject, numberOf, stringOf } from '../../platform/json.js';
import type { Project } from '../../platform/project.js';
import type { Environment } from '../host.js';
import { forgetOldAgents, withAgents } from './memory.js';
import { place } from './place.js';
import { loggedArguments } from './session-log.js';

/** Handles a payload with all that it implies, and gives one verdict for them. */
export function relay(
  signal: Signal,
  payload: JsonObject,
  project: Project,
  handle: (signal: Signal) => Verdict,
  env: Environment,
): Verdict {
  const { agent, cwd, attended, presetIntent, retried } = signal;
  const sender = agent ?? signal.session;
  const atMs = numberOf(payload.timestamp) ?? Date.now();
  const { session, heard, sentBack } = withAgents(project, (agents) => {
    const self = agents(sender);
    const parent = agent ? agents(stringOf(payload.parentAgentId) ?? signal.session) : undefined;
    if (parent) self.session ??= parent.session ?? signal.session;
    const session = self.session ?? signal.session;
    const recall = (key: string): unknown => loggedArguments(env, session, key);
    const heard = place({ payload, atMs, retried, self, parent, agents, recall }, signal);
    return { session, heard, sentBack: self.sentBack };
  });
  const verdicts = heard.map((one) => handle({ session, agent, cwd, attended, presetIntent, ...one }));
  const verdict: Verdict = {
    ...verdicts.at(-1),
    context: verdicts.flatMap(({ context }) => context),
    notices: verdicts.flatMap(({ notices }) => notices),
  };

  const own = heard.at(-1);
  if (own?.kind === 'pre' && verdict.block?.kind === 'deny') {
    withAgents(project, (agents) => {
      const denied = agents(sender).recent.find(({ id }) => id === own.call.id);
      if (denied) denied.endedMs = atMs;
    });
  }
  const reason = verdict.block && fileKey(verdict.block.reason.trim());
  if (own?.kind === 'turn-end' && reason !== sentBack) {
    withAgents(project, (agents) => Object.assign(agents(sender), { sentBack: reason }));
  }
  if (heard.some(({ kind }) => kind === 'session-start') && !signal.isWithdrawn?.()) {
    withAgents(project, (agents) => Object.assign(agents(sender).started ?? {}, { recorded: true }));
    forgetOldAgents(project);
  }
  return verdict;
}
