/** Denies a write over a change that the agent has not read. */
import { changedBy } from '../../engine/changes.js';
import { inRepository } from '../../engine/describe.js';
import type { Feature } from '../../engine/feature.js';
import type { Middleware, Outcome, Step } from '../../engine/middleware.js';
import { refuse } from '../../engine/refusal.js';
import { subagentOf } from '../../engine/session.js';
import type { Actor, FileMemory, Place, Target } from '../../engine/workspace/workspace.js';
import { oneLine } from '../../platform/text.js';
import { changedDuring, runsGit } from '../authorship/commands.js';
import { selectedAt } from '../intents/selection.js';
import { staleness, withFormatting, withOwnCommand, withSight, withWrite } from './staleness.js';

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

/** A subagent that has reported is no rival to its parent, as long as the parent keeps what it wrote. */
function buildsOnSubagent({ signal, session }: Step, { mode, moved }: Target, writer: Actor): boolean {
  const isOwn = signal.agent === undefined && writer.session === signal.session;
  return isOwn && (mode === 'modify' || !!moved) && subagentOf(session, writer.agent)?.finished !== false;
}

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
      const attempt = {
        whole: target.mode === 'replace',
        sinceMs: Date.parse(step.session.startedAt),
        isSpared: (writer: Actor) => buildsOnSubagent(step, target, writer),
      };
      const stale = memory && hash && staleness(memory, me, { ...attempt, hash });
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
    const during = files ? changedDuring(step, files) : [];
    if (!files || read.length + changed.length + during.length === 0) return undefined;
    const me = actorOf(step);
    const intent = changed.length > 0 ? selectedAt(step).intent?.id : undefined;
    const effect = (): void => {
      for (const { target, before, after } of changed) {
        const write = { ...me, host: dialect.name, intent, atMs: nowMs, hash: after?.hash };
        const found = during.find(({ place }) => place.absolute === target.absolute)?.found ?? before?.hash;
        files.remember(target, (memory) =>
          target.formatted
            ? withFormatting(memory, write, found)
            : withWrite(memory, write, target.mode === 'replace' ? undefined : found),
        );
      }
      for (const change of during) {
        if (changed.some(({ target }) => target.absolute === change.place.absolute)) continue;
        files.remember(change.place, (memory) => withOwnCommand(memory, me, change, runsGit(step, 'stash')));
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
