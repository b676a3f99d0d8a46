// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are shell commands
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readEnvironmentFailure } from '../../../src/analysis/checks/environment.js';
import { readOutcomes } from '../../../src/analysis/checks/outcome.js';
import { recogniseChecks } from '../../../src/analysis/checks/recognise.js';
import { stepsOf } from '../../../src/analysis/checks/steps.js';
import { analyseShell } from '../../../src/analysis/shell/analyse.js';

const read = (line: string) => analyseShell(line, 'powershell');
const written = ({ writes }: ReturnType<typeof read>) => writes.map(({ mode, path }) => `${mode} ${path}`).join(', ');
const run = (line: string) => read(line).commands.map(({ invoked, args }) => [invoked, ...args].join(' '));
const raw = String.raw;

describe('a PowerShell line', () => {
  it.each([
    [raw`Get-Content src\a.ts -TotalCount 5`, 'src/a.ts', ''],
    [raw`gc -Raw -Path a, .\b | Select-Object -Skip 5 -First 9`, 'a b', ''],
    ['$lines = type a; $lines[10..20] -join "`n"', 'a', ''],
    ['$i = 0; cat a | % { $i++; "{0}: {1}" -f $i, $_.TrimEnd() }', 'a', ''],
    ["[IO.File]::ReadAllText('a')", 'a', ''],
    [raw`Select-String -Path src\*.ts -Pattern 'a\.b' -Context 2,2`, '', 'src/*.ts'],
    ['gci src -Recurse | ? { $_.Length -gt 1kb } | sls x | ft', '', 'src'],
    ['ls -la; Test-Path a', '', '. a'],
    [raw`rg.exe -n '\bx\.y' src\auth "lib\a.ts"`, '', 'src/auth lib/a.ts'],
    [raw`Get-Content ~\a, $HOME\b, "$env:USERPROFILE\c", $env:APPDATA\d, Env:\PATH`, '~/a ~/b ~/c', ''],
  ])('only looks in `%s`', (line, reads, searches) => {
    const analysis = read(line);
    expect([analysis.kind, analysis.reads.join(' '), analysis.searches.join(' ')]).toEqual(['lookup', reads, searches]);
  });

  it.each([
    [
      raw`ri C:\repo\a, c:/b, \\?\D:\c, \\host\share\d`,
      'remove /c/repo/a, remove /c/b, remove /d/c, remove //host/share/d',
    ],
    [raw`ri C:a, HKLM:\Software\b, $unknown, "$x\c", $p.txt`, ''],
    [raw`cd C:\repo; 'x' >> a; D:; 'x' > b`, 'modify /c/repo/a'],
    [raw`git mv src\a.ts src\b.ts`, 'remove src/a.ts, replace src/b.ts'],
    [raw`& 'C:\Program Files\Git\cmd\GIT.EXE' -C web rm a`, 'remove web/a'],
    [raw`npx.cmd prettier --write src\a.ts`, 'modify src/a.ts'],
    ['iwr localhost -OutFile a; wget localhost -OutFile b; curl.exe -o c localhost', 'replace a, replace b, replace c'],
    ['sc query spooler; sc a.txt x', 'replace a.txt'],
    ['npm test > nul 2> $null', ''],
    ['Start-Job { ri a }; Invoke-Command -ComputerName h { ri b }', ''],
  ])('writes what `%s` names', (line, expected) => {
    expect(written(read(line))).toBe(expected);
  });

  it.each(['Expand-Archive a.zip', raw`.\build.ps1`, 'gc a; $file.Delete()', 'cmd /c del a', 'iex $script'])(
    'knows nothing of `%s`',
    (line) => {
      expect(read(line)).toMatchObject({ kind: 'other', writes: [], complete: true });
    },
  );

  it('gives programs the words that they would get', () => {
    expect(run(raw`.\gradlew.bat test --tests=a,b -x:y $null 'a b' c, d; NPM.cmd i @scope/a; git --% log a;b`)).toEqual(
      ['./gradlew test --tests=a,b -x:y a b c d', 'npm i @scope/a', 'git log a;b'],
    );
    expect(run(raw`git commit -m "Fix src\a.ts"; rg 'a\.b' '\d\w'`)).toEqual([
      raw`git commit -m Fix src\a.ts`,
      raw`rg a\.b \d\w`,
    ]);
  });
});

describe('PowerShell inside a POSIX line', () => {
  it.each([
    [raw`pwsh -NoProfile -Command 'Remove-Item src\a'`, 'remove src/a'],
    [raw`cd web && powershell.exe -ExecutionPolicy Bypass -c "cd src; ri a"; rm b`, 'remove web/src/a, remove web/b'],
    ['powershell ri a', 'remove a'],
    [`pwsh -enc ${Buffer.from('ri a', 'utf16le').toString('base64')}`, 'remove a'],
    ["pwsh -Command - <<'E'\nri a\nE", 'remove a'],
    [`pwsh -c "$p = 'a'; ri $p"`, ''],
    ['pwsh ri a; pwsh -File x.ps1 -c "ri a"', ''],
  ])('is read in `%s`', (line, expected) => {
    expect(written(analyseShell(line))).toBe(expected);
  });
});

describe('the exit status of a PowerShell line', () => {
  const outcome = (line: string, exit: 'zero' | 'nonzero') =>
    readOutcomes(recogniseChecks(read(line).commands), { output: '', exit, unfinished: false })
      .map((one) => one.outcome)
      .join();

  it.each([
    ['cd web; $env:CI = 1; npm.cmd test 2>&1', 'passed', 'failed'],
    ['npm test; exit $LASTEXITCODE', 'passed', 'failed'],
    ['npm test; if ($LASTEXITCODE -ne 0) { exit 1 }; Write-Host done', 'passed', 'failed'],
    ['npm test; git status', 'unknown', 'unknown'],
    ['npm test; Remove-Item a', 'unknown', 'unknown'],
  ])('tells this much of `%s`', (line, ifZero, ifNot) => {
    expect([outcome(line, 'zero'), outcome(line, 'nonzero')]).toEqual([ifZero, ifNot]);
  });

  it.each([
    ['npm test && git push', true],
    ['npm test; if ($?) { git push }', true],
    ['npm test; if ($LASTEXITCODE -eq 0) { git push }', true],
    ['npm test; if (-not $?) { throw "red" }; git push', true],
    ['npm test; if ($LASTEXITCODE) { exit $LASTEXITCODE }\ngit push', true],
    ['npm test; git push', false],
    ['npm test || git push', false],
    ['npm test; if ($?) { } else { git push }', false],
    ['npm test; echo done; if ($?) { git push }', false],
  ])('guards the push in `%s`: %s', (line, guards) => {
    const push = read(line).commands.at(-1);
    expect(push?.requires.some(({ program }) => program === 'npm')).toBe(guards);
  });

  it('shows a program that is missing', () => {
    const output =
      "pytest: The term 'pytest' is not recognized as a name of a cmdlet, function, script file, or executable program.";
    expect(readEnvironmentFailure({ output, exit: 'nonzero', unfinished: false })).toBe('not-found');
  });
});

it('follows a change of location in a stored line', () => {
  expect(stepsOf(raw`Set-Location -Path .\web\app; Write-Host go; npm test *> $null`)).toEqual([
    { words: ['npm', 'test'], dir: 'web/app' },
  ]);
});

describe('a PowerShell line past a limit', () => {
  it.each([
    ['brackets', `${'('.repeat(50_000)}1`],
    ['strings in strings', '"$('.repeat(50_000)],
    ['members', `$a${'.b'.repeat(50_000)}`],
    ['statements', 'echo x;'.repeat(50_000)],
    ['a chain', `${'a && '.repeat(3000)}a`],
    ['a list that doubles', `$a = 1, 2; ${'$a = $a, $a; '.repeat(100)}`],
    ['text that doubles', `$a = "x$unknown"; ${'$a = "$a$a"; '.repeat(100)}`],
    ['loops', `${'foreach ($a in 1,2,3,4,5,6,7,8) {'.repeat(12)} x ${'}'.repeat(12)}`],
    ['a script that runs itself', "$s = 'iex $s'; iex $s"],
  ])('keeps what came before %s', (_, rest) => {
    const analysis = read(`ri a; ${rest}`);
    expect([analysis.complete, written(analysis), analysis.text]).toEqual([false, 'remove a', 'ri …']);
  });

  it('is still read with a long here-string, and not at all past a million characters', () => {
    const line = (chars: number) => `@'\n${'x'.repeat(chars)}\n'@ | Set-Content a`;
    expect(read(line(900_000))).toMatchObject({ writes: [{ path: 'a' }], text: '… | Set-Content a' });
    expect(read(line(1_000_000))).toMatchObject({ complete: false, writes: [], text: '…' });
  });

  it('gets an answer whatever it is, with no write in a lookup', () => {
    const token = fc.constantFrom(
      ...raw`ri gc sc cd iex if foreach -Path -r a $a $( @( @{ ( ) { } [ ] ' " @' '@ | ; && > , = . :: # <# #> * \ …`.split(
        ' ',
      ),
      ' ',
      ' ',
      '\n',
      '`',
    );
    fc.assert(
      fc.property(fc.array(token, { maxLength: 25 }), fc.constantFrom('', ' '), (tokens, gap) => {
        const { kind, writes } = read(tokens.join(gap));
        expect(kind === 'lookup' && writes.length > 0).toBe(false);
      }),
      { seed: 20, numRuns: 3000 },
    );
  });
});
