// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are shell commands
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { hasPwsh, NEEDS_PWSH, tryLines } from './real.js';

const FORESEEN = [
  'Set-Content b.txt new',
  'SET-CONTENT -pAtH src\\..\\n.txt -VAL new',
  'Set-Content new -Path:src\\d.txt',
  "Set-Content -Value: new -LiteralPath 'app\\[id]\\p.ts'",
  'Set-Content n.txt, "my file.txt" one, two -Encoding utf8 -NoNewline',
  'Set-Content src\\*.log new',
  'Set-Content ‘n 1.txt’ “new”',
  'Set-Content –Path n.txt –Value new',
  'Set-Content n` 1.txt new',
  "Set-Content 'it''s.txt' new",
  'Set-Content "a`$b.txt" new',
  'Set-Content `\n  -Path n.txt `\n  -Value new',
  'Set-Content n.txt new -WhatIf:$false -ea Stop',
  'Microsoft.PowerShell.Management\\Set-Content n.txt new',
  'Add-Content .\\b.txt more # > c.txt',
  '<# ri a.log #> Clear-Content b.txt',
  "'new' | Out-File n.txt utf8",
  "'new' | Out-File -FilePath b.txt -Append",
  "'new' |\n  Tee-Object n.txt | Out-Null",
  "'new'\n| Set-Content n.txt",
  "@'\nRemove-Item a.log\n'@ | Set-Content n.txt",
  '@"\n$(Remove-Item a.log) "x"\n"@ > n.txt',
  "(Get-Content b.txt) -replace 'old', 'new' | Set-Content b.txt",
  "(Get-Content b.txt -Raw).Replace('old', 'new') | Set-Content b.txt",
  "[pscustomobject]@{ a = 1; 'b c' = 2 } | Export-Csv n.csv -NoTypeInformation",
  'echo new > n.txt; echo new >> b.txt; echo new 2> e.txt; echo new *> all.txt',
  'echo new 2>&1 >src\\n.txt',
  '"new">n.txt',
  'New-Item n.txt',
  'ni src -Name n.txt -Type File -Value new',
  'New-Item -Force -ItemType f deep\\er\\n.txt, b.txt',
  "New-Item 'app\\[id]\\n.ts'",
  'Remove-Item a.log, src\\d.txt',
  'ri -r -fo src',
  'del *.TXT, *.log -Exclude my*, b*',
  'rm -rf src',
  'rm a.log b.txt',
  "Remove-Item -LiteralPath 'app\\[id]' -Recurse",
  'Remove-Item src\\* -Include *.log',
  'Remove-Item src -Recurse -Include *.log',
  'Remove-Item src -Recurse -Filter *.log',
  'Remove-Item src\\* -Recurse -Exclude *.log',
  'Remove-Item [ab].*',
  'Remove-Item -- a.log',
  "'a.log', 'b.txt' | Remove-Item",
  'Get-ChildItem -Recurse -Filter *.log | Remove-Item',
  'gci dot -Recurse -Force -File | ri -Force',
  'gci src *.log | ri',
  'gci src\\*.log -Recurse | ri',
  'gci src -Recurse -Include *.txt, *.log -Exclude e* | ri',
  'gci -Recurse -Directory -Filter sub | ri -Recurse',
  'gci -Depth 1 -Filter *.log | ri',
  '$old = gci src -File; Remove-Item $old.FullName',
  'Get-Item src\\*.txt | Set-Content -Value new',
  'Copy-Item b.txt n.txt',
  'Copy-Item b.txt lib',
  'copy a.log, b.txt -Destination lib\\',
  'Copy-Item src\\* lib',
  'Copy-Item src new -Recurse',
  'Copy-Item src lib -Recurse',
  'Copy-Item src\\d.txt',
  'Move-Item src\\*.log lib',
  'mi -Destination n.txt b.txt',
  'Move-Item src lib\\',
  'Rename-Item src\\d.txt n.txt',
  'ren src -NewName source',
  'cd src; ri d.txt; cd ..; ri b.txt',
  "Set-Location -LiteralPath 'app\\[id]'; ri p.ts",
  'Push-Location src\\sub; ri f.txt; Pop-Location; ri b.txt',
  'cd src; cd ..\\lib; cd -; ri d.txt; cd..; ri b.txt',
  '& { cd src }; ri d.txt',
  'Push-Location src; try { ri d.txt } finally { Pop-Location }; ri b.txt',
  "$p = 'src\\d.txt'; Set-Content $P new",
  '$d = \'src\'; Set-Content "$d\\n.txt" new; ri $d/c.log; ri "${d}\\d.txt"',
  '$files = @(\'a.log\', "b.txt"); Remove-Item $files',
  '$p = Join-Path src n.txt; Set-Content $p new',
  'Set-Content (Join-Path $PWD \'n.txt\') new; ri "$($PWD.Path)\\b.txt"',
  '$null = New-Item n.txt; [void](New-Item m.txt)',
  "foreach ($f in 'a.log', 'b.txt') { Remove-Item $f }",
  "'a', 'b' | ForEach-Object { Set-Content \"$_.md\" new }",
  'if (Test-Path b.txt) { ri b.txt }',
  'if ($false) { } elseif (-not (Test-Path n.txt))\n{ ni n.txt }\nelse { }',
  'switch (1) { 1 { ri a.log } default { } }',
  'for ($i = 0; $i -lt 1; $i++) { ri a.log }',
  'ri a.log && ri b.txt',
  "& 'Remove-Item' a.log; $c = 'ri'; & $c b.txt",
  "Invoke-Expression 'Remove-Item a.log'",
  "[IO.File]::WriteAllText('n.txt', 'new', [Text.UTF8Encoding]::new($false))",
  '[System.IO.File]::AppendAllText("$PWD/b.txt", \'more\')',
  'sed -i s/old/new/ b.txt',
  "bash -c 'cd src && rm d.txt'; ri b.txt",
  'pwsh -NoProfile -wd src -Command { Remove-Item d.txt }',
  'sh -c "pwsh -nop -c \'ri a.log\'"',
];

const HARMLESS = [
  'Remove-Item a.log -WhatIf',
  'Set-Content b.txt new -wi',
  '$WhatIfPreference = $true; Remove-Item a.log',
  "Remove-Item 'app\\[id]\\p.ts'",
  "Set-Content 'app\\[id]\\p.ts' new",
  "'new' > 'app\\[id]\\p.ts'",
  'Set-Content *.none new',
  'Set-Content n.txt one two',
  'Set-Content -Pa n.txt new',
  'Set-Content n.txt',
  'Remove-Item a.log b.txt',
  'Remove-Item a.log -Include *.txt',
  'Remove-Item -LiteralPath *.log',
  "Remove-Item '[!b].log'",
  'gci src -Include *.log | ri',
  'gci | Where-Object Length -gt 999 | ri',
  'gci src -Name | ri',
  'Copy-Item src new',
  'New-Item -ItemType Directory new; mkdir other',
  'Set-Content Env:A new; Remove-Item Env:\\A; New-Item Variable:b -Value 1',
  'cd Env:; Set-Content b.txt new',
  'echo a>b.txt',
  'echo new > $null 2>$null',
  'echo \'ri a.log\' "; ri b.txt" # ; ri src',
  'return; ri a.log',
  "if (2 -gt 1) { 'x' }",
  'function clean { ri a.log }; $later = { ri b.txt }',
  'function Remove-Item { }; Remove-Item a.log',
  "ri a.log; echo 'never closed",
  'ri a.log; cat < b.txt',
];

const IN_DOUBT = [
  "$p = 'a.log'; $p += '.bak'; ni $p",
  "$p = 'a.log'; if (Test-Path b.txt) { $p = 'b.txt' }; ri $p",
  "$p = 'a.log'; Set-Variable p b.txt; ri $p",
  "$p = 'a.log'; $null = echo b.txt -OutVariable p; ri $p",
  "$p = 'a.log'; & { param($p) ri $p } b.txt",
  "$p = 'a.log'; function f { $script:p = 'b.txt' }; f; ri $p",
  "$p = 'a.log'; $q, $p = 'x', 'b.txt'; ri $p",
  "function f { $script:p = 'b.txt' }; $p = 'a.log'; f; ri $p",
  'function go { cd src }; go; ni n.txt',
  'if (Test-Path src) { cd src }; ni n.txt',
  'cd s*; ni n.txt',
  "cd src; [IO.File]::WriteAllText('n.txt', 'new')",
  "$o = @{ Path = 'n.txt'; Value = 'new' }; Set-Content @o",
  'gci *.log | % { ri $_ }',
  'gci src -File | select -First 1 | ri',
  'Copy-Item (gci src -File)[0] lib',
];

const oneOf = (...options: string[]) => fc.constantFrom(...options);
const joined = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((words) => words.filter(Boolean).join(' '));

const path = fc
  .tuple(
    oneOf(
      'a.log',
      'b.txt',
      'src',
      'src/',
      'src/sub',
      'src/d.txt',
      '*.log',
      'src/*',
      'src/*.log',
      's*',
      '*/*.txt',
      'app/[id]/p.ts',
      './lib',
    ),
    oneOf('', "'", '"'),
    oneOf('/', '\\'),
  )
  .map(([name, quote, slash]) => quote + name.replaceAll('/', slash) + quote);
const paths = joined(
  oneOf('', '', '-Path', '-path:', '-LiteralPath', '-lit'),
  fc.oneof(path, joined(path, oneOf(','), path)),
);
const filter = oneOf('', '', '', '-Filter *.log', '-Include *.txt', '-inc c*,e*', '-Exclude *.log', '-ex sub');
const recurse = oneOf('', '-Recurse', '-rec', '-Recurse:$false');
const dry = oneOf('', '', '', '', '-WhatIf');
const line = fc.oneof(
  joined(oneOf('Remove-Item', 'ri', 'DEL'), paths, filter, recurse, dry),
  joined(oneOf('Set-Content', 'add-content'), paths, oneOf('new', '-Value new'), filter, dry),
  joined(oneOf('Copy-Item', 'cpi'), paths, oneOf('', '-Destination'), oneOf('dot', 'dot\\'), filter, recurse, dry),
  joined(oneOf('Move-Item', 'mi -LiteralPath'), path, oneOf('dot', '-Dest dot/'), filter, dry),
  joined(
    oneOf('gci', 'dir'),
    paths,
    filter,
    recurse,
    oneOf('', '-File', '-Directory', '-Depth 0'),
    oneOf('| ri', '| ri -Recurse'),
  ),
  joined(oneOf("'new' >", "'new' >>", "'new' | Out-File", "'new' | Tee-Object"), path),
);

describe('under a real PowerShell', { timeout: 180_000 }, () => {
  it('a line changes exactly the files that were foreseen', ({ skip }) => {
    skip(!hasPwsh, NEEDS_PWSH);
    const trials = tryLines([...FORESEEN, ...HARMLESS, ...IN_DOUBT]);
    const wrong = trials.filter(({ line, foreseen, changed }) => {
      if (IN_DOUBT.includes(line)) return foreseen.length > 0 || changed.length === 0;
      return String(foreseen) !== String(changed) || (changed.length === 0) !== HARMLESS.includes(line);
    });
    expect(wrong).toEqual([]);
  });

  it('no line that succeeds leaves a foreseen file as it was', ({ skip }) => {
    skip(!hasPwsh, NEEDS_PWSH);
    const trials = tryLines(fc.sample(line, { seed: 20, numRuns: 300 })).filter(({ failed }) => !failed);
    expect(trials.filter(({ foreseen }) => foreseen.length > 0).length).toBeGreaterThan(50);
    expect(trials.filter(({ foreseen, changed }) => foreseen.some((file) => !changed.includes(file)))).toEqual([]);
  });
});
