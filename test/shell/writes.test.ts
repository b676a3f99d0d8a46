import { describe, expect, it } from 'vitest';
import { analyseShell } from '../../src/analysis/shell/analyse.js';

const listed = (line: string): string =>
  analyseShell(line)
    .writes.map(({ mode, path }) => `${mode} ${path}`)
    .join(', ');

describe('what a line writes', () => {
  it.each([
    ['echo x > a; echo x >> b; echo x &> c; echo x >| d; > e', 'replace a, modify b, replace c, replace d, replace e'],
    ['echo x | tee -a a /dev/stderr', 'modify a'],
    ["sed -i 's/a/b/' a", 'modify a'],
    ["sed -i '' -e 's/a/b/' a", 'modify a'],
    ["sed -i .bak 's/a/b/' a", 'modify a'],
    ["sed -Ei.bak 's/a/b/' a b", 'modify a, modify b'],
    ["sed --in-place -e 's/a/b/' .env", 'modify .env'],
    ["perl -0777 -pi -e 's/a/b/' a", 'modify a'],
    ["gawk -i inplace '{ print }' a", 'modify a'],
    ['mv a b', 'remove a, replace b'],
    ['cp x/a x/b lib', 'replace lib/a, replace lib/b'],
    ['cp -t lib x/a', 'replace lib/a'],
    ['rm -- -a; rmdir b', 'remove -a, remove b'],
    ['touch -r old a; truncate -s 0 b', 'modify a, replace b'],
    ['install -m 644 a b; ln -s ../x c; dd if=a of=d', 'replace b, replace c, replace d'],
    ['sort -o a a; curl -sSLo b localhost', 'replace a, replace b'],
    ['git mv a b; git -C api rm c', 'remove a, replace b, remove api/c'],
    ['git restore -s HEAD a; git checkout main -- b; git checkout .', 'replace a, replace b, replace .'],
    [
      'apply_patch <<E\n*** Add File: a\n+x\n*** Update File: b\n*** Delete File: c\nE',
      'replace a, modify b, remove c',
    ],
  ])('finds the targets of `%s`', (line, expected) => {
    expect(listed(line)).toBe(expected);
  });

  it.each([
    ['cd src && rm ./a ../b /c ~/d', 'src/a src/../b /c ~/d'],
    ['(cd src; rm a); cd lib | cat; rm b', 'src/a b'],
    ['pushd src; rm a; popd; rm b; cd lib; cd -; rm c', 'src/a b c'],
    ['cd src || exit 1; rm a', 'src/a'],
    ['if x; then cd src; fi; rm a /b', '/b'],
    ['env -C src rm a; rm b', 'src/a b'],
    [`bash -lc 'cd src; rm a'; eval 'cd lib'; rm b`, 'src/a lib/b'],
    [`sh -c 'rm "$1"' sh a`, 'a'],
    ['bash <<E\nrm a\nE', 'a'],
    ['echo "$(rm a)" `rm b`', 'a b'],
    ['D=src; export F="$D/a"; rm "$F" $D/b', 'src/a src/b'],
    ['F="a b"; rm $F', 'a b'],
    ['F=a; read F; rm $F; G=b rm $G c', 'c'],
    ['F=a; if x; then F=b; fi; rm $F c', 'c'],
    ['for f in a b; do touch "$f.ts"; done', 'a.ts b.ts'],
    ['touch src/{a,b}.ts', 'src/a.ts src/b.ts'],
    ['rm $HOME/a "$PWD/b" "~/c" ~other/d', '~/a b ./~/c'],
    ['cd src; rm -r $(pwd) $(echo a) "$(echo b c)"', 'src src/a'],
    ['P=$PWD; cd src; rm $P/a b', 'src/b'],
    ['wipe() { rm "$1"; }; wipe a', 'a'],
  ])('follows folders and variables in `%s`', (line, expected) => {
    expect(analyseShell(line).writes.map(({ path }) => path)).toEqual(expected.split(' '));
  });

  it('marks globs, but not quoted stars', () => {
    expect(analyseShell('rm -r build/* "a*"').writes).toEqual([
      { path: 'build/*', mode: 'remove', glob: true, recursive: true },
      { path: 'a*', mode: 'remove', recursive: true },
    ]);
  });

  it('gives the sources when the destination may be a folder', () => {
    expect(analyseShell('cd x; cp a b').writes).toEqual([{ path: 'x/b', mode: 'replace', sources: ['x/a'] }]);
  });
});
