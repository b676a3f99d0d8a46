/** Parallel calls through the wired command, with this process as the host. */
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import fc from 'fast-check';
import { namesIn } from '../../src/platform/files.js';
import { verify } from '../../src/store/verify.js';
import { INTENTS, YAML } from '../intents/support.js';
import { deskOf, isServing, kill, spawnServer, until, wiredCommand } from '../served/support.js';
import { callIds, payload } from '../support/faults.js';
import type { Repo } from '../support/repo.js';

const HUNG_MS = 30_000;
const AT_ONCE = 6;
const CALLS_PER_CLIENT_KILL = 20;

/** Every fourth call is a write that the gate must deny, by the name of its own file. The others are reads. */
class Calls {
  readonly running = new Set<ChildProcess>();
  readonly faults: string[] = [];
  private readonly acknowledged: string[] = [];
  private readonly command: string;
  private hung = 0;
  begun = 0;

  constructor(private readonly repo: Repo) {
    repo.write(YAML, INTENTS);
    this.command = wiredCommand(repo);
  }

  /** Makes calls, several at a time, until `total` have been begun. */
  async reach(total: number) {
    const lane = async () => {
      while (this.begun < total) await this.call(this.begun++);
    };
    await Promise.all(Array.from({ length: AT_ONCE }, lane));
  }

  audit() {
    const ids = callIds(this.repo);
    const held = new Set(ids);
    const denied = this.repo.events('tool.refused').map(({ callId }) => callId);
    return {
      acknowledged: this.acknowledged.length,
      lost: this.acknowledged.filter((id) => !held.has(id)).length,
      doubled: ids.length - held.size + denied.length - new Set(denied).size,
      hung: this.hung,
      findings: verify(this.repo.project).problems.count.finding,
      faults: this.faults,
    };
  }

  private async call(count: number) {
    const { root: cwd, env } = this.repo;
    const [id, writes] = [`call-${count}`, count % 4 === 0];
    const call = { tool_name: writes ? 'Write' : 'Read', tool_input: { file_path: `${cwd}/${id}.txt` } };
    const client = spawn('sh', ['-c', this.command], { cwd, env, timeout: HUNG_MS });
    this.running.add(client);
    // A killed client closes the pipe.
    client.stdin.on('error', () => {}).end(payload(id, call));
    const [stdout, stderr, [code, signal]] = await Promise.all([
      text(client.stdout),
      text(client.stderr),
      once(client, 'exit'),
    ]);
    this.running.delete(client);
    if (signal === 'SIGTERM') this.hung++;
    if (signal) return;
    this.acknowledged.push(id);
    const isDenied = stdout.includes('"deny"') && stdout.includes(`${id}.txt`);
    if (code !== 0 || stderr || isDenied !== writes) this.faults.push(`${id} exited ${code}: ${stderr}${stdout}`);
  }
}

async function serving(repo: Repo) {
  const server = spawnServer(repo);
  await until(() => isServing(repo, server));
  return server;
}

/** Kills the server once a round and a client every twenty calls, at points drawn from a fixed seed. */
export async function servedUnderKills(repo: Repo, rounds: number, callsPerRound: number) {
  const calls = new Calls(repo);
  const draws = fc.sample(fc.noBias(fc.nat(999)), { seed: 7, numRuns: rounds * callsPerRound });
  let clientKills = 0;
  for (let round = 1; round <= rounds; round++) {
    const server = await serving(repo);
    const end = round * callsPerRound;
    const made = calls.reach(end);
    for (let at = calls.begun + CALLS_PER_CLIENT_KILL; at < end - 2 * AT_ONCE; at += CALLS_PER_CLIENT_KILL) {
      await until(() => calls.begun >= at);
      if ([...calls.running][draws[at] % AT_ONCE]?.kill('SIGKILL')) clientKills++;
    }
    await until(() => calls.begun >= end - AT_ONCE);
    await delay(draws[round] % 10);
    await kill(server);
    await made;
  }
  return { serverKills: rounds, clientKills, ...calls.audit() };
}

/** What one server holds after `count` calls, and the clock ticks that it then uses in `idleMs`. Needs `/proc`. */
export async function servedForLong(repo: Repo, count: number, idleMs: number) {
  const calls = new Calls(repo);
  const server = await serving(repo);
  const proc = (file: string) => readFileSync(`/proc/${server.pid}/${file}`, 'utf8');
  const megabytes = (field: string) => Math.round(Number(proc('status').split(field)[1].split('kB')[0]) / 1024);
  const ticks = () => {
    const [user, system] = proc('stat').split(') ')[1].split(' ').slice(11);
    return Number(user) + Number(system);
  };
  try {
    const startMb = megabytes('VmRSS:');
    await calls.reach(count);
    const busyMb = megabytes('VmRSS:');
    // The lessons are refreshed, and V8 tidies its heap, a little after the last call.
    await delay(2 * idleMs);
    const before = ticks();
    await delay(idleMs);
    const leftovers = namesIn(deskOf(repo, server)).filter((name) => name !== 'bell' && name !== 'pid').length;
    const memory = { startMb, busyMb, peakMb: megabytes('VmHWM:'), idleMb: megabytes('VmRSS:') };
    return { ...memory, idleTicks: ticks() - before, leftovers, ...calls.audit() };
  } finally {
    await kill(server);
  }
}
