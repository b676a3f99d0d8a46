/** `npx tsx test/report/scale.ts [EVENTS]`: the report's size, time and peak memory on a synthetic ledger, beside stats. */
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { encodeLines } from '../../src/ledger/line.js';
import { call, eventMaker } from './events.js';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const PEAK =
  'data:text/javascript,process.on("exit",()=>console.error(Math.round(process.resourceUsage().maxRSS/1024)))';
const CALLS_A_SESSION = 250;

function callsOf(session) {
  return Array.from({ length: CALLS_A_SESSION }, (_, at) => {
    const path = `src/${session % 100}/file-${at}.ts`;
    const checks = [{ kind: 'test', command: 'npm test', outcome: at % 30 ? 'passed' : 'failed' }];
    if (at % 10 === 0) return call(at, { kind: 'check', command: 'npm test' }, { checks });
    return at % 5 ? call(at, { files: [path] }) : call(at, { kind: 'edit', files: [path] }, { changes: [{ path }] });
  }).flat();
}

const root = mkdtempSync(join(tmpdir(), 'orch-scale-'));
const options = { cwd: root, env: { PATH: process.env.PATH, HOME: root }, encoding: 'utf8' } as const;
try {
  execFileSync('git', ['init', '-q'], options);
  execFileSync(process.execPath, [CLI, 'init'], options);
  const make = eventMaker();
  for (let session = 0; session * CALLS_A_SESSION * 2 < Number(process.argv[2] ?? 1e6); session++) {
    const events = callsOf(session).map((draft, at) => make(`s${session}`, { ...draft, seq: at + 1 }));
    const dir = join(root, '.orchestration/agent_trace', events[0].at.slice(0, 7));
    mkdirSync(dir, { recursive: true });
    writeFileSync(join(dir, `${events[0].id}.jsonl`), encodeLines(events).text);
  }
  for (const [label, command] of Object.entries({ stats: 'stats', 'report, no cache': 'report', report: 'report' })) {
    const start = performance.now();
    const { stdout, stderr } = spawnSync(process.execPath, ['--import', PEAK, CLI, command], options);
    const seconds = ((performance.now() - start) / 1000).toFixed(1);
    console.log(`${label}: ${seconds} s, peak ${stderr.trim()} MB. ${stdout.split('\n')[0]}`);
  }
} finally {
  rmSync(root, { recursive: true, force: true });
}
