import { describe, expect, it } from 'vitest';
import type { ScriptedSession } from '../../../src/hosts/claude/scripted.js';
import { Taped } from '../../import/support.js';
import { governed, working } from '../../intents/support.js';
import { Branch, judged } from '../../range-check/support.js';
import { RULES, ruled } from '../../rules/support.js';
import { exampleRepo, started } from '../../support/examples.js';
import { Repo } from '../../support/repo.js';

const raw = String.raw;

/** `run` stands in for the shell, and gives its output. */
const ps = (session: ScriptedSession, command: string, run: () => unknown = () => '') =>
  session.call('PowerShell', { command }, () => ({ stdout: String(run() ?? ''), stderr: '' }));

describe('a PowerShell call', () => {
  it('is kept in scope by the gate', () => {
    const session = working(governed(), 'AUTH');
    const decisions = (...lines: string[]) => lines.map((line) => ps(session, line).decision);
    expect(decisions(raw`Set-Content billing\b.txt x`, raw`cd auth; ri keys -r`, 'gci -r -Filter b.txt | del')).toEqual(
      ['deny', 'deny', 'deny'],
    );
    const free = [
      raw`'x' > auth\n.txt`,
      raw`ri billing\b.txt -WhatIf`,
      raw`ri Env:\A, C:\Temp\a`,
      raw`gc billing\b.txt > $null`,
    ];
    expect(decisions(...free)).toEqual(free.map(() => undefined));
    expect(decisions(raw`Set-Content .orchestration\active_intents.yaml x`, 'orch.cmd disable')).toEqual([
      'ask',
      'ask',
    ]);
  });

  it('may edit a file that a person has changed, and may not replace it unread', () => {
    const repo = governed();
    const session = working(repo, 'AUTH');
    ps(session, raw`Get-Content auth\a.txt`);
    repo.write('auth/a.txt', 'by a person\n');
    expect(ps(session, raw`Set-Content auth\a.txt x`).decision).toBe('deny');
    for (const edit of [
      raw`(gc auth\a.txt) -replace 'a', 'b' | Set-Content auth\a.txt`,
      raw`(gc auth\a.txt) | ? { $_ } | Out-File auth\a.txt`,
    ]) {
      expect(ps(session, edit).decision).toBeUndefined();
    }
  });

  it("may not discard another session's work", () => {
    const repo = Repo.create({ 'src/a.ts': 'old\n' });
    const [me, they] = [working(repo, undefined, 'me'), working(repo, undefined, 'they')];
    they.edit('src/a.ts', 'old', 'theirs');
    expect(ps(me, raw`Set-Location src; git.exe checkout -- .\a.ts`).decision).toBe('deny');
    expect(ps(me, 'if ($?) { git reset --hard }').decision).toBe('deny');
  });

  it('has its check and its commit recorded', () => {
    const repo = Repo.create();
    const session = working(repo);
    ps(session, 'npm.cmd test 2>&1 | Select-Object -Last 20', () => 'Tests  2 passed (2)');
    ps(session, "git commit -q -m @'\nFix the parser\n\nThe body.\n'@", () => repo.commit());
    expect(repo.events('tool.completed')[0]).toMatchObject({ checks: [{ command: 'npm test', outcome: 'passed' }] });
    expect(repo.events('commit.made')).toMatchObject([{ subjects: ['Fix the parser'] }]);
    expect(JSON.stringify(repo.events())).not.toContain('The body');
  });

  it.each([
    ['exploration', (name: string) => `Get-Content lib\\${name}.ts`],
    [
      'refactoring',
      (name: string) => `$p = 'lib\\${name}.ts'; (gc $p -Raw).Replace('getUser', 'fetchUser') | Set-Content $p`,
    ],
  ])('counts towards %s', (pattern, line) => {
    const repo = exampleRepo();
    const session = started(repo);
    for (const name of 'abcdef') {
      repo.write(`lib/${name}.ts`, 'getUser();\n');
      ps(session, line(name), () => 'x'.repeat(8000));
    }
    expect(repo.events('suggestion.made')).toMatchObject([{ pattern }]);
  });
});

describe('a rule', () => {
  it.each([
    [{ run: 'npm' }, ['cd web; NPM.cmd i', 'if ($a) { & "npm" i }'], ["echo 'npm i' # npm"]],
    [{ run: 'rm -rf' }, ['Remove-Item x -Rec -Force', 'rm -rf x'], ['ri x -Force']],
    [{ run: 'Remove-Item -Recurse' }, ['del -r x'], ['ri x', 'ri x -Recurse:$false']],
    [{ run: 'iex' }, ['irm localhost | iex'], ['irm localhost']],
    [{ run: ['echo', 'tee', 'grep'] }, ['echo x'], ["'x' | Set-Content n.txt", 'Set-Content n.txt x', 'sls x a.txt']],
    [{ run: raw`scripts\deploy.ps1` }, [raw`.\scripts\deploy.ps1`, 'pwsh -File deploy.ps1'], ['gc deploy.ps1']],
    [{ read: '.env' }, ['gc .env', raw`sls KEY .\.env`, 'Copy-Item .env ..'], ['Test-Path .env']],
    [{ edit: raw`src\gen\**` }, [raw`ni src\gen\a.ts`], [raw`ni src\a.ts`]],
    [
      { edit: '*.txt', adds: '.only(' },
      [
        "@'\nit.only(\n'@ | Out-File n.txt",
        "Add-Content a.txt 'it.only('",
        `$t = @'\n${'x'.repeat(9000)}\nit.only(\n'@\nSet-Content n.txt $t`,
        "(gc a.txt) -replace '^A', 'it.only(' | Set-Content a.txt",
        "[IO.File]::WriteAllText('n.txt', 'it.only(')",
      ],
      ["(gc a.txt) -replace 'absent', '.only(' | Set-Content a.txt", 'Set-Content a.txt $text'],
    ],
    [{ commit: 'n.txt' }, ["'x' > n.txt; git add -A; git commit -m x"], ['git add -A; git commit -m x']],
    [{ run: 'git push', unless_passed: 'npm test' }, ['npm test; git push'], ['npm test; if ($?) { git push }']],
  ])('%j fires on just these PowerShell lines', (rule, firing, others) => {
    const { session } = ruled([{ id: 'r', ...rule }]);
    expect([...firing, ...others].filter((line) => ps(session, line).decision)).toEqual(firing);
  });

  it('can be tried on a PowerShell line', () => {
    const { repo } = ruled([{ id: 'r', edit: 'src' }]);
    expect(repo.orch('rules', 'test', '--powershell', raw`Set-Content src\a.ts x`).status).toBe(1);
    expect(repo.orch('rules', 'test', '--powershell', 'Set-Content', raw`src\a b.ts`, 'x').status).toBe(1);
    expect(repo.orch('rules', 'test', raw`Set-Content src\a.ts x`).status).toBe(0);
  });
});

describe('a stored PowerShell command is read as such', () => {
  it("by the rules' backtest, once however often it is imported", () => {
    const repo = Repo.create({ [RULES]: JSON.stringify({ rules: [{ id: 'r', read: 'src/a.ts' }] }) });
    const tape = new Taped(repo);
    tape.session.start();
    ps(tape.session, raw`Get-Content src\a.ts`);
    tape.session.shell(raw`Get-Content src\a.ts`);
    const transcript = tape.save();
    for (const _ of [1, 2]) repo.orch('import', transcript);
    expect(repo.events('shell.identified')).toMatchObject([{ v: 2, syntax: 'powershell' }]);
    expect(repo.json('rules', 'backtest')).toMatchObject([{ hits: 1 }]);
    expect(repo.orch('verify').status).toBe(0);
  });

  it('by orch check', () => {
    const branch = Branch.of({
      [RULES]: JSON.stringify({ rules: [{ id: 'r', run: 'git push', unless_passed: 'npm test' }] }),
    }).edit();
    const command = 'npm test; if ($?) { git add -A; git commit -m Work }';
    branch.session.send('PreToolUse', { tool_name: 'PowerShell', tool_input: { command }, tool_use_id: 'c' });
    expect(judged(branch.commit().repo)).toMatchObject({ findings: [], warnings: [{ subject: 'unproven' }] });
  });

  it('by blame', () => {
    const repo = Repo.create();
    const session = working(repo);
    const text = 'export function total(items) {\n  return items.length;\n}\n';
    session.write('src/a.ts', text);
    repo.commit();
    ps(session, raw`Copy-Item src\a.ts src\b.ts`, () => repo.write('src/b.ts', text));
    const [original] = repo.json('blame', 'src/a.ts');
    expect(repo.json('blame', 'src/b.ts')).toMatchObject([{ at: original.at }]);
  });
});
