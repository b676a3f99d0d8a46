/** Gives each write's event its intent, and the hashes by which its lines can be found again. */
import { isEnvFile } from '../../analysis/secrets/env-files.js';
import { type Changed, changedBy, MAX_FOLLOWED } from '../../engine/changes.js';
import { inRepository } from '../../engine/describe.js';
import type { Feature } from '../../engine/feature.js';
import type { Middleware, Outcome } from '../../engine/middleware.js';
import type { FileChange } from '../../events/values.js';
import { jsonLength } from '../../platform/json.js';
import { selectedAt } from '../intents/selection.js';
import { fingerprintsOf, linesOf, writtenRanges } from './line-ranges.js';

/** Keeps the longest event well inside a line's limit. */
const MAX_RANGE_CHARS = 24_000;

function changeOf({ target, before, after }: Changed): FileChange {
  const lines = linesOf(after);
  const old = before && !before.hash ? [] : before?.lines;
  return {
    path: target.path,
    // A file too large to read has a stand-in for its hash, which stays on this machine.
    before: before?.hash?.includes(' ') ? undefined : before?.hash,
    after: after?.bytes && after.hash,
    ranges: lines && old && writtenRanges(old, lines),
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
      return { target, before: { callId: signal.call.id, hash: content?.hash, lines: lines && fingerprintsOf(lines) } };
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
      const change = hashed.has(one.target) ? changeOf(one) : { path: one.target.path };
      budget -= jsonLength(change.ranges);
      return budget < 0 ? { ...change, ranges: undefined } : change;
    });
    const { intent } = selectedAt(step);
    return { details: { intent: intent?.id, model: signal.model, ...(changes.length > 0 && { changes }) } };
  },
};

export const provenance: Feature = { middleware: [describeChanges] };
