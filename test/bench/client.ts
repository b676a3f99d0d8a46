import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { liveSessions } from '../../src/features/team/registry.js';
import { claude } from '../../src/hosts/claude/index.js';
import { ScriptedSession } from '../../src/hosts/claude/scripted.js';
import { lastRuns } from '../../src/hosts/last-run.js';
import { runHook } from '../../src/hosts/run-hook.js';
import { shellWord } from '../../src/platform/shell-word.js';
import { read } from '../../src/store/index.js';
import { runClaude, type ToolCall } from '../real-hosts/rig/index.js';
import { FILES, INTENT, SOURCE } from './cases.js';
import { BenchProject } from './project.js';
import { NODE } from './race.js';
import { RIVAL, rivalScript } from './rival.js';
import { median, ratioOf, type Table } from './row.js';

/** Of each kind in one run of the client. */
const CALLS = 15;
const WARM_UP_CALLS = 3;

const KINDS: Record<string, (root: string, n: number) => ToolCall> = {
  Read: (root, n) => ({ tool: 'Read', input: { file_path: join(root, FILES[n % FILES.length]), offset: n + 1 } }),
  Edit: (root, n) => ({
    tool: 'Edit',
    input: { file_path: join(root, FILES[0]), old_string: `// ${n}.`, new_string: `// ${n + 1}.` },
  }),
  Shell: (_, n) => ({ tool: 'Bash', input: { command: `grep -c login ${FILES[1]} | head -${n + 1}` } }),
};

interface Wiring {
  name: string;
  /** How `orch` must have answered. Absent where it is not wired. */
  route?: 'server' | 'node';
  args?: string[];
  prepare?(project: BenchProject): unknown;
}

async function wireRival(project: BenchProject): Promise<void> {
  project.orch('uninstall');
  const hooks = [{ type: 'command', command: `${NODE} ${shellWord(await rivalScript())} hook --coding-cli` }];
  mkdirSync(join(project.root, '.claude'), { recursive: true });
  writeFileSync(
    join(project.root, '.claude/settings.local.json'),
    JSON.stringify({ hooks: { PreToolUse: [{ hooks }] } }),
  );
}

const NEIGHBOURS = 8;
const NEIGHBOURS_FILES = 25;

/** Each has a work tree and a branch, and has changed the file that the client edits, among others. */
function startNeighbours(project: BenchProject): void {
  for (let n = 0; n < NEIGHBOURS; n++) {
    const root = join(project.home, `tree-${n}`);
    project.git('worktree', 'add', '-q', '-b', `branch-${n}`, root);
    const session = new ScriptedSession(root, randomUUID(), (text) => runHook(claude.hooks, text, {}, root));
    session.start();
    session.select(INTENT);
    session.edit(FILES[0], '> 0', `> ${n + 1}`);
    for (let file = 1; file < NEIGHBOURS_FILES; file++) session.write(`src/auth/new-${file}.ts`, SOURCE);
  }
}

const WIRINGS: Wiring[] = [
  { name: 'no hooks', prepare: (project) => project.orch('uninstall') },
  { name: 'served', route: 'server' },
  { name: `served, beside ${NEIGHBOURS} live sessions`, route: 'server', prepare: startNeighbours },
  { name: 'by Node', route: 'node', args: ['--strict-mcp-config'] },
  { name: RIVAL.name, prepare: wireRival },
];

const completedIn = ({ paths }: BenchProject) =>
  [...read(paths)].filter(({ type }) => type === 'tool.completed').length;

/** One run of the client. Gives each kind's median time from one request of the model to the next. */
async function run(project: BenchProject, { name, route, args = [], prepare }: Wiring): Promise<number[]> {
  const { root, paths } = project;
  writeFileSync(join(root, FILES[0]), `// 0.\n${SOURCE}`);
  const each = WARM_UP_CALLS + CALLS;
  const calls = Object.values(KINDS).flatMap((make) => Array.from({ length: each }, (_, n) => make(root, n)));
  const times: number[] = [];
  const main = [...calls, { text: 'done' }].map((reply) => () => {
    times.push(performance.now());
    return reply;
  });
  const before = completedIn(project);
  const { lanes } = await runClaude({
    project: root,
    script: { main },
    args: ['--allowedTools', 'Read,Edit,Bash', ...args],
    env: { ORCH_INTENT: INTENT },
    timeoutMs: 180_000,
  });
  const failed = lanes.main.results.find(({ isError }) => isError);
  if (failed || times.length !== main.length) throw new Error(`${name}: a call failed: ${failed?.text}`);
  const recorded = completedIn(project) - before;
  if (recorded !== (route ? calls.length : 0) || (route && lastRuns(paths)[0]?.route !== route)) {
    throw new Error(`${name}: ${recorded} of ${calls.length} calls were recorded, by ${lastRuns(paths)[0]?.route}`);
  }
  const live = liveSessions(paths, Date.now()).length;
  if (prepare === startNeighbours && (live !== NEIGHBOURS || !lanes.main.saw.includes('has also changed'))) {
    throw new Error(`${name}: ${live} were live, or the overlap went untold`);
  }
  const gaps = calls.map((_, at) => times[at + 1] - times[at]);
  return Object.keys(KINDS).map((_, kind) => median(gaps.slice(kind * each + WARM_UP_CALLS, (kind + 1) * each)));
}

/** Whole calls in the real Claude Code with a scripted model, under each wiring in turn. */
export async function benchClient(rounds: number): Promise<Table[] | string> {
  if (process.platform !== 'linux') return 'the client runs in a network namespace, which only Linux has';
  const projects = WIRINGS.map(() => new BenchProject());
  for (const [at, { prepare }] of WIRINGS.entries()) await prepare?.(projects[at]);
  const results = WIRINGS.map((): number[][] => []);
  for (let round = 0; round < Math.ceil(rounds / 6); round++) {
    for (const step of WIRINGS.keys()) {
      const at = (round + step) % WIRINGS.length;
      results[at].push(await run(projects[at], WIRINGS[at]));
    }
  }
  const rows = Object.keys(KINDS).flatMap((kind, column) => {
    const [none, ...others] = results.map((runs) => runs.map((medians) => medians[column]));
    return others.map((times, at) => ({
      name: `${kind}, ${WIRINGS[at + 1].name}`,
      target: kind === 'Read' && WIRINGS[at + 1].route === 'server' ? 2 : undefined,
      ...ratioOf(times, none),
    }));
  });
  return [{ title: 'A call in Claude Code, in times one with no hooks', digits: 2, rows }];
}
