import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Repo, scratch } from '../support/repo.js';
import { before, FILES, governed, INTENTS, sh, working, YAML } from './support.js';

/** The commands for which the hook's decision is not `decision`. */
const without = (decision, session, commands) =>
  commands.filter((command) => before(session, 'Bash', { command }).decision !== decision);

describe('the gate', () => {
  it('lets an agent read, and asks for an intent before its first change', () => {
    const repo = governed();
    const session = working(repo);
    expect(session.read('auth/a.txt').decision).toBeUndefined();
    expect(session.edit('auth/a.txt', 'one', '1').reason).toMatch(/auth\/a.txt.*belongs to AUTH.*select_active_intent/);
    expect(repo.events('tool.refused')).toMatchObject([{ reason: 'no-intent', files: ['auth/a.txt'] }]);
  });

  it('names the path, the intent, the owner and the way forward, for every tool that writes', () => {
    const session = working(governed(), 'AUTH');
    for (const [tool, field] of [
      ['Write', 'file_path'],
      ['Edit', 'file_path'],
      ['MultiEdit', 'file_path'],
      ['NotebookEdit', 'notebook_path'],
      ['mcp__fs__move_file', 'destination'],
    ]) {
      const { reason } = before(session, tool, { [field]: 'billing/b.txt' });
      expect(reason, tool).toMatch(
        /billing\/b.txt is outside the scope of AUTH.*belongs to BILL.*select_active_intent/,
      );
      expect(before(session, tool, { [field]: 'auth/a.txt' }).decision, tool).toBeUndefined();
    }
    expect(session.write('docs/d.txt', '').reason).toMatch(/No open intent owns it.*scratch file.*ask the user/);
  });

  const forms = (dir, file) => [
    `echo x > ${dir}/${file}`,
    `make 2>> ${dir}/${file}`,
    `cat > ${dir}/new <<'EOF'\nx\nEOF`,
    `echo x | tee -a /dev/null ${dir}/${file}`,
    `sed -i 's/a/b/' ${dir}/*.txt`,
    `mv ${dir}/${file} auth/moved`,
    `cp docs/d.txt ${dir}`,
    `cp -r docs ${dir}/`,
    `rm -f ${dir}/${file}`,
    `rm */${file}`,
    `git mv shared.txt ${dir}/`,
    `cd ${dir} && touch new`,
    `sh -c 'cd ${dir}; echo x > new'`,
    `echo x > ${dir}/none*`,
    `touch ${dir}/[id].tsx`,
    `rm ${dir.slice(0, -1)}[[:alpha:]]/${file}`,
    `touch ${Array.from({ length: 210 }, (_, n) => `auth/${n}`).join(' ')} ${dir}/new`,
  ];

  it('judges each form of shell write by its target', () => {
    const session = working(governed(), 'AUTH');
    expect(without('deny', session, [...forms('billing', 'b.txt'), 'rm -rf auth', 'mv auth lib'])).toEqual([]);
    expect(without(undefined, session, [...forms('auth', 'a.txt'), 'rm [a]*/[ac].txt', 'rm [!bd]*/?.txt'])).toEqual([]);
  });

  it('leaves ignored files, files outside the repository and reading free', () => {
    const repo = governed();
    const free = [
      'echo x > build/out.js',
      'npm test > run.log 2>&1',
      'rm -rf build',
      `cp auth/a.txt ${scratch()}/a.txt`,
      'rm -f .git/index.lock',
      'grep -r "a > b" billing | sed s/a/b/ > /dev/null',
    ];
    expect(without(undefined, working(repo), free)).toEqual([]);
    repo.write('kept.log', '');
    repo.git('add', '-f', 'kept.log');
    expect(without('deny', working(repo), ['echo x > kept.log', 'echo x > build', 'rm -rf .git'])).toEqual([]);
  });

  it('sees past a large ignored folder', () => {
    const repo = governed();
    for (let n = 0; n < 2100; n++) repo.write(`build/${n}`, '');
    expect(before(working(repo, 'BILL'), 'Bash', { command: 'rm -rf [bd]*' }).reason).toContain('orch: docs/d.txt is');
  });

  it('tells a link from what it points to', () => {
    const repo = governed();
    symlinkSync('../billing', repo.path('auth/out'));
    symlinkSync('../auth/a.txt', repo.path('billing/in'));
    const session = working(repo, 'AUTH');
    expect(without(undefined, session, ['rm -rf auth/out', 'echo x >> billing/in'])).toEqual([]);
    const replacing = ['rm billing/in', 'sed -i s/a/b/ billing/in', 'mv shared.txt billing/in', 'rm -r auth/out/'];
    expect(without('deny', session, replacing)).toEqual([]);
  });

  it('warns in warn mode, and says nothing when off or when no intent is open', () => {
    const repo = governed();
    const session = working(repo, 'AUTH');
    repo.configure({ middleware: { 'intent-gate': { mode: 'warn' } } });
    expect(session.write('billing/1', '')).toEqual({
      context: expect.stringContaining('outside the scope'),
      notice: '',
    });
    repo.configure({ middleware: { 'intent-gate': { mode: 'off' } } });
    expect(session.write('billing/2', '')).toEqual({ context: '', notice: '' });
    repo.configure({});
    repo.write(YAML, 'intents: [{id: AUTH, status: blocked, scope: auth/}]');
    expect(session.write('billing/3', '')).toEqual({ context: '', notice: '' });
  });

  it('judges a file in another work tree by its path there, even under an ignored folder', () => {
    const repo = governed();
    const session = working(repo, 'AUTH');
    for (const tree of [join(scratch(), 'tree'), repo.path('build/tree')]) {
      repo.git('worktree', 'add', '-q', '--detach', tree);
      expect(before(session, 'Write', { file_path: `${tree}/auth/a.txt` }).decision).toBeUndefined();
      expect(before(session, 'Write', { file_path: `${tree}/billing/b.txt` }).reason).toContain(' billing/b.txt is');
      expect(working(new Repo(tree), 'BILL', tree).write('auth/a.txt', '').decision).toBe('deny');
    }
  });

  it('takes scopes from the project in a monorepo, and keeps the agent out of its neighbours', () => {
    const top = new Repo(scratch());
    top.git('init', '-q');
    const app = new Repo(top.path('packages/app'));
    for (const [file, text] of Object.entries({ ...FILES, [YAML]: INTENTS })) app.write(file, text);
    app.orch('init');
    const session = working(app, 'AUTH');
    expect(without(undefined, session, ['touch auth/x', 'touch build/x'])).toEqual([]);
    expect(without('deny', session, ['touch billing/x', 'touch ../lib/auth/x', 'touch ../../auth/x'])).toEqual([]);
  });
});

describe('the guard', () => {
  it("leaves orch's files and switches to the person", () => {
    const repo = governed();
    symlinkSync(`../${YAML}`, repo.path('auth/link'));
    const session = working(repo, 'AUTH');
    const commands = [
      `sed -i s/auth/billing/ ${YAML}`,
      'echo >> auth/link',
      'cd .orchestration && echo {} > hook_registry.json',
      'rm -rf .orchestration/agent_trace',
      'mv .orchestration auth/',
      'echo {} > .claude/settings.local.json',
      'echo billing >> .git/info/exclude',
      `python3 -c "open('${YAML}', 'w').write('')"`,
      `python3 -c "open('${YAML}', 'w').write('')" && git status`,
      'orch disable',
      'npx orch-ledger uninstall',
      'sh -c "orch intent done AUTH"',
      'orch intent add ALL',
      'orch intent select --default BILL',
      'npm uninstall orch-ledger left-pad',
    ];
    expect(without('ask', session, commands)).toEqual([]);
    expect(session.write(YAML, '').decision).toBe('ask');
  });

  it('lets the agent read them and commit them', () => {
    const commands = [
      'git add .orchestration && git commit -m "Work on .orchestration"',
      'git add -A && git commit -m "orch disable"',
      `cat ${YAML}`,
      'echo "see .orchestration" > auth/notes.md',
      'orch intent list --json',
      'orch disable --help',
      'npm install -D orch-ledger',
    ];
    expect(without(undefined, working(governed(), 'AUTH'), commands)).toEqual([]);
  });

  it('lets a search and replace leave them out, and asks about one that names them', () => {
    const session = working(governed({ 'auth/r.txt': 'Rotate\n' }), 'AUTH');
    const replacing = (searches) => searches.map((search) => `${search} | xargs sed -i s/a/b/`);
    const sparing = [
      'grep -rl ^Rotate . --exclude-dir=.orchestration',
      'grep -rl Rotate . --exclude-dir={.git,.orchestration}',
      "rg -l --hidden -g '!.orchestration' Rotate",
      "find . -type f -mmin -5 -not -path './.orchestration/*'",
      'git grep -l Rotate | grep -v ^.orchestration',
    ];
    expect(without(undefined, session, replacing(sparing))).toEqual([]);
    expect(
      without('ask', session, replacing(['grep -rl a --exclude-dir=x .orchestration', 'git grep -l Rotate'])),
    ).toEqual([]);
  });

  it('stands down unless the gate enforces', () => {
    const repo = governed();
    repo.configure({ middleware: { 'intent-gate': { mode: 'warn' } } });
    expect(without(undefined, working(repo), ['orch disable', `rm ${YAML}`])).toEqual([]);
  });
});

describe('writes that could not be foreseen', () => {
  const reporting = (repo, session, files, run = () => {}, command = './generate') =>
    session.call('Bash', { command }, () => {
      run();
      return { stdout: '', bashEditDiff: { changedFiles: files.map((file) => repo.path(file)) } };
    });

  it("are taken from the host's diff, and not reported again at the stop", () => {
    const repo = governed();
    const session = working(repo, 'AUTH');
    const files = ['auth/a.txt', 'billing/b.txt', 'build/x'];
    const { context } = reporting(repo, session, files, () => files.map((file) => repo.write(file, 'new')));
    expect(context).toContain('changed billing/b.txt, outside the scope of AUTH. Tell the user');
    expect(session.stop().notice).toBe('');
    expect(repo.events('scope.exceeded')).toMatchObject([{ source: 'call', files: ['billing/b.txt'] }]);
  });

  it.each(['git pull --rebase && make', 'git -C . switch main'])('do not include what "%s" brings in', (command) => {
    const repo = governed();
    const pulled = () => repo.write('billing/b.txt', 'theirs');
    expect(reporting(repo, working(repo, 'AUTH'), ['billing/b.txt'], pulled, command).context).toBe('');
    expect(repo.events('tool.completed').filter((event) => event.changes)).toEqual([]);
  });

  it("do not include another agent's edit made while the command ran", () => {
    const repo = governed();
    const other = working(repo, 'BILL', 'other');
    const edit = () => other.edit('billing/b.txt', 'one', '1');
    expect(reporting(repo, working(repo, 'AUTH'), ['billing/b.txt'], edit).context).toBe('');
    expect(repo.events('tool.completed').filter((event) => event.changes)).toMatchObject([{ session: 'other' }]);
  });

  it('are otherwise found by one scan at the stop, committed or not, which blames nobody', () => {
    const repo = governed({ 'gen.sh': 'echo x > docs/d.txt; git commit -qam x; rm auth/keys/k.txt; touch auth/x' });
    repo.write('earlier.txt', 'x');
    const session = working(repo, 'AUTH');
    working(repo, 'BILL', 'other').edit('billing/b.txt', 'one', '1');
    sh(repo, session, 'sh gen.sh');
    expect(session.stop().notice).toContain('cannot tell by whom');
    expect(repo.events('scope.exceeded')).toMatchObject([{ source: 'scan', files: ['auth/keys/k.txt', 'docs/d.txt'] }]);
    session.send('UserPromptSubmit', { prompt: 'more' });
    session.read('auth/a.txt');
    expect(session.stop().notice).toBe('');
  });
});
