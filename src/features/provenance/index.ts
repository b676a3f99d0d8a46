/** Gives each write's event its intent, and the hashes by which its lines can be found again. */
import { isEnvFile } from '../../analysis/secrets/env-files.js';
import { type Changed, changedBy, MAX_FOLLOWED } from '../../engine/changes.js';
import { inRepository } from '../../engine/describe.js';
import type { Feature } from '../../engine/feature.js';
import type { CallStep, Middleware, Outcome } from '../../engine/middleware.js';
import type { Files } from '../../engine/workspace/workspace.js';
import type { FileChange } from '../../events/values.js';
import { jsonLength } from '../../platform/json.js';
import { unique, unlessEmpty } from '../../platform/lists.js';
import { selectedAt } from '../intents/selection.js';
import { HOST_VERSION, noteHostVersion } from './host-version.js';
import { linesOf } from './line-ranges.js';
import { ownRanges, repeatedBy } from './own-lines.js';
import { encodePrints, printOf } from './reflow.js';

/** Keeps the longest event well inside a line's limit. */
const MAX_RANGE_CHARS = 24_000;

function changeOf(step: CallStep<'post'>, files: Files, changed: Changed): FileChange {
  const { target, before, after } = changed;
  return {
    path: target.path,
    // A file too large to read has a stand-in for its hash, which stays on this machine.
    before: before?.hash?.includes(' ') ? undefined : before?.hash,
    after: after?.bytes && after.hash,
    ranges: ownRanges(step, files, changed),
  };
}

const describeChanges: Middleware = {
  name: 'provenance',
  stage: 'describe',

  pre({ facts, signal, workspace: { files } }): Outcome | undefined {
    const targets = inRepository(facts.writes).slice(0, MAX_FOLLOWED);
    if (!files || targets.length === 0) return undefined;
    const found = targets.map((target) => {
      const content = files.content(target);
      const lines = linesOf(content);
      return { target, before: { callId: signal.call.id, hash: content?.hash, lines: lines?.map(printOf) } };
    });
    const effect = (): void => {
      for (const { target, before } of found) files.remember(target, (memory) => Object.assign(memory, { before }));
    };
    return { effect };
  },

  post(step): Outcome | undefined {
    const {
      facts,
      signal,
      workspace: { files },
    } = step;
    const changed = files ? changedBy(facts, signal, files) : [];
    const attempted = signal.result.status === 'ok' && (facts.kind === 'write' || facts.kind === 'edit');
    if (changed.length === 0 && !attempted) return undefined;
    // A hash of a short secret can be guessed, so ignored files get none.
    const hashed = new Set(files?.governed(changed.map(({ target }) => target)).filter(({ path }) => !isEnvFile(path)));
    let budget = MAX_RANGE_CHARS;
    const changes = changed.map((one) => {
      const change = files && hashed.has(one.target) ? changeOf(step, files, one) : { path: one.target.path };
      budget -= jsonLength(change.ranges);
      return budget < 0 ? { ...change, ranges: undefined } : change;
    });
    const { intent } = selectedAt(step);
    return { details: { intent: intent?.id, model: signal.model, ...(changes.length > 0 && { changes }) } };
  },
};

/** `tool.completed` is closed to new fields, so what outlives a formatter goes in an event of its own. */
const markLines: Middleware = {
  name: 'provenance',
  stage: 'record',

  post(step): Outcome | undefined {
    const { facts, signal, details, events, workspace } = step;
    const { files } = workspace;
    if (!files || !events.some(({ type }) => type === 'tool.completed')) return undefined;
    const written = (details.changes ?? []).flatMap(({ path, before, ranges }) => {
      const target = inRepository(facts.writes).find((one) => one.path === path);
      return target && ranges ? { target, ranges, isNew: !before } : [];
    });
    const prints = written.flatMap(({ target, ranges }) => {
      const lines = linesOf(files.content(target)) ?? [];
      return ranges.flatMap(({ start, end, marks }) => (marks ? lines.slice(start - 1, end).map(printOf) : []));
    });
    const sources = written.flatMap(({ target, isNew }) => (isNew ? [...repeatedBy(step, files, target).keys()] : []));
    if (prints.length === 0 && sources.length === 0) return undefined;
    const { agent, call } = signal;
    const repeated = unlessEmpty(unique(sources).slice(0, MAX_FOLLOWED));
    return { events: [{ type: 'lines.marked', agent, callId: call.id, marks: encodePrints(prints), files: repeated }] };
  },
};

export const provenance: Feature = {
  projections: [HOST_VERSION],
  middleware: [describeChanges, noteHostVersion, markLines],
};
