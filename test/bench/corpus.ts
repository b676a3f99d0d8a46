/** The sections that need real sessions, which are not part of this repository. */
import { appendFileSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { sumOf } from '../../src/platform/lists.js';
import { listSegments } from '../../src/store/segments/segments.js';
import { BenchProject } from './project.js';
import type { Table } from './row.js';

const CORPUS = process.env.ORCH_CORPUS ?? fileURLToPath(new URL('../../../shared/corpus', import.meta.url));
const ABSENT = `there is no corpus at ${CORPUS}; ORCH_CORPUS names another place`;
const TRANSCRIPT_BYTES = 1e9;

function packedBytes(project: BenchProject): number {
  project.git('gc', '-q', '--prune=now');
  const dir = join(project.root, '.git/objects/pack');
  return sumOf(readdirSync(dir), (name) => (name.endsWith('.pack') ? statSync(join(dir, name)).size : 0));
}

export function benchSize(): Table[] | string {
  if (!existsSync(CORPUS)) return ABSENT;
  const project = new BenchProject({ intents: false });
  const before = packedBytes(project);
  const { calls } = JSON.parse(project.orch('import', join(CORPUS, 'claude'), '--json').stdout);
  const { trace } = project.paths;
  const raw = sumOf(listSegments(project.paths).segments, (name) => statSync(join(trace, name)).size);
  project.commit();
  const row = (name: string, bytes: number) => ({ name, value: bytes / calls, note: `${(bytes / 1e6).toFixed(2)} MB` });
  const rows = [{ ...row('in the work tree', raw), target: 900 }, row('packed by git', packedBytes(project) - before)];
  return [{ title: `The corpus's ${calls} calls, in bytes a call`, digits: 0, rows }];
}

/** The corpus over and over as one session, each copy with ids of its own. */
function writeTranscript(path: string): number {
  const dir = join(CORPUS, 'claude');
  const names = readdirSync(dir, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.jsonl.gz'));
  let bytes = 0;
  for (let copy = 0; bytes < TRANSCRIPT_BYTES; copy++) {
    const text = gunzipSync(readFileSync(join(dir, names[copy % names.length])))
      .toString()
      .replace(/"sessionId":"[^"]*"/g, '"sessionId":"one-long-session"')
      .replace(/("(?:toolu_|msg_|(?:uuid|parentUuid)":"))/g, `$1${copy}x`);
    appendFileSync(path, `${text.trimEnd()}\n`);
    bytes += Buffer.byteLength(text);
  }
  return bytes;
}

export function benchImport(): Table[] | string {
  if (!existsSync(CORPUS)) return ABSENT;
  const project = new BenchProject({ intents: false });
  const path = join(project.home, 'transcript.jsonl');
  const bytes = writeTranscript(path);
  const { ms, peakMb, stdout } = project.orch('import', path, '--json');
  const name = `import of ${(bytes / 1e9).toFixed(2)} GB`;
  const note = `${(ms / 1000).toFixed(0)} s, ${JSON.parse(stdout).calls} calls`;
  return [
    { title: 'One transcript, peak memory in MB', digits: 0, rows: [{ name, value: peakMb, target: 300, note }] },
  ];
}
