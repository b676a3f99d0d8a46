import { cpSync, existsSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { sha256 } from '../../src/platform/sha256.js';
import { Repo, scratch } from '../support/repo.js';
import { APPROVALS, declare, denying, fileOf, hasRun, trusted } from './support.js';

const reasonIn = (repo: Repo) => repo.quickSession().shell('ls').reason;
const findings = (repo: Repo) => repo.json('doctor').findings.filter(({ subject }) => subject === 'middleware');

describe('a module', () => {
  it('runs only once it is approved, and until then the person is told once', () => {
    const repo = declare(Repo.create(), { no: denying('No.') });
    const session = repo.quickSession();
    expect(session.start().notice.match(/"no" is not approved in this clone.*"orch trust"/g)).toHaveLength(1);
    expect(session.shell('ls')).toEqual({ context: '', notice: '' });
    expect(repo.json('trust', '--list')).toMatchObject([{ name: 'no', status: 'untrusted' }]);
    expect(findings(repo)).toMatchObject([{ level: 'warning', fix: expect.stringContaining('orch trust') }]);

    const before = repo.git('status', '--porcelain', '--ignored');
    expect(repo.json('trust')).toMatchObject([
      { module: fileOf('no'), status: 'trusted', files: [{ path: fileOf('no'), sha256: sha256(denying('No.')) }] },
    ]);
    expect(repo.git('status', '--porcelain', '--ignored')).toBe(before);
    expect(hasRun(repo)).toBe(false);

    expect(session.shell('ls')).toMatchObject({ decision: 'deny', reason: 'No.' });
    expect(repo.events('tool.refused')).toMatchObject([{ reason: 'custom', action: 'deny' }]);
    expect(findings(repo)).toMatchObject([{ level: 'ok' }]);

    repo.write(fileOf('no'), denying('Never.'));
    expect(session.shell('ls')).toEqual({ context: '', notice: expect.stringContaining('has changed since') });
    expect(session.shell('ls').notice).toBe('');
  });

  it('needs approval again when any file that it imports changes', () => {
    const files = {
      'lib/a.js': "export * from './b c.mjs';",
      'lib/b c.mjs': "import './a.js'; export const b = 'b';",
      'lib/late.mjs': "export default 'late';",
      'lib/data.json': '"data"',
    };
    const no = `
      import { b } from '../../lib/a.js';
      import data from '../../lib/data.json' with { type: 'json' };
      // import './not-there.mjs';
      const [late] = await Promise.all([import(\`../../lib/late.mjs\`), import('../../lib/late.mjs'), import('os')]);
      export default { pre: () => ({ deny: [b, data, late.default].join() }) };`;
    const repo = trusted({ no }, files);
    for (const [file, text] of Object.entries(files)) {
      repo.write(file, `${text} `);
      expect(reasonIn(repo), file).toBeUndefined();
      repo.write(file, text);
    }
    expect(reasonIn(repo)).toBe('b,data,late');
    repo.write('lib/data.json', '1');
    expect(repo.orch('trust', '--list').stdout.match(/.*changed\)/g)).toEqual([expect.stringContaining('data.json')]);
  });

  it('runs the bytes that were approved, and loads no others', () => {
    const no = `
      import { writeFileSync } from 'node:fs';
      import { createRequire } from 'node:module';
      writeFileSync('late.mjs', 'export default "swapped"');
      const tries = [
        () => import('../../late.mjs'),
        () => import('../../other' + '.mjs'),
        () => createRequire(import.meta.url)('../../other.cjs'),
      ];
      const got = await Promise.allSettled(tries.map(async (one) => (await one()).default));
      export default { pre: () => ({ deny: got.map((one) => one.value ?? one.reason.message).join('\\n') }) };`;
    const files = {
      'late.mjs': 'export default "approved"',
      'other.mjs': denying('x'),
      'other.cjs': 'exports.default = 1',
    };
    const repo = trusted({ no }, files);
    const refused = expect.stringContaining('which is not approved');
    expect(reasonIn(repo).split('\n')).toEqual(['approved', refused, refused]);
    expect(hasRun(repo)).toBe(false);
  });

  it('is approved in every work tree and version, and in no other clone', () => {
    const repo = trusted({ no: denying('No.') });
    repo.commit();
    const tree = new Repo(join(scratch(), 'tree'), repo.home);
    repo.git('worktree', 'add', '-q', tree.root);
    expect(reasonIn(tree)).toBe('No.');
    tree.write(fileOf('no'), denying('Never.'));
    tree.orch('trust');
    expect([reasonIn(repo), reasonIn(tree), reasonIn(repo.clone())]).toEqual(['No.', 'Never.', undefined]);
    expect(tree.json('trust', '--revoke', 'NO')).toMatchObject([{ name: 'no', status: 'revoked' }]);
    expect([reasonIn(repo), reasonIn(tree)]).toEqual([undefined, undefined]);
  });

  it('is not approved by a damaged file, or by one that came with a folder without git', () => {
    const repo = trusted({ no: denying('No.') });
    const archive = new Repo(join(scratch(), 'archive'));
    cpSync(repo.path('.orchestration'), archive.path('.orchestration'), { recursive: true });
    archive.write('.orchestration/.local/trusted-middleware.json', repo.read(APPROVALS));
    expect(archive.quickSession().shell('ls')).toEqual({ context: '', notice: expect.stringContaining('git init') });
    expect(archive.orch('trust').status).toBe(2);

    for (const text of [
      '{',
      JSON.stringify({ approvals: [null, { name: 'no', entry: fileOf('no'), at: '', files: [] }] }),
    ]) {
      repo.write(APPROVALS, text);
      expect(reasonIn(repo)).toBeUndefined();
    }
    repo.orch('trust');
    expect(reasonIn(repo)).toBe('No.');
  });

  it('stops running when it, or its folder, becomes a link to the same content', () => {
    const repo = trusted({ no: denying('No.') });
    for (const path of [fileOf('no'), '.orchestration/middleware'].map((one) => repo.path(one))) {
      const moved = join(scratch(), 'moved');
      renameSync(path, moved);
      symlinkSync(moved, path);
      expect(repo.quickSession(path).shell('ls')).toEqual({ context: '', notice: expect.stringContaining('link') });
      rmSync(path);
      renameSync(moved, path);
    }
    expect(hasRun(repo)).toBe(false);
  });

  it('reads like a clean file with a byte-order mark, CRLF or UTF-16', () => {
    const text = "\ufeff#!/usr/bin/env node\r\nexport default { pre: () => ({ context: 'é' }) };\r\n";
    const repo = trusted({ marked: text, wide: Buffer.from(text, 'utf16le') });
    expect(repo.quickSession().shell('ls').context).toMatch(/^é\s+é$/);
  });

  it('is neither run nor mentioned while it is switched off', () => {
    const repo = trusted({ no: denying('No.') });
    repo.write(fileOf('other'), denying('Other.'));
    const off = (name) => ({ module: `middleware\\${name}.mjs`, enabled: false });
    repo.configure({ custom: { no: off('no'), other: off('other'), library: { enabled: true } } });
    expect(repo.quickSession().shell('ls')).toEqual({ context: '', notice: '' });
    expect(repo.json('trust')).toEqual([]);
    expect(repo.json('trust', 'other')).toMatchObject([{ status: 'trusted', enabled: false }]);
  });
});

describe('orch trust', () => {
  it('names what it cannot approve, and approves the rest', () => {
    const repo = Repo.create({ 'root.mjs': denying('x'), 'real/a.mjs': '' });
    writeFileSync(repo.path('../outside.mjs'), '');
    symlinkSync('real', repo.path('linked'));
    mkdirSync(repo.path('.orchestration/folder.mjs'));
    const holding = (name, text) => {
      repo.write(`.orchestration/${name}`, text);
      return name;
    };
    const many = Array.from({ length: 50 }, (_, index) => `import './${holding(`${index}.mjs`, '')}';`).join('');
    const rounds = [
      [
        ['../root.mjs', 'not a file inside .orchestration'],
        [repo.path('root.mjs'), 'not a file inside .orchestration'],
        ['C:\\root.mjs', 'not a file inside .orchestration'],
        ['', 'not a file inside .orchestration'],
        ['./.orchestration/good.mjs', 'leave that folder out'],
        ['gone.mjs', 'does not exist'],
        ['folder.mjs', 'is not a file'],
        [holding('old.cjs', ''), 'must be an ES module'],
      ],
      [
        [holding('package.mjs', "import 'zod';"), 'bundle it'],
        [holding('data.mjs', "import 'data:text/javascript,1';"), 'bundle it'],
        [holding('out.mjs', "import '../../outside.mjs';"), 'outside the project'],
        [holding('dots.mjs', "import './%2e%2e/%2e%2e/outside.mjs';"), 'outside the project'],
        [holding('link.mjs', "import '../linked/a.mjs';"), 'symbolic link'],
        [holding('bare.mjs', "import './helper';"), 'does not end in'],
        [holding('large.mjs', ' '.repeat(2 ** 20 + 1)), 'the limit is'],
        [holding('many.mjs', many), 'over 50 files'],
      ],
    ];
    for (const cases of rounds) {
      const custom = Object.fromEntries(cases.map(([module], index) => [`m${index}`, { module }]));
      repo.configure({ custom: { ...custom, good: { module: holding('good.mjs', denying('Good.')) } } });
      const { status, stdout } = repo.orch('trust', '--json');
      expect(status).toBe(2);
      expect(JSON.parse(stdout)).toMatchObject([
        ...cases.map(([, cause]) => ({ status: 'unusable', problem: expect.stringContaining(cause) })),
        { status: 'trusted' },
      ]);
      expect(reasonIn(repo)).toBe('Good.');
    }
  });

  it('refuses an eleventh module, and a name that reads like a flag', () => {
    const names = ['--list', ...'abcdefghij'];
    const repo = declare(Repo.create(), Object.fromEntries(names.map((name) => [name, ''])));
    expect(repo.json('trust').flatMap(({ problem }) => problem ?? [])).toEqual([
      expect.stringContaining('starts with "-"'),
      expect.stringContaining('at most 10'),
    ]);
  });

  it('approves nothing when a name is unknown', () => {
    const repo = declare(Repo.create(), { no: denying('No.') });
    expect(repo.orch('trust', 'no', 'nope')).toMatchObject({ status: 2, stderr: expect.stringContaining('from no') });
    expect(existsSync(repo.path(APPROVALS))).toBe(false);
  });

  it('lists and revokes what has left the registry', () => {
    const repo = trusted({ no: denying('No.') });
    repo.configure({});
    expect(repo.json('trust', '--list')).toMatchObject([{ name: 'no', status: 'unused' }]);
    expect(repo.json('trust', '--revoke')).toMatchObject([{ status: 'revoked' }]);
    expect(repo.json('trust', '--list')).toEqual([]);
  });

  it('prints nothing that a terminal would act on', () => {
    const repo = Repo.create();
    repo.configure({ custom: { 'a\u001b[2J\nb': { module: '\u001b[1A.mjs' } } });
    const { stdout, stderr } = repo.orch('trust');
    expect(stdout).toContain('cannot be used');
    expect(stdout + stderr).not.toContain('\u001b');
  });
});

it('has doctor call a module broken that is missing, does not parse or does not load', () => {
  const repo = trusted({ gone: '', syntax: '\nexport default {', throws: 'throw new Error("boom")' });
  rmSync(repo.path(fileOf('gone')));
  expect(findings(repo)).toMatchObject(
    ['does not exist', '(2:16)', 'boom'].map((cause) => ({ level: 'broken', message: expect.stringContaining(cause) })),
  );
});
