import fc from 'fast-check';
import { expect, it } from 'vitest';
import { RulesBacktest } from '../../src/features/rules/backtest.js';
import { requireRules } from '../../src/features/rules/load.js';
import { ruled } from './support.js';

const RULES = [
  { id: 'npm', run: 'npm' },
  { id: 'force', run: 'git push --force', mode: 'ask' },
  { id: 'commit', run: 'git commit', mode: 'warn' },
  { id: 'bare', run: 'bun test', exact: true },
  { id: 'sudo', run: 'sudo', mode: 'warn' },
  { id: 'generated', edit: 'gen/**' },
  { id: 'secrets', read: ['.env', '**/*.pem'], mode: 'warn' },
];
const FILES = { 'gen/a.ts': 'a', 'src/b.ts': 'b', '.env': 'A=1', 'src/key.pem': 'k' };

const simple = fc.constantFrom(
  ...[
    'npm i',
    '/usr/bin/npm t',
    'TOKEN=hunter22 npm publish',
    'git push',
    'git -C src push -f',
    'bun test',
    'bun test a',
  ],
  ...['git commit -m "drop npm"', `git commit -m "${'a long message about npm '.repeat(4)}"`, 'echo npm', 'ls .env'],
  ...['echo x > gen/a.ts', 'rm -r gen', 'rm gen/*', 'sed -i s/a/b/ src/b.ts', 'bun run x > gen/log', 'cp src/b.ts gen'],
  ...['cat .env', 'grep k src/key.pem', 'cat .env > src/b.ts', 'cat src/*.pem'],
);
const wrapped = fc
  .tuple(
    simple,
    fc.constantFrom(
      'X',
      'X',
      'sudo env X',
      '(cd src && X)',
      'echo $(X)',
      'for n in 1 2; do X; done',
      "sh -c 'X'",
      'bash <<EOF\nX\nEOF\ntrue',
      'cat <<EOF\nX\nEOF\ntrue',
      'true # X\ntrue',
    ),
  )
  .map(([command, form]) => form.replace('X', () => command));
const line = fc
  .tuple(fc.array(wrapped, { minLength: 1, maxLength: 3 }), fc.constantFrom(' && ', '; ', ' || '))
  .map(([commands, joint]) => ['Bash', { command: commands.join(joint) }]);
const tool = fc
  .tuple(fc.constantFrom('Read', 'Write', 'Edit', 'Grep'), fc.constantFrom(...Object.keys(FILES)))
  .map(([name, path]) => [name, { file_path: path, path, pattern: 'x' }]);

it('fires exactly where the live hook did', () => {
  const { repo, session } = ruled(RULES, FILES);
  const calls = fc.sample(fc.oneof({ arbitrary: line, weight: 5 }, { arbitrary: tool, weight: 1 }), {
    seed: 16,
    numRuns: 400,
  });
  for (const [at, [tool_name, tool_input]] of calls.entries()) {
    session.send('PreToolUse', { tool_name, tool_input, tool_use_id: String(at) });
  }
  const shown = (callId: string, id: string) => `${id}: ${JSON.stringify(calls[Number(callId)])}`;
  const live = repo.events('rule.fired').map(({ callId, rule }) => shown(callId, rule));
  const again: string[] = [];
  const backtest = new RulesBacktest(requireRules(repo.project), (callId, { id }) => again.push(shown(callId, id)));
  const outcomes = backtest.overLedger(repo.store).outcomes();
  // The ledger holds no heredoc, nor the files behind a glob that is read. The backtest may miss those, and says so.
  const isWhole = (text: string) => !text.includes('bash <<') && !/cat src\/\*/.test(text);
  expect(again.filter(isWhole).sort()).toEqual(live.filter(isWhole).sort());
  expect(live).toEqual(expect.arrayContaining(again));
  expect(backtest.partial).toBeGreaterThanOrEqual(
    calls.filter((call) => JSON.stringify(call).includes('bash <<')).length,
  );
  expect(outcomes.filter(({ hits, undecided }) => hits < 10 || undecided.length > 0)).toEqual([]);
});

it('says which rules the ledger cannot decide', () => {
  const { repo, session } = ruled([
    { id: 'main', run: 'git commit', branch: 'other' },
    { id: 'only', edit: '*.ts', adds: 'x' },
    { id: 'mine', commit: 'a.txt' },
    { id: 'done', stop: true, unless_passed: 'make' },
  ]);
  session.shell('git commit');
  const undecided = repo.json('rules', 'backtest').map(({ undecided }) => undecided);
  expect(undecided).toEqual([['branch'], ['adds'], ['commit'], ['stop', 'unless_passed']]);
  expect(repo.orch('rules', 'backtest').stdout).toContain(
    'matched 1 time in 1 session, but past calls cannot decide "branch"',
  );
});

it('decides only programs where the ledger holds no arguments', () => {
  const { repo, session } = ruled([
    { id: 'npm', run: 'npm' },
    { id: 'push', run: 'git push' },
  ]);
  repo.configure({ privacy: { commands: 'program' } });
  session.shell('git status && npm i');
  expect(repo.json('rules', 'backtest')).toMatchObject([
    { hits: 1, undecided: [] },
    { undecided: ['privacy.commands'] },
  ]);
});

it('reads transcripts, and stores nothing of them', () => {
  const { repo } = ruled([{ id: 'npm', run: 'npm' }]);
  const row = (uuid: string, command: string) => ({
    type: 'assistant',
    sessionId: 'past',
    uuid,
    parentUuid: null,
    cwd: repo.root,
    timestamp: '2026-01-01T00:00:00Z',
    message: { content: [{ type: 'tool_use', id: uuid, name: 'Bash', input: { command } }] },
  });
  repo.write(
    '../past.jsonl',
    [row('a', `${'true && '.repeat(100)}npm i`), row('b', 'echo npm')].map((one) => JSON.stringify(one)).join('\n'),
  );
  const before = repo.events().length;
  expect(repo.json('rules', 'backtest', '../past.jsonl')).toMatchObject([
    { hits: 1, sessions: 1, examples: [{ subject: '"npm i"' }] },
  ]);
  expect(repo.events()).toHaveLength(before);
});
