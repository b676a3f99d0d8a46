import { readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { before, governed, working } from './support.js';

const LINKS = {
  'auth/out': '../billing',
  'auth/hop': 'out',
  'auth/far': '../billing/deep',
  'auth/dangling': '../billing/new',
  'billing/in': '../auth/deep',
};
/** Each leads from the root back to it, as the system reads it, as `cd` does, or both. */
const DETOURS = ['.', './', 'auth/..', 'auth/out/..', 'auth/far/../..', 'billing/in/../..'];
const FOLDERS = ['auth', 'auth/deep', 'billing', 'auth/out', 'auth//hop', 'auth/far/..', 'billing/in/..', 'billing/in'];
const NAMES = ['new', 'old', 'dangling', '../new', 'out/new', 'far/../new', 'in/../new'];

const QUOTINGS = [
  (path) => path,
  (path) => `"${path}"`,
  (path) => `$'${path}'`,
  (path) => path.replace(/l/g, "'l'").replace(/n/g, '\\n'),
  (path) => path.replace(/l/g, '?'),
  (path) => path.replace(/[ud]/g, '[$&-]'),
  (path) => path.replace(/ing|th|ld/g, '*'),
];
const FORMS = [
  (dir, name) => `echo x > ${dir}/${name}`,
  (dir, name) => `cd ${dir} && echo x >> ${name}`,
  (dir, name) => `(cd ${dir} && echo x | tee ${name})`,
  (dir, name) => `cp shared.txt ${dir}/${name}`,
  (dir, name) => `touch ${dir}/${name}`,
  (dir, name) => `rm -f ${dir}/${name}`,
];

function stage() {
  const repo = governed({ 'auth/deep/old': '', 'auth/old': '', 'billing/deep/old': '', 'billing/old': '' });
  for (const [link, target] of Object.entries(LINKS)) symlinkSync(target, repo.path(link));
  repo.commit();
  const session = working(repo, 'AUTH');
  const folder = fc
    .tuple(fc.constantFrom('', '', '../project/'), fc.array(fc.constantFrom(...DETOURS), { maxLength: 2 }))
    .chain(([start, detours]) => fc.constantFrom(...FOLDERS).map((dir) => start + [...detours, dir].join('/')));
  const strays = () => repo.git('status', '--porcelain', '--', ':!auth', ':!.orchestration');
  return { repo, session, folder, strays };
}

it('lets no spelling of a path outside the scope through a shell command, as bash and git judge it', () => {
  const { repo, session, folder, strays } = stage();
  const passed = { true: 0, false: 0 };
  const [name, quoting, form] = [NAMES, QUOTINGS, FORMS].map((values) => fc.constantFrom(...values));
  const command = fc.tuple(folder, name, quoting, form).map(([dir, file, quote, write]) => {
    const line = write(quote(dir), quote(file));
    // Where a `cd` with a glob leads cannot be seen; the scan at the stop covers that.
    return /cd \S*[*?[]/.test(line) ? write(dir, quote(file)) : line;
  });
  const property = fc.property(command, (line) => {
    const passes = !before(session, 'Bash', { command: line }).decision;
    passed[`${passes}`]++;
    if (!passes) return;
    repo.run('bash', ['-c', line]);
    const changed = strays();
    repo.run('sh', ['-c', 'git checkout -q -- auth billing; git clean -fdq -e .orchestration']);
    expect(changed).toBe('');
  });
  fc.assert(property, { seed: 4, numRuns: 400 });
  expect(Math.min(passed.true, passed.false)).toBeGreaterThan(50);
});

it('lets none through a tool, whether the host folds ".." before or after following links', () => {
  const { repo, session, folder } = stage();
  const listing = () => ['.', 'billing', 'billing/deep'].map((dir) => readdirSync(repo.path(dir)));
  const clean = listing();
  let written = 0;
  const name = fc.constantFrom(...NAMES.filter((one) => one !== 'old'));
  const property = fc.property(folder, name, fc.boolean(), (dir, file, isAbsolute) => {
    const path = `${repo.root}/${dir}/${file}`;
    if (before(session, 'Write', { file_path: isAbsolute ? path : `${dir}/${file}` }).decision) return;
    for (const reading of [path, resolve(path)]) {
      try {
        writeFileSync(reading, 'x');
        written++;
      } catch {
        // A folder on the way does not exist.
      }
    }
    const found = listing();
    for (const stray of ['new', 'billing/new']) rmSync(repo.path(stray), { force: true });
    expect(found).toEqual(clean);
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
  expect(written).toBeGreaterThan(30);
});
