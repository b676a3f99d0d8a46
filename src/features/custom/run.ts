/** Runs a module in a process of its own, where nothing that it does by mistake reaches the hook or its reply. */
import type { SpawnSyncOptionsWithStringEncoding, SpawnSyncReturns } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { codeOf } from '../../platform/errors.js';
import { isObject, objectOf, parseOrUndefined, stringOf, stringsOf } from '../../platform/json.js';
import type { Project } from '../../platform/project.js';
import { clip } from '../../platform/text.js';
import { NOT_SYNCHRONOUS, type Ruling } from './member.js';
import { LIMIT_MS, RUNNER } from './runner.js';
import type { Source } from './source.js';
import type { Call, Result } from './types.js';

/** On top of the limit, for a process that cannot end itself. */
const START_MS = 2000;
const MAX_OUTPUT_BYTES = 1024 * 1024;
const MAX_TEXT_CHARS = 4000;

export const TOO_SLOW = `it took over ${LIMIT_MS / 1000} s`;

export type Job = { handler: 'pre'; args: [Call] } | { handler: 'post'; args: [Call, Result] };

export type Run =
  { kind: 'answered'; ruling: Ruling; handlers: string[] } | { kind: 'failed'; cause: string } | { kind: 'hung' };

function start(project: Project, input: string): SpawnSyncReturns<string> {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const isGroup = process.platform !== 'win32';
  const options: SpawnSyncOptionsWithStringEncoding & { detached: boolean } = {
    input,
    encoding: 'utf8',
    cwd: project.root,
    // Inside an editor, `execPath` is the editor.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '' },
    stdio: ['pipe', 'pipe', 'ignore', 'pipe'],
    detached: isGroup,
    timeout: LIMIT_MS + START_MS,
    maxBuffer: MAX_OUTPUT_BYTES,
    killSignal: 'SIGKILL',
    windowsHide: true,
  };
  const ended = spawnSync(process.execPath, ['--experimental-vm-modules', '-e', RUNNER], options);
  try {
    if (isGroup && ended.pid > 0) process.kill(-ended.pid, 'SIGKILL');
  } catch {
    // Nothing is left of the group, unless the module exited early.
  }
  return ended;
}

/** Undefined for an answer that is not one. Anything falsy says nothing, so `cond && { deny }` works. */
function rulingOf(answer: unknown, handler: Job['handler'] | undefined): Ruling | undefined {
  if (!answer) return {};
  if (!isObject(answer) || (handler === 'post' && answer.deny)) return undefined;
  const texts = [answer.deny, answer.context].filter(Boolean);
  const isMisspelled = texts.length === 0 && Object.values(answer).some(Boolean);
  if (isMisspelled || texts.some((text) => typeof text !== 'string')) return undefined;
  const clipped = (text: unknown): string | undefined => (text ? clip(String(text), MAX_TEXT_CHARS) : undefined);
  return { deny: clipped(answer.deny), context: clipped(answer.context) };
}

/** `sources` must have been approved. Without a `job` the module is only loaded. */
export function runModule(project: Project, sources: readonly Source[], job?: Job): Run {
  const files = sources.map(({ path, text }) => [pathToFileURL(join(project.root, path)).href, text]);
  const { output, stdout, status, signal, error } = start(project, JSON.stringify({ files, ...job }));
  const report = objectOf(parseOrUndefined(output?.[3]?.split('\n', 1)[0] ?? ''));
  const failed = (cause: string): Run => ({ kind: 'failed', cause });
  if (report.hung || codeOf(error) === 'ETIMEDOUT') return { kind: 'hung' };
  if ('error' in report) return failed(stringOf(report.error) ?? 'it threw an error');
  if (stdout) return failed('it printed to standard output');
  if (report.promised) return failed(NOT_SYNCHRONOUS);
  if (codeOf(error) === 'ENOBUFS') return failed(`it returned over ${MAX_OUTPUT_BYTES >> 20} MB`);
  if (error) return failed(`Node could not run it: ${codeOf(error)}`);
  if (!Array.isArray(report.handlers)) return failed(`it ended its process (${signal ?? `exit code ${status}`})`);
  const ruling = rulingOf(report.answer, job?.handler);
  if (ruling) return { kind: 'answered', ruling, handlers: stringsOf(...report.handlers) };
  const shape = job?.handler === 'pre' ? '{ deny, context }' : '{ context }';
  return failed(`its ${job?.handler} must return nothing, or ${shape} with text`);
}
