// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are shell commands
import { describe, expect, it } from 'vitest';
import { maskText } from '../../../src/analysis/secrets/mask.js';
import { analyseShell } from '../../../src/analysis/shell/analyse.js';

const stored = (line: string) => maskText(analyseShell(line, 'powershell').text);

const FILE_TEXTS = [
  'Set-Content a.txt §',
  'Set-Content -Value "one", \'§\' -Path a.txt',
  "Add-Content $unknown '§'",
  'Set-Content a.txt § -NoSuchParameter',
  'Set-Content a.txt § -WhatIf',
  'New-Item a.txt -Value §',
  'Out-File a.txt -InputObject §',
  "'§' > a.txt",
  "('§') > a.txt",
  'echo § | Tee-Object a.txt',
  "'§' | Sort-Object | Out-File a.txt",
  "@'\n§\n'@ | python -",
  '$t = @"\n§\n"@',
  "$a = 'x'; $b = $a + '§'; Set-Content a.txt $b",
  "(gc a.txt) -replace 'x', '§' | Set-Content a.txt",
  "$c = gc a.txt -Raw; $c = $c.Replace('x', '§'); Set-Content a.txt $c",
  "gc a.txt | % { $_ -replace 'x', '§' } | Set-Content b.txt",
  "$n = gc a.txt | % { if ($_) { '§' } }; $n > b.txt",
  "'§' | % { Add-Content a.txt $_ }",
  "foreach ($l in 'x', '§') { Add-Content a.txt $l }",
  "$l = @(); $l += ('x' + '§'); $l | Out-File a.txt",
  "$l.Add('§'); $l | Out-File a.txt",
  "$j = gc a.json | ConvertFrom-Json; $j.name = ('x' + '§'); $j | ConvertTo-Json | Set-Content a.json",
  '@{ § = 1 } | ConvertTo-Json | Set-Content a.json',
  "$o = @{ Path = 'a.txt'; Value = '§' }; Set-Content @o",
  "function t { '§' }; t > a.txt",
  'function w($t) { Set-Content a.txt $t }; w §',
  "[IO.File]::WriteAllLines('a.txt', @('x', '§'))",
  "$writer.WriteLine('§')",
  "bash -c 'echo § > a.txt'",
  'bash -c "echo `"§`" > a.txt"',
  'cmd /c echo § > a.txt',
  'pwsh -c { Set-Content a.txt § }',
  "iex 'Set-Content a.txt §'",
  "Set-Content a.txt § 'never closed",
];

const SECRETS = [
  "$env:TOKEN = '§'; npm test",
  '$env:FOO="§"',
  "$Env:Foo = '§'",
  "${env:FOO} = '§'",
  "$env:FOO = 'it''s §'",
  '$env:FOO = "a`"b §"',
  "$env:FOO = 'a\\' + '§'",
  '$env:FOO = "a\\"; $env:BAR = "b §"',
  "$env:FOO = ('§')",
  "$env:FOO =    '§'",
  '$env:FOO = ‘§ y’',
  "$script:pw = '§'",
  "[string]$pw = '§'",
  "$db.Pass = '§'",
  "$h['X-Api-Key'] = '§'",
  'Connect-Db -Password §',
  'Connect-Db -Password:§',
  "Connect-Db -Password:'§ y'",
  "Connect-Db -Password 'it''s §'",
  "Connect-Db -Password ('§ y')",
  'Connect-Db -Pass §',
  'Connect-Db -Password `\n §',
  'Connect-Db -Password a` §',
  'Connect-Db -AccessToken § -ApiKey § -ClientSecret §',
  "Connect-Db -Password (ConvertTo-SecureString '§' -AsPlainText -Force)",
  "ConvertTo-SecureString -AsPlainText -Force -String 'a;b §'",
  'ConvertTo-SecureString -String:§',
  'ConvertTo-SecureString  "§"',
  "ConvertTo-SecureString '$§'",
  "'§' | ConvertTo-SecureString -AsPlainText -Force",
  "'§' | docker login -u a --password-stdin",
  'Write-Output § | gh auth login --with-token',
  '"§" | gh secret set FOO',
  "irm https://example.com -Headers @{Authorization='Bearer §'}",
  'irm https://example.com -Headers @{ Authorization = "§" }',
  "irm https://example.com -Headers @{ 'Authorization' = \"Basic §\"; 'X-Api-Key' = '§'; Accept = 'application/json' }",
  'irm https://example.com -Headers @{ Cookie = \'a=§\'; "X-Custom" = "§" }',
  "irm https://example.com -Body @{ user='a'; pass = '§' } -Token §",
  "$h = @{ Authorization = 'Bearer ' + '§' }",
  "[Environment]::SetEnvironmentVariable('FOO','§','User')",
  '[System.Environment]::SetEnvironmentVariable("FOO", "§")',
  'Set-Item Env:FOO §',
  'Set-Item -Path Env:FOO -Value §',
  'New-Item Env:FOO -Value §',
  'Set-Content Env:FOO §',
  'si env:FOO §',
  "New-Object System.Net.NetworkCredential('ada','§')",
  "[Net.NetworkCredential]::new('ada','§')",
  "New-Object Net.NetworkCredential -ArgumentList 'ada','§'",
  'Set-Secret -Name a -Secret §',
  'Set-Secret a §',
  'net use \\\\h\\s § /user:ada',
  'cmdkey /add:h /user:a /pass:§',
  'mysql.exe -p§',
  "& 'C:\\Program Files\\MySQL\\bin\\mysql.exe' -p§",
  "[Convert]::ToBase64String([Text.Encoding]::ASCII.GetBytes('ada:§'))",
];

describe('what is stored of a PowerShell line', () => {
  it.each([...FILE_TEXTS, ...SECRETS])('lacks the value in %j', (line) => {
    expect(stored(line.replaceAll('§', 'swordfish'))).not.toContain('swordfish');
  });

  it.each(FILE_TEXTS)('names the same files as %j', (line) => {
    const paths = (text: string) => new Set(analyseShell(text, 'powershell').writes.map(({ path }) => path));
    const typed = line.replaceAll('§', 'swordfish');
    // A script that had to be unescaped is left out whole.
    expect(paths(stored(typed))).toEqual(line.includes('`"') ? new Set() : paths(typed));
  });

  it.each([
    "$p = 'src\\a.ts'; Get-Content $p | Select-String 'needle'",
    "$ErrorActionPreference = 'Stop'; $env:CI = 1; $env:NODE_ENV = 'test'; npm test",
    '$env:GH_TOKEN = $env:OTHER; git commit -m "Fix the parser"',
    "Write-Host 'Done'; Remove-Item -Recurse dist",
  ])('is all of %j', (line) => {
    expect(stored(line)).toBe(line);
  });

  it('lacks such text when a POSIX line runs it', () => {
    expect(analyseShell(`pwsh -c "Set-Content a 'swordfish'"`).text).toBe('pwsh -c "Set-Content a …"');
    expect(analyseShell(`pwsh -e ${Buffer.from('ls', 'utf16le').toString('base64')}`).text).toBe('pwsh -e …');
  });
});
