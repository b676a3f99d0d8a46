import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { analyseShell } from '../../src/analysis/shell/analyse.js';
import type { SimpleCommand } from '../../src/analysis/shell/types.js';

const npm = (line: string): SimpleCommand | undefined => analyseShell(line).commands.find((c) => c.program === 'npm');

describe('the commands of a line', () => {
  it('peels wrappers', () => {
    const line = 'cd api && CI=1 sudo -u ci env A=b time timeout -k 1 60 nice -n 5 nohup rtk ./bin/npm test "a b" $X';
    expect(npm(line)).toMatchObject({ invoked: './bin/npm', args: ['test', 'a b', '$X'], dir: 'api' });
  });

  it('leaves package runners alone', () => {
    expect(analyseShell('npx tsc; uv run pytest').commands.map((c) => c.program)).toEqual(['npx', 'uv']);
  });

  it.each([
    ['npm test 2>&1 | grep x | tail', { pipedTo: ['grep', 'tail'], silenced: false, background: false }],
    ['(cd a; sh -c "npm test") | tee log', { pipedTo: ['tee'], silenced: false }],
    ['npm test | tail > log', { pipedTo: ['tail'], silenced: true }],
    ['npm test > log 2>&1 | tail', { pipedTo: [], silenced: true }],
    ['npm test 2> /dev/null', { silenced: false }],
    ['npm test >&2', { silenced: false }],
    ['{ npm test; } &> /dev/null', { silenced: true }],
    ['out=$(npm test)', { silenced: true }],
    ['npm test && echo ok &', { background: true }],
  ])('follows the output of `%s`', (line, expected) => {
    expect(npm(line)).toMatchObject(expected);
  });

  it.each([
    ['npm test', true, true],
    ['cd a && export B=1 && npm test && echo ok', true, true],
    ['make && npm test', true, false],
    ['make; npm test', true, true],
    ['npm test; echo done', false, false],
    ['npm test; exit $?', true, true],
    ['npm test | tail', false, false],
    ['set -o pipefail; npm test | tail', true, true],
    ['set -o pipefail; npm test | grep ok', true, false],
    ['set -euo pipefail; npm test | tail; echo done', true, true],
    ['set -e; set +e; npm test; echo done', false, false],
    ['set -e; npm test && echo ok; echo done', false, false],
    ['set -e; make; npm test', true, false],
    ['bash -ec "npm test; echo done"', true, true],
    ['npm test || true', false, false],
    ['make || npm test', false, true],
    ['npm test || { echo failed; exit 1; }; echo done', true, true],
    ['cd a || exit; npm test', true, true],
    ['test -f a || exit 0; npm test', false, true],
    ['! npm test', false, false],
    ['npm test &', false, false],
    ['if npm test; then echo ok; fi', false, false],
    ['[[ -f a ]] && npm test', true, false],
    ['out=$(npm test)', true, true],
    ['echo "$(npm test)"', false, false],
  ])('knows what the status of `%s` implies', (line, successImplied, failureImplied) => {
    expect(npm(line)).toMatchObject({ successImplied, failureImplied });
  });

  it.skipIf(process.platform === 'win32')('claims nothing about a status that Bash contradicts', () => {
    const { list } = fc.letrec<{ list: string; unit: string }>((tie) => ({
      unit: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom('probe @ 0', 'probe @ 0', 'probe @ 1', 'true', 'exit 0', 'exit 1', 'exit'),
        fc
          .tuple(fc.constantFrom('( % )', '{ %; }', '{ ! { %; }; }', 'if probe @ 0; then %; fi'), tie('list'))
          .map(([form, body]) => form.replace('%', body)),
      ),
      list: fc
        .tuple(tie('unit'), fc.array(fc.tuple(fc.constantFrom(';', '&&', '||', '|'), tie('unit')), { maxLength: 2 }))
        .map(([first, rest]) => [first, ...rest.flat()].join(' ')),
    }));
    const options = fc.constantFrom('', 'set -e; ', 'set -o pipefail; ', 'set -eo pipefail; ');
    const property = fc.property(options, list, (prefix, body) => {
      let count = 0;
      const line = prefix + body.replaceAll('@', () => `p${count++}`);
      const ran = spawnSync('bash', ['--norc', '-c', `probe() { echo "$1=$2" >&2; return $2; }; ${line}`], {
        encoding: 'utf8',
        env: { PATH: process.env.PATH },
      });
      const claims = analyseShell(line)
        .commands.filter((c) => c.program === 'probe' && (ran.status === 0 ? c.successImplied : c.failureImplied))
        .map((c) => `${c.args[0]}=${ran.status === 0 ? 0 : 1}`);
      expect(ran.stderr.split('\n'), line).toEqual(expect.arrayContaining(claims));
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
