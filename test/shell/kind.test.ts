import { describe, expect, it } from 'vitest';
import { analyseShell } from '../../src/analysis/shell/analyse.js';

describe('the kind of a line', () => {
  it.each([
    'git status',
    'git -C api log --oneline -5 && git branch --show-current && git stash list',
    'git config --get user.name',
    'cd src && grep -rn "a > b" . 2>/dev/null | head -20; echo done; pwd',
    "sed -n '10,20p' a.ts",
    'find . -name "*.ts" -exec grep -l x {} \\;',
    'find . -name -delete',
    'git ls-files | xargs wc -l | sort -rn',
    'for f in src/*.ts; do echo "== $f"; head -5 "$f"; done',
    'while read -r line; do echo "$line"; done < <(ls)',
    `awk '$3 > 10 { print $1 " -> " $2 }' data.txt`,
    "jq --arg o x '.a > 1' package.json",
    'grep -o x a.txt >&2',
    '[[ a > b ]] && (( 2 > 1 )) && ls 2>nul',
    'command -v node',
    'wc -l < a.txt',
    'bash -lc "rg TODO"',
    'rtk read a.ts',
    'f() { rm a; }; ls # rm b > c',
  ])('takes `%s` for a lookup that writes nothing', (line) => {
    expect(analyseShell(line)).toMatchObject({ kind: 'lookup', writes: [], complete: true });
  });

  it.each([
    '',
    'echo hello',
    'npm test | tail',
    'ls && npm install',
    'cat "$(./locate)"',
    'find . -exec ./script {} +',
    `awk 'BEGIN { system("make") }'`,
    'git branch feature',
    'git config user.name Ada',
    'git checkout main',
    'git checkout -b feature main',
    'git restore --staged a.ts',
    'git rm --cached a.ts',
    'git mv -n a b',
    'git apply --check a.patch',
    'patch --dry-run a.ts < a.patch',
    'rm --help',
    'curl -o /dev/null localhost',
    'dd if=a of=/dev/null',
    'perl -Mstrict -Ilib -ne "print" a.txt',
    'bash -n -c "rm a"',
    'ssh host "rm a"',
    `python -c "import sys; sys.stdout.write(open('a').read())"`,
    `python -c "tarfile.open(fileobj=buffer, mode='w')"`,
  ])('takes `%s` for neither a lookup nor a write', (line) => {
    expect(analyseShell(line)).toMatchObject({ kind: 'other', writes: [] });
  });

  it.each([
    'echo x > $OUT',
    'rm "$(ls | head -1)"',
    'cd "$SOMEWHERE" && touch a',
    'find . -mtime +7 -delete',
    'find "$DIR" -exec rm {} +',
    "cat list | xargs sed -i 's/a/b/'",
    "ls | xargs -I % sh -c 'echo x > %.bak'",
    `sh -c "echo x > '$FILE'"`,
    'for f in *.ts; do rm "$f"; done',
    "python3 - <<'EOF'\nPath('a').write_text('b')\nEOF",
    `uv run python -c "open('a', 'w')"`,
    `node -e "fs.writeFileSync('a', 'b')"`,
    `awk '{ print > "out.txt" }' a`,
    'git apply a.patch',
  ])('takes `%s` for a write whose target is unknown', (line) => {
    expect(analyseShell(line)).toMatchObject({ kind: 'write', writes: [] });
  });

  it.each([
    ['npm test > /tmp/x.log', '/tmp/x.log'],
    ['npm run build > result.txt 2>&1', 'result.txt'],
    ['pytest | tail | tee result.txt', 'result.txt'],
    ['./serve > server.log &', 'server.log'],
    ['./serve 2> errors.txt', 'errors.txt'],
    ['git diff > /tmp/a.patch', '/tmp/a.patch'],
    ['{ echo start; ls; } > /tmp/listing', '/tmp/listing'],
  ])('lists the file of `%s` without calling it an edit', (line, path) => {
    expect(analyseShell(line)).toMatchObject({ kind: 'other', writes: [{ path }] });
  });

  it.each(['node generate.js > src/a.ts', 'git show HEAD:a > a', 'cat > /tmp/a.py <<EOF\nx\nEOF'])(
    'takes the output of `%s` for an edit',
    (line) => {
      expect(analyseShell(line).kind).toBe('write');
    },
  );
});

describe('what a line looks at', () => {
  it.each([
    ['cd src && cat a b | head -n 5', ['src/a', 'src/b'], []],
    ["sed -n -e '1,5p' a; tail -n +3 - < b", ['a', 'b'], []],
    ['grep -A 3 -e x -r src test; rg -g "*.ts" y lib', [], ['src', 'test', 'lib']],
    ['cat a | rg x', ['a'], []],
    ['rg x', [], ['.']],
    ['find src -type f; git -C api log -- lib', [], ['src', 'api/lib']],
    ['cat $UNKNOWN /dev/null', [], []],
  ])('finds the reads and searches of `%s`', (line, reads, searches) => {
    expect(analyseShell(line)).toMatchObject({ reads, searches });
  });
});
