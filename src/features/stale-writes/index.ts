/** Denies a write over a change that the agent has not read. */
import { changedBy } from '../../engine/changes.js';
import { inRepository } from '../../engine/describe.js';
import type { Feature } from '../../engine/feature.js';
import type { Middleware, Outcome, Step } from '../../engine/middleware.js';
import { refuse } from '../../engine/refusal.js';
import type { Actor, FileMemory, Place } from '../../engine/workspace/workspace.js';
import { oneLine } from '../../platform/text.js';
import { selectedAt } from '../intents/selection.js';
import { staleness, withFormatting, withSight, withWrite } from './staleness.js';

function nameOf(writer: FileMemory['writes'][number] | undefined, me: Actor): string {
  if (!writer) return 'someone else (a person, a formatter or a command)';
  const session = writer.session === me.session ? 'this session' : `${writer.host} session ${writer.session}`;
  const who = writer.agent
    ? `subagent ${writer.agent} of ${session}`
    : writer.session === me.session
      ? 'the main agent'
      : session;
  return `${who}${writer.intent ? `, under intent ${writer.intent},` : ''}`;
}

const actorOf = ({ signal: { session, agent } }: Step): Actor => ({ session, agent });

export const staleWrite: Middleware = {
  name: 'stale-write',
  stage: 'judge',

  pre(step): Outcome | undefined {
    const { files } = step.workspace;
    const me = actorOf(step);
    for (const target of inRepository(step.facts.writes).filter(({ formatted }) => !formatted)) {
      const memory = files?.memory(target);
      // A file that no agent has touched cannot be stale, so a folder's files need not all be read.
      const hash = memory && memory.seen.length > 0 ? files?.content(target)?.hash : undefined;
      const since = Date.parse(step.session.startedAt);
      const stale = memory && hash && staleness(memory, me, { hash, whole: target.mode === 'replace', sinceMs: since });
      // Ignored files that commands write are logs and build output.
      if (!stale || (step.facts.shell && files?.governed([target]).length === 0)) continue;
      const when = stale.everSeen ? 'since you last read it' : 'and you have not read it';
      const message = `orch: ${nameOf(stale.writer, me)} changed ${target.path} ${when}. Read it again, then make your change on top of what is there.`;
      const { intent } = selectedAt(step);
      const grounds = {
        files: [target.path],
        intent: intent?.id,
        otherSession: stale.writer?.session,
        otherIntent: stale.writer?.intent,
      };
      return refuse(step, { reason: 'stale', action: 'deny', ...grounds }, oneLine(message));
    }
    return undefined;
  },

  post(step): Outcome | undefined {
    const {
      facts,
      signal,
      workspace: { files },
      dialect,
      nowMs,
    } = step;
    const read: Place[] = signal.result.status === 'ok' || facts.shell ? inRepository(facts.reads) : [];
    const changed = files ? changedBy(facts, signal, files) : [];
    if (!files || read.length + changed.length === 0) return undefined;
    const me = actorOf(step);
    const intent = changed.length > 0 ? selectedAt(step).intent?.id : undefined;
    const effect = (): void => {
      for (const { target, before, after } of changed) {
        const write = { ...me, host: dialect.name, intent, atMs: nowMs, hash: after?.hash };
        files.remember(target, (memory) =>
          target.formatted
            ? withFormatting(memory, write, before?.hash)
            : withWrite(memory, write, target.mode === 'replace' ? undefined : before?.hash),
        );
      }
      for (const place of read) {
        const hash = files.content(place)?.hash;
        if (hash) files.remember(place, (memory) => withSight(memory, me, hash));
      }
    };
    return { effect };
  },
};

export const staleWrites: Feature = { middleware: [staleWrite] };
