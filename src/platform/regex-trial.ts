/**
 * Finds regular expressions that are slow before they read any text. V8 can take minutes to compile one as short
 * as `a?a?a?…`, and no timeout interrupts that, so they are tried in a process that can be killed.
 */
import { codeOf } from './errors.js';

/** Processor time, so that a busy machine condemns no pattern. */
const EACH_MS = 200;
const TOTAL_MS = 1000;
const MAX_WAIT_MS = 5000;

/** V8 compiles for narrow and for wide text, each once to interpret and once to run. */
const COMPILE = `
const { sources, running } = require('node:worker_threads').workerData;
sources.forEach((source, index) => {
  Atomics.store(running, 0, index);
  const pattern = new RegExp(source);
  for (const text of ['', '', '\\u0100', '\\u0100']) pattern.test(text);
});`;

/** Prints the index of the source at which the time ran out, or that V8 gave up on. */
const SUPERVISE = `
const fs = require('node:fs');
const { Worker } = require('node:worker_threads');
const running = new Int32Array(new SharedArrayBuffer(4)).fill(-1);
const workerData = { sources: JSON.parse(fs.readFileSync(0, 'utf8')), running };
const stop = () => {
  fs.writeSync(1, String(Atomics.load(running, 0)));
  process.kill(process.pid, 'SIGKILL');
};
new Worker(${JSON.stringify(COMPILE)}, { eval: true, workerData }).on('error', stop);
let [seen, firstMs, sinceMs] = [-1, 0, 0];
setInterval(() => {
  const [index, nowMs] = [Atomics.load(running, 0), process.cpuUsage().user / 1000];
  if (index < 0) return;
  firstMs ||= nowMs;
  if (index !== seen) [seen, sinceMs] = [index, nowMs];
  if (nowMs - sinceMs > ${EACH_MS} || nowMs - firstMs > ${TOTAL_MS}) stop();
}, 10).unref();`;

/** A file that fails is read again at each use, and a process that stays should not pay each time. */
const condemned = new Map<string, string>();

/** The first of these valid sources that cannot be compiled in time. Where no process can be started, all pass. */
export function firstSlowToCompile(sources: readonly string[]): string | undefined {
  if (sources.length === 0) return undefined;
  const input = JSON.stringify(sources);
  if (condemned.has(input)) return condemned.get(input);
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { stdout, error } = spawnSync(process.execPath, ['-e', SUPERVISE], {
    input,
    encoding: 'utf8',
    // Inside an editor, `execPath` is the editor.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '' },
    timeout: MAX_WAIT_MS,
    killSignal: 'SIGKILL',
    windowsHide: true,
  });
  if (codeOf(error) === 'ETIMEDOUT') throw new Error('the machine is too busy to try the patterns of .orchestration');
  const slow = stdout ? sources[Number(stdout)] : undefined;
  if (slow !== undefined) condemned.set(input, slow);
  return slow;
}
