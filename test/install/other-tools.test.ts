import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Repo } from '../support/repo.js';
import { ALL_HOSTS, complaints, repoWith, seenByGit } from './support.js';

const SEGMENT = /agent_trace\/\d{4}-\d\d\/\w+\.jsonl/;
const PACK = '.orchestration/agent_trace/packs/a.jsonl.gz';
const lacks = (program: string) => spawnSync(program, ['--version']).status !== 0;
const notesOf = (repo: Repo, ...args: string[]): string => repo.json('init', ...args).notes.join('\n');

/** A committed ledger that holds a misspelled word, and the names that a commit hook would be given. */
function misspelled(files: Record<string, string>) {
  const repo = Repo.create(files);
  repo.quickSession().search('teh recieve');
  repo.orch('lessons', 'add', 'Mind teh cache');
  repo.commit();
  const names = repo.git('ls-files', '.orchestration').split('\n');
  expect(names.join()).toMatch(SEGMENT);
  return { repo, names };
}

describe('spell checkers', () => {
  it('typos skips the ledger, whether it walks the tree or is given names', ({ skip }) => {
    skip(lacks('typos'), 'typos is not installed');
    const { repo, names } = misspelled({
      '_typos.toml': '[files]\nignore-hidden = false\nextend-exclude = [".git"]\n',
    });
    for (const args of [[], names, ['--force-exclude', ...names], ['--config', '_typos.toml', ...names]])
      expect(repo.run('typos', ['--write-changes', ...args])).toMatchObject({ status: 0 });
    expect(repo.git('diff', '--name-only')).toBe('');
    repo.write('.orchestration/.typos.toml', '');
    expect(repo.run('typos', names).status).toBe(2);
  });

  const hook = (extra = '') =>
    `repos:\n  - repo: https://github.com/codespell-project/codespell\n    hooks:\n      - id: codespell\n${extra}`;

  it('codespell skips the ledger once it has the line that init gives', ({ skip }) => {
    skip(lacks('codespell'), 'codespell is not installed');
    const { repo, names } = misspelled({ '.pre-commit-config.yaml': hook() });
    expect(repo.run('codespell', names).status).toBe(65);
    const [, file, section, line] = /Add this line to (\S+), under (\S+): (.*)/.exec(notesOf(repo)) ?? [];
    repo.write(file, `${section}\n${line}\n`);
    for (const args of [names, ['--check-hidden', '.orchestration'], names.map((name) => repo.path(name))])
      expect(repo.run('codespell', args)).toMatchObject({ status: 0, stdout: '' });
    expect(complaints(repo, 'codespell')).toEqual([]);
  });

  it.each<[Record<string, string>, string | undefined]>([
    [
      { 'pyproject.toml': '[tool.codespell]\ncount = true\n' },
      'pyproject.toml, under [tool.codespell]: skip = "*.orchestration/*"',
    ],
    [{ 'setup.cfg': '[codespell]\r\nskip = .orchestration,*.lock\r\n' }, '"skip" list in setup.cfg'],
    [{ '.codespellrc': '[codespell]\n# skip = *.jsonl\n' }, 'Add this line to .codespellrc'],
    [{ '.husky/pre-commit': 'git diff --cached --name-only | xargs codespell\n' }, '.codespellrc'],
    [{ '.pre-commit-config.yaml': hook('        exclude: ^docs/\n') }, '.codespellrc'],
    [{ '.pre-commit-config.yaml': hook('        exclude: ^\\.orchestration/\n') }, undefined],
    [
      { '.pre-commit-config.yaml': `exclude: |\n  (?x)^(\n    docs/.*|\n    \\.orchestration/.*\n  )$\n${hook()}` },
      undefined,
    ],
    [{ '.pre-commit-config.yaml': hook('        args: [--skip, "*.lock,*.jsonl"]\n') }, undefined],
    [{ 'pyproject.toml': '[tool.codespell]\nskip = [\n  "*.lock",\n  "*.orchestration/*",\n]\n' }, undefined],
  ])('knows whether codespell would reach the ledger with %j', (files, fix) => {
    const notes = notesOf(repoWith(files));
    expect(notes).toEqual(fix ? expect.stringContaining(fix) : '');
  });
});

describe('npm pack', () => {
  const manifest = (more = {}) => JSON.stringify({ name: 'a', version: '1.0.0', ...more });
  const packed = (repo: Repo): string[] =>
    JSON.parse(
      repo.run('npm', ['pack', '--dry-run', '--json', '--offline', '--no-update-notifier']).stdout,
    )[0].files.map(({ path }) => path);

  it.each([
    ['.gitignore', {}],
    ['.npmignore', { '.npmignore': 'test\n', '.gitignore': '.mcp.json\n' }],
  ])('never ships the ledger, nor the wiring once %s has the lines that doctor gives', (file, files) => {
    const repo = repoWith({ ...files, 'package.json': manifest(), 'AGENTS.md': '' });
    expect(notesOf(repo, ...ALL_HOSTS)).toContain('"npm pack" would ship');
    repo.quickSession().search('x');
    const [{ fix }] = complaints(repo, 'npm');
    expect(fix).toContain(`Add to ${file}`);
    const lines = fix.split(': ')[1].split(' ');
    expect(packed(repo).sort()).toEqual([...lines.map((line) => line.slice(1)), 'AGENTS.md', 'package.json'].sort());
    repo.write(file, lines.join('\n'));
    expect([packed(repo).sort(), complaints(repo, 'npm')]).toEqual([['AGENTS.md', 'package.json'], []]);
  });

  it.each([
    [{ private: true }, ''],
    [{ files: ['dist'] }, ''],
    [{ files: ['dist', '.claude'] }, expect.stringContaining('"!.claude/settings.local.json"')],
    [{ files: ['.claude', '!.claude/settings.local.json'] }, ''],
  ])('takes %j into account', (more, notes) => {
    expect(notesOf(repoWith({ 'package.json': manifest(more) }))).toEqual(notes);
  });
});

describe("git's ignore rules", () => {
  it.each([
    ['.gitignore', '*.jsonl\n*.json\n*.yaml\n*.md\n*.gz\n*.toml\npacks/\n20*\n'],
    ['.gitignore', '.*\n!.gitignore\n!/.orchestration/\n'],
    ['.gitignore', '*\n!.gitignore\n!/.orchestration/\n'],
    ['../home/.config/git/ignore', '*.jsonl\n*.gz\n.gitattributes\n'],
  ])('in %s, %j, are overridden for what people commit, and only for that', (file, rules) => {
    const added = (files: Record<string, string>) => {
      const repo = repoWith(files);
      repo.env.HOME = repo.path('../home');
      expect(notesOf(repo)).toBe('');
      repo.quickSession().search('x');
      repo.orch('lessons', 'add', 'Mind the cache');
      repo.write(PACK, '');
      return [
        ...new Set(
          seenByGit(repo)
            .replace(/\w{26}/g, 'ID')
            .split('\n'),
        ),
      ];
    };
    const seen = added({ [file]: rules });
    expect(seen).toEqual(added({}));
    expect(seen.join()).toMatch(/\d\/ID\.jsonl.*decisions\/ID\.jsonl.*packs/);
  });

  it('that take the whole folder are named, with a line that works', () => {
    const repo = repoWith({ '.gitignore': 'dist\n.*\n!.gitignore\n' });
    expect(notesOf(repo)).toMatch(/"\.\*" in \.gitignore:2.*"!\/\.orchestration\/".*--local/);
    repo.write('.gitignore', `${repo.read('.gitignore')}!/.orchestration/\n`);
    expect(complaints(repo, 'ledger', 'set-up')).toEqual([]);
  });

  it.each([
    ['.gitignore', '.orchestration/agent_trace/'],
    ['.gitignore', '.orchestration/**/*.jsonl'],
    ['.orchestration/.gitignore', '*.jsonl'],
  ])('that somebody aimed at the ledger in %s, as %s, hold and are named', (file, rule) => {
    const repo = repoWith({ [file]: `${rule}\n` });
    expect(notesOf(repo)).toContain(`by "${rule}" in ${file}`);
    expect(repo.json('init').changes).toEqual([]);
    repo.quickSession().search('x');
    expect(seenByGit(repo)).not.toMatch(SEGMENT);
  });

  it("that are aimed at the ledger's folder after init hold too", () => {
    const repo = Repo.create();
    repo.write('.gitignore', '.orchestration/agent_trace/\n');
    repo.quickSession().search('x');
    expect(seenByGit(repo)).toBe('?? .gitignore');
  });

  it("that let a host's local file in get the wiring without this machine's paths", () => {
    const repo = repoWith();
    repo.orch('init', ...ALL_HOSTS);
    repo.write('.gitignore', '!*.json\n!*.js\n!*.toml\n');
    expect(repo.orch('doctor').status).toBe(1);
    repo.orch('init');
    repo.commit();
    for (const path of [process.execPath, repo.root]) expect(repo.run('git', ['grep', '-lF', path]).stdout).toBe('');
    expect(repo.orch('doctor').status).toBe(0);
  });
});

describe('a sparse checkout', () => {
  it("refuses to put defaults in the place of the team's files, from any folder, and its fix works", () => {
    const team = Repo.create({ 'app/a.txt': 'a' });
    team.configure({ privacy: { commands: 'program' } });
    team.commit();
    const clone = team.clone('--sparse');
    clone.git('sparse-checkout', 'add', 'app');
    for (const place of [clone, new Repo(clone.path('app'))]) {
      expect(place.orch('init')).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('git sparse-checkout add .orchestration'),
      });
      expect(existsSync(place.path('.orchestration'))).toBe(false);
    }
    clone.git('sparse-checkout', 'add', '.orchestration');
    expect([notesOf(clone), seenByGit(clone)]).toEqual(['', '']);
  });

  it("leaves the team's host settings alone too, and says that git will not add a new ledger", () => {
    const clone = repoWith({ 'GEMINI.md': '', 'CLAUDE.md': '', '.gemini/settings.json': '{}' }).clone('--sparse');
    expect(notesOf(clone)).toMatch(/sparse-checkout add \.gemini\n.*sparse-checkout add \.orchestration/);
    expect(existsSync(clone.path('.gemini'))).toBe(false);
    clone.git('sparse-checkout', 'add', '.orchestration');
    expect(complaints(clone, 'ledger')).toEqual([]);
  });
});

it("brings release 1's folder up to date, so that a forge shows decisions and collapses packs", () => {
  const repo = Repo.create();
  repo.write('.orchestration/.gitattributes', 'agent_trace/**/*.jsonl -text linguist-generated\n');
  rmSync(repo.path('.orchestration/.npmignore'));
  expect(complaints(repo, 'set-up')).toMatchObject([
    { message: expect.stringMatching(/\.gitattributes.*\.npmignore/) },
  ]);
  repo.orch('init');
  const attributes = (file: string) =>
    repo.git('check-attr', 'text', 'linguist-generated', '--', `.orchestration/agent_trace/${file}`).match(/\w+$/gm);
  expect(['2026-01/a.jsonl', 'decisions/a.jsonl', 'packs/a.jsonl.gz'].map(attributes)).toEqual([
    ['unset', 'set'],
    ['unset', 'unset'],
    ['unset', 'set'],
  ]);
  expect(complaints(repo, 'set-up')).toEqual([]);
});

it('keeps every copy of a private file private', () => {
  const repo = repoWith();
  const files = {
    '.claude/settings.local.json': '{ "env": { "KEY": "bluebird" } }',
    '.orchestration/hook_registry.json': '{ "privacy": { "patterns": ["bluebird"] } }',
  };
  for (const [file, text] of Object.entries(files)) {
    repo.write(file, text);
    chmodSync(repo.path(file), 0o600);
  }
  repo.orch('init');
  repo.quickSession().search('x');
  const holders = readdirSync(repo.root, { recursive: true })
    .map((name) => repo.path(String(name)))
    .filter(
      (path) => statSync(path).isFile() && (path.endsWith('receipt.json') || readFileSync(path).includes('bluebird')),
    );
  expect(holders.length).toBeGreaterThan(3);
  expect(holders.filter((path) => statSync(path).mode & 0o077)).toEqual([]);
});
