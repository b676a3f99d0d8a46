import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Repo } from '../support/repo.js';
import { one, TOKENS } from './fakes.js';

const TOKEN = one(TOKENS.GitHub);
const PASSWORD = ['hunter', 'two'].join('');
const EMAIL = ['ada.lovelace', 'example.org'].join('@');

/** Each file that `orch` keeps, after everything that it generates has been generated. */
function stored(repo: Repo) {
  expect(repo.orch('replay').status).toBe(0);
  return ['.orchestration', '.git/orch'].flatMap((folder) =>
    readdirSync(repo.path(folder), { recursive: true, encoding: 'utf8' })
      .map((name) => join(folder, name))
      .filter((name) => statSync(repo.path(name)).isFile())
      .map((name) => ({ name, text: name + readFileSync(repo.path(name), 'utf8') })),
  );
}

function leaks(repo: Repo, planted: string[]) {
  return stored(repo).flatMap(({ name, text }) =>
    planted.filter((word) => text.includes(word)).map((word) => `${word} in ${name}`),
  );
}

const failing = (name: string) => () => ({
  status: 1,
  output: `planted-output\nFAILED tests/test_a.py::test_login[${name}] - planted-assertion\n=== 1 failed in 0.1s ===`,
});

describe('through the built hook', () => {
  it('nothing planted in a session is stored, and the work stays readable', () => {
    const repo = Repo.create({ 'a.py': `planted-content ${TOKEN}\n` });
    const outside = '/srv/planted-folder/notes.txt';
    const session = repo.session();
    session.send('SessionStart', { source: 'startup', transcript_path: outside });
    session.send('UserPromptSubmit', { prompt: `planted-prompt ${TOKEN}` });
    session.read('a.py');
    for (const query of [TOKEN, EMAIL, `password=${PASSWORD}`, outside]) session.search(query);
    session.shell(`grep -rn "${TOKEN}" ${repo.root}/src ${repo.home}/notes`);
    session.call('Read', { file_path: outside }, () => new Error(`planted-error ${outside}`));
    session.ask('planted-answer');
    session.write('b.py', 'planted-content\n');
    session.write(`keys/${TOKEN}.txt`, 'planted-content\n');
    session.edit('a.py', 'planted-content', 'planted-edit');
    session.shell(`cat > c.py <<'EOF'\nplanted-heredoc\nEOF`);
    session.shell(`python3 - <<EOF\nprint("planted-heredoc")\nEOF`);
    session.shell(`cat > c.py <<EOF\nplanted-heredoc $(unclosed`);
    session.shell('echo planted-content >> c.py');
    session.shell(`cd ${repo.root} && curl -u ada:${PASSWORD} https://example.org/v1?key=${PASSWORD}`);
    session.shell(`git config user.email ${EMAIL}; mysql -p${PASSWORD}`, () => ({ output: 'planted-output' }));
    const check = `DB_PASSWORD=${PASSWORD} pytest --token ${PASSWORD} -k ${TOKEN} ${repo.root}/tests`;
    for (const name of [TOKEN, EMAIL, outside]) session.shell(check, failing(name));
    session.call('mcp__mail__send', { to: EMAIL, body: 'planted-input' }, () => 'planted-output');
    session.call('WebFetch', { url: `https://example.org/?k=${TOKEN}`, prompt: 'planted-prompt' });
    session.delegate(`Agent({"description":"planted-prompt","prompt":"planted-prompt"})`, (agent) =>
      agent.search(TOKEN),
    );
    repo.hook(`{"prompt": "planted-prompt ${TOKEN}`);
    session.send('Stop', { last_assistant_message: 'planted-reply' });

    expect(leaks(repo, ['planted-', TOKEN, PASSWORD, EMAIL, repo.root, repo.home])).toEqual([]);
    const ledger = JSON.stringify(repo.events());
    for (const kept of ['a.py', 'curl -u ', 'pytest --token', 'test_login', '"query":"password=', 'suggestion.made']) {
      expect(ledger).toContain(kept);
    }
  });

  it('a secret is masked before a long command or query is cut', () => {
    const repo = Repo.create();
    const session = repo.session();
    session.shell(`ls ${'a '.repeat(241)}${TOKEN}`);
    session.search(`${'a '.repeat(242)}${TOKEN}`);
    expect(repo.events('tool.requested')).toHaveLength(2);
    expect(leaks(repo, [TOKEN.slice(0, 10)])).toEqual([]);
  });

  it("a secret is masked before a failing test's long name is cut", () => {
    const repo = Repo.create();
    const session = repo.session();
    for (const secret of [TOKEN, EMAIL]) session.shell('pytest', failing(`${'a,'.repeat(37)}${secret}`));
    expect(JSON.stringify(repo.events())).toContain('test_login[a,');
    expect(leaks(repo, [TOKEN.slice(0, 10), 'ada.love'])).toEqual([]);
  });

  it("a project's patterns mask commands, queries, paths and test names, even while its registry is broken", () => {
    const repo = Repo.create();
    repo.configure({ privacy: { patterns: ['ACME-\\d+'] } });
    const session = repo.session();
    session.search('ACME-4711');
    session.write('ACME-4711/a.py', '');
    session.shell('pytest -k ACME-4711', failing('ACME-4711'));
    repo.write('.orchestration/hook_registry.json', '{ "privacy": ');
    expect(session.shell('deploy ACME-4711').notice).toContain('last good version');
    repo.configure({});
    expect(JSON.stringify(repo.events())).toMatch(/test_login.*deploy /);
    expect(leaks(repo, ['ACME-4711'])).toEqual([]);
  });

  it('"commands": "program" keeps the names of programs and no argument or query', () => {
    const repo = Repo.create();
    repo.configure({ privacy: { commands: 'program' } });
    const session = repo.session();
    session.shell('MODE=planted-value deploy planted-argument | tail -1');
    session.shell('pytest -k planted-argument', failing('case'));
    session.shell('rg planted-query');
    for (let count = 0; count < 7; count++) session.search(`planted-query-${count}`);
    session.stop();
    expect(repo.events('tool.requested').flatMap((event) => event.command ?? [])).toEqual([
      'deploy tail',
      'pytest',
      'rg',
    ]);
    expect(leaks(repo, ['planted-'])).toEqual([]);
  });
});
