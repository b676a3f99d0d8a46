import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { analyseShell } from '../../src/analysis/shell/analyse.js';
import { MAX_FALLBACK_CHARS } from '../../src/analysis/shell/limits.js';

describe('the limits of the analysis', () => {
  it('finds the files around a heredoc of a megabyte', () => {
    const body = 'a line of $(text)\n'.repeat(60_000);
    expect(analyseShell(`cat > a <<'EOF'\n${body}EOF\ncat > b <<-E\n${body}\tE\nrm c`)).toMatchObject({
      kind: 'write',
      writes: [{ path: 'a' }, { path: 'b' }, { path: 'c' }],
      text: "cat > a <<'EOF'\n…\nEOF\ncat > b <<-E\n…\n\tE\nrm c",
    });
  });

  it('trusts only the statements before a syntax error', () => {
    const analysis = analyseShell('rm a\ngrep "x > b');
    expect(analysis).toMatchObject({ complete: false, writes: [{ path: 'a' }] });
    expect(analysis.commands).toMatchObject([{ program: 'rm', successImplied: false, failureImplied: false }]);
  });

  it.each(['$(', '"$(', '<(', '( ', '{ ', 'eval ', 'a|', 'cd a;', 'a=$a$a;', 'f(){ f;f; };f;', 'for a in 1 2;do '])(
    'gives up on a megabyte of `%s`',
    (motif) => {
      const analysis = analyseShell(motif.repeat(2 ** 20 / motif.length));
      expect(analysis).toMatchObject({ kind: 'other', complete: false });
      expect(analysis.text.length).toBeLessThanOrEqual(MAX_FALLBACK_CHARS + 1);
    },
  );

  it('gives up on loops that multiply', () => {
    expect(analyseShell(`${'for a in 1 2 3 4; do '.repeat(20)}ls${'; done'.repeat(20)}`).complete).toBe(false);
  });

  it('answers for any line, with no device among its writes and no write in a lookup', () => {
    const syntax = '$( ) ( { } ` " \' \\ ; | && || & > >> < <<E <<< E $a a= $(( [[ ]] * ~ .. /dev/null -i -c --';
    const words = 'if then fi for in do done cat rm cp cd sed git sh eval xargs find -exec echo tee a constructor';
    const token = fc.oneof(fc.constantFrom('\n', ...`${syntax} ${words}`.split(' ')), fc.string({ maxLength: 3 }));
    const lines = fc
      .tuple(fc.array(token, { maxLength: 12 }), fc.constantFrom(' ', ''), fc.constantFrom(1, 1, 1, 3, 300))
      .map(([tokens, gap, times]) => `${tokens.join(gap)} `.repeat(times));
    const property = fc.property(lines, (line) => {
      const { kind, writes, complete } = analyseShell(line);
      expect(writes.filter(({ path }) => path === '' || path.startsWith('/dev/'))).toEqual([]);
      expect(kind === 'lookup' && (writes.length > 0 || !complete)).toBe(false);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});
