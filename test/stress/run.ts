/** `npm run stress`: the long runs. Prints each figure, and exits 1 when one misses its target. */
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { callIds } from '../support/faults.js';
import { Repo } from '../support/repo.js';
import { hookInSmallHeap, LARGE_PAYLOADS } from './large-payloads.js';
import { gitUnderWriters, waitAfterKilledHolder, writersUnderKills } from './scenarios.js';
import { servedForLong, servedUnderKills } from './served.js';

const home = realpathSync(mkdtempSync(join(tmpdir(), 'orch-stress-')));

function create(name: string) {
  const repo = new Repo(join(home, name), home);
  repo.git('init', '-q', '-b', 'main');
  repo.orch('init');
  repo.commit('Start');
  return repo;
}

function report(met: boolean, what: string, figures: object) {
  console.log(`${met ? 'ok    ' : 'MISSED'} ${what}: ${JSON.stringify(figures)}`);
  if (!met) process.exitCode = 1;
}

const isWhole = ({ lost, doubled, findings, faults }) => lost + doubled + findings + faults.length === 0;

function spread(times: number[]) {
  const sorted = times.map((ms) => Number(ms.toFixed(1))).sort((a, b) => a - b);
  return { medianMs: sorted[sorted.length >> 1], worstMs: sorted.at(-1) };
}

try {
  console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}, load ${loadavg()[0]}`);
  const git = await gitUnderWriters(create('git'), 500);
  report(isWhole(git) && git.failures.length === 0, '500 git commands under 4 writers', git);

  const kills = await writersUnderKills(create('kills'), 32, 5000);
  report(isWhole(kills), '32 writers under SIGKILL', kills);

  const served = await servedUnderKills(create('served'), 20, 100);
  report(isWhole(served) && served.hung === 0, '2,000 served calls under SIGKILL of server and client', served);

  const long = await servedForLong(create('long'), 10_000, 10_000);
  const isLight = long.idleMb < 120 && long.idleTicks === 0 && long.leftovers === 0;
  report(isWhole(long) && long.hung === 0 && isLight, 'one server, after 10,000 calls', long);

  const repo = create('single');
  const waits = spread(Array.from({ length: 30 }, (_, run) => waitAfterKilledHolder(repo, `killed-${run}`)));
  report(waits.worstMs < 100, 'the wait after a killed lock holder, 30 times', waits);

  for (const [index, [name, build]] of Object.entries(LARGE_PAYLOADS).entries()) {
    const ids = [1, 2, 3].map((run) => `large-${index}-${run}`);
    const times = ids.map((id) => {
      const bytes = Buffer.from(build(id));
      const start = performance.now();
      hookInSmallHeap(repo, bytes);
      return performance.now() - start;
    });
    const recorded = ids.every((id) => callIds(repo).includes(id));
    report(recorded && Math.max(...times) < 1000, name, { recorded, ...spread(times) });
  }
} finally {
  rmSync(home, { recursive: true, force: true, maxRetries: 3 });
}
