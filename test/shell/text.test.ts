import { describe, expect, it } from 'vitest';
import { analyseShell } from '../../src/analysis/shell/analyse.js';

const LONG = 'private words '.repeat(6);

describe('the text of a line', () => {
  it.each([
    'echo  "hello"   | grep h # as typed',
    'echo "=== tests ===" && npm test > /tmp/x.log',
    'git commit -m "Fix the build"',
    'python -c "print(1)"',
    `grep -rn "${LONG}" src`,
    `pytest -m "${LONG}"`,
  ])('keeps `%s` as typed', (line) => {
    expect(analyseShell(line).text).toBe(line);
  });

  it.each([
    ["cat > a <<'EOF'\nprivate\nEOF\nls", "cat > a <<'EOF'\n…\nEOF\nls"],
    ['cat <<EOF\nprivate', 'cat <<EOF\n…'],
    ['wc <<< "private"', 'wc <<< …'],
    ['echo -n private words >> a', 'echo -n … >> a'],
    ["printf '%s' private | base64 | sudo tee a", 'printf … | base64 | sudo tee a'],
    ['{ echo private; ls; } > a', '{ echo …; ls; } > a'],
    ['exec > a; echo private', 'exec > a; echo …'],
    ['cat <(echo private) > a', 'cat … > a'],
    ['X="private"; echo "$X" > a', 'X=…; echo … > a'],
    ['put() { echo "$2" > "$1"; }; put a private', 'put() { echo … > "$1"; }; put a …'],
    ["bash -c 'echo private > a; ls'", "bash -c 'echo … > a; ls'"],
    ['bash -c "echo \\"private\\" > a"', 'bash -c …'],
    ['ssh host "echo private > a"', 'ssh host …'],
    [`python3 -c '${LONG}' a`, 'python3 -c … a'],
    [`npx tsx --eval='${LONG}'`, 'npx tsx --eval=…'],
    [`sed -i 's/a/${LONG}/' a`, 'sed -i … a'],
    ['echo "print(1)" | python', 'echo … | python'],
    [`git commit -am "${LONG}" && git push`, 'git commit -am … && git push'],
    [`git commit -m "$(cat <<'EOF'\nprivate\nEOF\n)"`, `git commit -m "$(cat <<'EOF'\n…\nEOF\n)"`],
    [`gh pr create --title Fix --body "${LONG}"`, 'gh pr create --title Fix --body …'],
    ['claude -p "private words"', 'claude -p …'],
  ])('leaves the content out of `%s`', (line, text) => {
    expect(analyseShell(line).text).toBe(text);
  });

  it.each([
    'echo private > a; if',
    'cat > a <<EOF )\nprivate\nEOF',
    'python -c "private',
    'ls $(echo private > a; if)',
    `sh -c 'echo private > a; if'`,
    `printf '${'private '.repeat(10_000)}' > a`,
    `${'ls;'.repeat(5000)} echo private > a`,
  ])('leaves the content out of a line that it cannot follow (%#)', (line) => {
    const { text, complete } = analyseShell(line);
    expect(complete).toBe(false);
    expect(text).not.toContain('private');
  });
});
