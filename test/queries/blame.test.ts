import { rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Repo } from '../support/repo.js';

const BY_HAND = 'const written = "by a person";\nexport default written;\n';
const BODY = [
  'export function total(items) {',
  '  let sum = 0;',
  '  for (const item of items) sum += item.price;',
  '  return sum;',
  '}',
  '',
].join('\n');

function written() {
  const repo = Repo.create({ 'src/cart.js': BY_HAND });
  repo.orch('intent', 'add', 'CART-1', '--scope', 'src/**');
  repo.commit('Plan');
  repo.git('switch', '-qc', 'work');
  const session = repo.quickSession('first');
  session.start();
  session.select('CART-1');
  session.edit('src/cart.js', 'export default written;\n', `export default written;\n${BODY}`);
  session.shell('npm test', () => ({ output: 'Tests  2 passed (2)' }));
  repo.commit();
  return repo;
}

const spans = (repo, file = 'src/cart.js') =>
  repo.json('blame', file).map(({ startLine, endLine, session }) => [startLine, endLine, session]);

describe('blame', () => {
  it("gives the intent, session, host, model and following check, and leaves a person's lines out", () => {
    const origin = { session: 'first', intent: 'CART-1', host: 'claude', model: 'scripted' };
    const repo = written();
    expect(repo.json('blame', 'src/cart.js')).toMatchObject([
      { startLine: 3, endLine: 7, ...origin, check: { command: 'npm test', outcome: 'passed' } },
    ]);
    expect(repo.orch('blame', 'src/cart.js:4').stdout).toContain('then npm test passed');
    expect(repo.json('blame', 'src/cart.js:1')).toEqual([]);
  });

  it('works in a fresh clone, also one with CRLF line ends', () => {
    const repo = written();
    expect(spans(repo.clone())).toEqual([[3, 7, 'first']]);
    expect(spans(repo.clone('-c', 'core.autocrlf=true'))).toEqual([[3, 7, 'first']]);
  });

  it('follows lines that moved and were indented', () => {
    const repo = written();
    repo.write('src/cart.js', `// one\n${BODY.replace(/^(?=.)/gm, '\t')}${BY_HAND}`);
    expect(spans(repo)).toEqual([[2, 6, 'first']]);
  });

  it.each([
    ['committed', (repo) => repo.commit()],
    ['not yet committed', () => {}],
  ])('follows a rename that is %s', (_, finish) => {
    const repo = written();
    repo.git('mv', 'src/cart.js', 'src/basket.js');
    repo.write('src/basket.js', `// moved\n${repo.read('src/basket.js')}`);
    finish(repo);
    expect(spans(repo, 'src/basket.js')).toEqual([[4, 8, 'first']]);
  });

  it.each([
    ['rebased', (repo) => [repo.git('switch', '-q', 'work'), repo.git('rebase', '-q', 'main')]],
    [
      'squashed',
      (repo) => [repo.git('merge', '-q', '--squash', 'work'), repo.commit(), repo.git('branch', '-D', 'work')],
    ],
  ])('holds after history is %s', (_, rewrite) => {
    const repo = written();
    repo.git('switch', '-q', 'main');
    repo.write('src/cart.js', `// licence\n${BY_HAND}`);
    repo.commit();
    rewrite(repo);
    expect(spans(repo.clone())).toEqual([[4, 8, 'first']]);
  });

  it('splits a range around a later edit, and gives a line that a person changed to nobody', () => {
    const repo = written();
    const second = repo.quickSession('second');
    second.start();
    second.select('CART-1');
    second.edit('src/cart.js', 'item.price', 'item.price * item.count');
    expect(spans(repo)).toEqual([
      [3, 4, 'first'],
      [5, 5, 'second'],
      [6, 7, 'first'],
    ]);
    expect(repo.json('blame', 'src/cart.js:5')[0].check).toBeNull();
    repo.write('src/cart.js', repo.read('src/cart.js').replace('item.count', 'item.quantity'));
    expect(spans(repo)).toEqual([
      [3, 4, 'first'],
      [6, 7, 'first'],
    ]);
  });

  it('attributes neither a copy in another file nor text that now stands twice', () => {
    const repo = written();
    repo.write('src/copy.js', BODY);
    repo.write('src/cart.js', `${BODY}// again\n${BODY}`);
    expect([spans(repo, 'src/copy.js'), spans(repo)]).toEqual([[], []]);
  });

  it('names what is wrong with a missing file, a line past the end and a binary file', () => {
    const repo = written();
    repo.write('logo.bin', Buffer.of(1, 0, 2));
    const refusal = (argument) => repo.orch('blame', argument);
    expect(refusal('src/cart.js:99')).toMatchObject({ status: 2, stderr: expect.stringContaining('has 7 lines') });
    expect(refusal('logo.bin')).toMatchObject({ status: 2, stderr: expect.stringContaining('binary') });
    rmSync(repo.path('src/cart.js'));
    expect(refusal('src/cart.js')).toMatchObject({ status: 2, stderr: expect.stringContaining('is not a file') });
  });

  it('has intent show list the files that an intent changed', () => {
    expect(written().clone().json('intent', 'show', 'CART-1').files).toEqual(['src/cart.js']);
  });
});
