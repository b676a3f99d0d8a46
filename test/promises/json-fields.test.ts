import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { CLI, type Repo } from '../support/repo.js';
import { emptyRepo, expectReleased, filesIn, frozenProject, jsonLines, released } from './support.js';

const ONE_A_LINE = ['log', 'export'];

function fieldsOf(value: unknown, path: string): string[] {
  if (value === null) return [`${path}: null`];
  if (Array.isArray(value)) return [`${path}: array`, ...value.flatMap((item) => fieldsOf(item, `${path}[]`))];
  const fields = typeof value === 'object' ? Object.entries(value) : [];
  return [`${path}: ${typeof value}`, ...fields.flatMap(([name, field]) => fieldsOf(field, `${path}.${name}`))];
}

/** Runs commands with `--json`, and notes the path and type of every field that they print. */
class Survey {
  readonly facts: string[] = [];

  constructor(readonly repo: Repo) {}

  run(command: string, ...args: string[]) {
    const { stdout, stderr } = this.repo.orch(...command.split(' '), ...args, '--json');
    if (!stdout) throw new Error(`orch ${command}: ${stderr}`);
    const values = ONE_A_LINE.includes(command) ? jsonLines(stdout) : [JSON.parse(stdout)];
    this.facts.push(...values.flatMap((value) => fieldsOf(value, `orch ${command} $`)));
    return values[0];
  }

  /** `watch` does not say when it is ready, so events are made until it prints one. */
  async watch() {
    const { root: cwd, env } = this.repo;
    const child = spawn(process.execPath, [CLI, 'watch', '--json'], { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] });
    onTestFinished(() => void child.kill());
    const printed = once(createInterface(child.stdout), 'line');
    let lines: string[] | undefined;
    for (let tries = 0; !lines && tries < 30; tries++) {
      this.repo.json('prefs', 'set', 'exploration', tries % 2 ? 'always' : 'never');
      lines = await Promise.race([printed, setTimeout(500, undefined)]);
    }
    child.kill();
    if (!lines) throw new Error('orch watch printed no event');
    this.facts.push(...fieldsOf(JSON.parse(lines[0]), 'orch watch $'));
  }
}

/** With nothing recorded, fields that may be null are. */
async function whenEmpty() {
  const survey = new Survey(emptyRepo());
  survey.run('init', '--host', 'claude', 'codex');
  for (const command of ['status', 'stats', 'replay', 'backtest', 'report', 'doctor', 'disable', 'enable']) {
    survey.run(command);
  }
  survey.repo.session().search('x');
  for (const command of ['status', 'doctor']) survey.run(command);
  await survey.watch();
  survey.run('uninstall');
  return survey.facts;
}

/** Nothing new is recorded before these, so their answers do not depend on the clock. */
function ask(survey: Survey) {
  for (const command of ['status', 'stats', 'replay', 'lessons', 'prefs', 'intent list', 'log', 'export']) {
    survey.run(command);
  }
  survey.run('report', '--since', '2020-01-01');
  survey.run('backtest', '--compare', 'eager');
  for (const file of ['auth/utils.py', 'billing/invoice.py']) survey.run('blame', file);
  survey.run('intent show', 'AUTH-1');
  for (const path of ['billing/tax.py', '../outside']) survey.run('intent check', 'AUTH-1', path);
}

function change(survey: Survey) {
  survey.run('respond');
  survey.run('respond', 'yes');
  survey.run('intent add', 'DOC-1', 'Docs', '--scope', 'docs/**', '--constraint', 'Brief', '--criterion', 'Read');
  survey.run('intent select', 'DOC-1');
  survey.run('intent select', 'DOC-1', '--local');
  survey.run('intent list');
  survey.run('intent unselect');
  survey.run('intent done', 'DOC-1');
  survey.repo.write('.orchestration/intents/NEW-1.yaml', 'id: NEW-1\nname: New\n');
  survey.repo.write('.orchestration/intents/AUTH-1.yaml', 'id: AUTH-1\nname: Again\n');
  survey.run('intent fold');
  survey.run('prefs set', 'debugging', 'never', '--me');
  survey.run('prefs set', 'exploration', 'always');
  survey.run('prefs set', 'implementation', 'never');
  survey.run('prefs clear', 'refactoring');
  const { id } = survey.run('lessons add', 'Invoices are monthly.');
  survey.run('lessons retire', id);
  survey.run('lessons accept', id);
  survey.run('lessons add', 'Amounts are in cents.', '--path', 'gone/**');
  survey.run('lessons');
  survey.repo.write('.orchestration/lessons/notes.md', 'Run ruff check.\n');
  survey.run('purge', '--match', 'ruff check');
  survey.repo.write('../unknown.jsonl', '{}\n');
  survey.run('import', '../unknown.jsonl', writeTranscript(survey.repo));
  survey.run('lessons suggest', '../past.jsonl');
}

function rule(survey: Survey) {
  const { repo } = survey;
  survey.run('rules add', 'use-bun', '--run', 'npm', '--say', 'Use bun.');
  repo.session('ruled').shell('npm install');
  survey.run('rules add', '--run', 'npm install', '--branch', 'main');
  repo.write('CLAUDE.md', 'Never run `pip install`; use `uv add`.\nNever commit to main.\n');
  for (const command of ['rules', 'rules backtest', 'rules suggest', 'stats', 'report', 'log']) survey.run(command);
  survey.run('rules test', 'npm install');
  survey.run('rules remove', 'use-bun');
  repo.write('.orchestration/middleware/mine.mjs', "export default { name: 'mine', pre() {} };\n");
  repo.configure({ custom: { mine: { module: './middleware/mine.mjs' } } });
  survey.run('trust');
}

function work(survey: Survey) {
  const session = survey.repo.session('working');
  session.start();
  session.select('AUTH-1');
  session.write('auth/new.py', 'x = 1\n');
  const output = 'FAILED test_a.py::test_a - assert 0\n=== 1 failed in 0.1s ===\n';
  session.shell('pytest', () => ({ output, status: 1 }));
  session.shell('git commit -m Add', () => ({ output: '[main abc1234] Add\n' }));
  session.subagent('helper').send('SubagentStart');
  for (const command of ['who', 'brief', 'log']) survey.run(command);
}

function writeTranscript(repo: Repo) {
  const row = { parentUuid: null, sessionId: 'past', uuid: 'u1', cwd: repo.root, timestamp: '2026-01-01T00:00:00Z' };
  repo.write(
    '../past.jsonl',
    `${JSON.stringify({ ...row, type: 'user', message: { content: 'never push to main' } })}\n`,
  );
  return '../past.jsonl';
}

function damage(survey: Survey) {
  const decisions = survey.repo.path('.orchestration/agent_trace/decisions');
  appendFileSync(`${decisions}/${filesIn(decisions)[0][0]}`, 'not JSON\n');
  survey.run('verify');
  survey.run('check');
  survey.run('replay', '--check');
  survey.run('verify', '--fix');
  const month = survey.repo.path('.orchestration/agent_trace/2026-12');
  appendFileSync(`${month}/${filesIn(month)[0][0]}`, 'not JSON\n');
  survey.run('pack', '--before', '2100-01-01');
  survey.repo.write('.orchestration/active_intents.yaml', 'active_intents: [\n');
  survey.run('report');
}

it('keeps every released JSON field of every command', async () => {
  const survey = new Survey(frozenProject());
  for (const step of [ask, change, work, rule, damage]) step(survey);
  const facts = [...survey.facts, ...(await whenEmpty())];

  const withJson = released('commands').flatMap((fact) => /^(.*) --json:/.exec(fact)?.[1] ?? []);
  const unseen = withJson.filter((command) => !facts.some((fact) => fact.startsWith(`${command} $`)));
  expect(unseen, 'these take --json, and this test must run them').toEqual([]);
  const lists = new Set(facts.flatMap((fact) => /^(.*): array$/.exec(fact)?.[1] ?? []));
  const empty = [...lists].filter((list) => !facts.some((fact) => fact.startsWith(`${list}[]`)));
  expect(empty, 'these lists were always empty, and this test must fill them').toEqual([]);
  expectReleased('json-fields', facts);
});
