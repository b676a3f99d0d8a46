import { closeSync, openSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { FILES } from './cases.js';
import { millionEvents } from './ledgers.js';
import { CLI } from './project.js';
import type { Row, Table } from './row.js';

const COMMANDS = [['stats'], ['log'], ['log', '--json'], ['blame', FILES[0]], ['report', '--out', '-']];

/** Each command runs once, with no cache, and prints to a file. */
export function benchQueries(): Table[] {
  const { project } = millionEvents();
  const out = join(project.home, 'output');
  const rows = COMMANDS.map((command): Row => {
    rmSync(project.paths.cache, { recursive: true, force: true });
    const fd = openSync(out, 'w');
    const { ms, peakMb } = project.node([CLI, ...command], { stdio: ['ignore', fd, 'pipe'] });
    closeSync(fd);
    const note = `${(ms / 1000).toFixed(1)} s, ${Math.ceil(statSync(out).size / 1000)} KB printed`;
    return { name: command.join(' '), value: peakMb, target: 250, note };
  });
  return [{ title: 'At 1,000,000 events, peak memory in MB', digits: 0, rows }];
}
