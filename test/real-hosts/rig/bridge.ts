// Runs inside the network namespace: relays a loopback port to the model's socket, then runs the client.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import type { BridgePlan } from './namespace.js';

const KILL_AFTER_MS = 5_000;

const plan: BridgePlan = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8'));

// A broken connection is the client's to report.
const relay = createServer((client) => pipeline(client, connect(plan.socket), client, () => {}));

relay.listen(plan.port, '127.0.0.1', () => {
  const client = spawn(plan.command, plan.args, { cwd: plan.cwd, env: plan.env, stdio: 'inherit' });
  client.on('exit', (code) => process.exit(code ?? 1));
  // The terminal sends Ctrl-C to the client too, and the client decides what it means.
  process.on('SIGINT', () => {});
  for (const signal of ['SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      client.kill('SIGTERM');
      setTimeout(() => client.kill('SIGKILL'), KILL_AFTER_MS);
    });
  }
});
