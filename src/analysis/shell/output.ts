import { MAX_CHAIN } from './limits.js';
import type { FileSink, Run } from './model.js';
import { isLog, isScratch } from './paths.js';

/** Where the standard output of a program goes. */
export interface Route {
  readers: Run[];
  files: FileSink[];
  silenced: boolean;
  /** It ends in a file, or serves as a script, patch or prompt. */
  stored: boolean;
}

export function route(run: Run): Route {
  const readers: Run[] = [];
  let last = run;
  while (last.sink.kind === 'pipe' && last.sink.reader && readers.length < MAX_CHAIN) {
    last = last.sink.reader;
    readers.push(last);
  }
  const files = [run, ...readers].flatMap((stage) => stage.saves.slice(0, MAX_CHAIN));
  if (last.sink.kind === 'file') files.push(last.sink);
  const consumed = readers.some(({ effect }) => effect.consumes || effect.kind === 'write');
  const lost = last.sink.kind === 'pipe';
  return { readers, files, silenced: last.sink.kind !== 'terminal', stored: files.length > 0 || consumed || lost };
}

/** Tells an edit from output that is merely kept for a look: a log, the output of a check, a scratch copy. */
export function isEdit({ name, feeders }: FileSink): boolean {
  if (isLog(name) || feeders.some(looksLikeCheck)) return false;
  if (!isScratch(name)) return true;
  return feeders.some((run) => run.authored) && feeders.every((run) => run.effect.kind === 'neutral');
}

function looksLikeCheck({ effect, program, args }: Run): boolean {
  const check =
    /^((py|vi|c)?test|jest|mocha|rspec|tsc|mypy|ruff|make|vet|clippy|build|bench|\w*lint|(type)?check)(:|$)/;
  return effect.kind === 'other' && [program, ...args.slice(0, 4)].some((word) => check.test(word));
}
