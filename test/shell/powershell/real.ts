import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { describeCall } from '../../../src/engine/describe.js';
import { DiskWorkspace } from '../../../src/engine/workspace/disk.js';
import { projectAt } from '../../../src/platform/project.js';
import { folderOf } from '../../support/programs.js';
import { scratch } from '../../support/repo.js';

export const hasPwsh = folderOf('pwsh') !== undefined;
export const NEEDS_PWSH = 'pwsh is not on the PATH';

const FILES = [
  'a.log',
  'b.txt',
  'my file.txt',
  'src/c.log',
  'src/d.txt',
  'src/sub/e.log',
  'src/sub/f.txt',
  'lib/g.txt',
  'app/[id]/p.ts',
  'dot/.h/i.log',
  'dot/j.log',
];

/** Each line gets a runspace of its own, which cannot prompt. */
const RUNNER = `
Get-Content -Raw $args[0] | ConvertFrom-Json | ForEach-Object { $_ } | ForEach-Object {
  [Environment]::CurrentDirectory = $_.dir
  $shell = [powershell]::Create()
  $null = $shell.Runspace.SessionStateProxy.Path.SetLocation($_.dir)
  try { $null = $shell.AddScript($_.line).Invoke(); $failed = $shell.HadErrors } catch { $failed = $true }
  $shell.Dispose()
  "failed=$failed"
}`;

export interface Trial {
  line: string;
  foreseen: string[];
  changed: string[];
  failed: boolean;
}

function contents(dir: string): Map<string, string> {
  const names = readdirSync(dir, { recursive: true, encoding: 'utf8' });
  return new Map(
    names
      .filter((name) => statSync(join(dir, name)).isFile())
      .map((name) => [name, readFileSync(join(dir, name), 'utf8')]),
  );
}

/** Runs each line on its own copy of the files, all in one real PowerShell. */
export function tryLines(lines: readonly string[]): Trial[] {
  const [root, home] = [scratch(), scratch()];
  const cases = lines.map((line, at) => {
    const dir = join(root, String(at));
    for (const file of FILES) {
      mkdirSync(dirname(join(dir, file)), { recursive: true });
      writeFileSync(join(dir, file), `old ${file}\n`);
    }
    const action = { kind: 'shell', command: line, syntax: 'powershell' } as const;
    const call = { id: String(at), tool: 'shell', inputChars: 0, action };
    const { writes } = describeCall(
      call,
      { session: 's', cwd: dir, attended: false },
      new DiskWorkspace(projectAt(root)),
    );
    const foreseen = writes
      .filter(({ absolute, mode }) => mode !== 'remove' || existsSync(absolute))
      .map(({ absolute }) => relative(dir, absolute));
    return { line, dir, foreseen: [...new Set(foreseen)].sort(), before: contents(dir) };
  });
  writeFileSync(join(home, 'run.ps1'), RUNNER);
  writeFileSync(join(home, 'lines.json'), JSON.stringify(cases.map(({ line, dir }) => ({ line, dir }))));
  const env = { PATH: process.env.PATH, HOME: home, POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };
  const args = ['-NoProfile', '-NonInteractive', '-File', 'run.ps1', 'lines.json'];
  const { stdout, stderr } = spawnSync('pwsh', args, { cwd: home, env, encoding: 'utf8', input: '' });
  const results = stdout.match(/failed=\w+/g) ?? [];
  if (results.length !== lines.length) throw new Error(`pwsh ran ${results.length} lines: ${stderr}`);
  return cases.map(({ line, dir, foreseen, before }, at) => {
    const after = contents(dir);
    const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
      (name) => before.get(name) !== after.get(name),
    );
    rmSync(dir, { recursive: true });
    return { line, foreseen, changed: changed.sort(), failed: results[at] === 'failed=True' };
  });
}
