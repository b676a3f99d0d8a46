/** Without its bound, each of these would run for hours, so none needs a clock. */
import { describe, expect, it } from 'vitest';
import { MASK, maskText } from '../../src/analysis/secrets/mask.js';
import { TimeBudget } from '../../src/platform/time-budget.js';
import { governed, working, YAML } from '../intents/support.js';
import { Repo } from '../support/repo.js';

const SLOW = '([a-zA-Z0-9]+[._-]?)+\\.corp\\.example';
const LONG = 'a'.repeat(60);

const commands = (repo: Repo) => repo.events('tool.requested').map((event) => event.command);
const findings = (repo: Repo, subject: string) =>
  repo
    .json('doctor')
    .findings.filter((finding) => finding.subject === subject)
    .map((finding) => finding.message);

function withPatterns(...patterns: string[]) {
  const repo = Repo.create();
  repo.configure({ privacy: { patterns } });
  return repo;
}

describe('a slow privacy pattern', () => {
  it('masks the whole of the text that it is slow on, is told once, and still works on other text', () => {
    const repo = withPatterns('ACME-\\d+', SLOW);
    const session = repo.session();
    expect(session.shell(`deploy ${LONG}`).notice).toContain(`"privacy.patterns.1" (${SLOW}) ran out of time`);
    expect(session.shell(`deploy ${LONG} again`).notice).toBeFalsy();
    session.shell('ping db.corp.example');
    expect(commands(repo)).toEqual([MASK, MASK, `ping ${MASK}`]);
    expect(repo.events('tool.requested').map((event) => event.tool)).toEqual(['Bash', 'Bash', 'Bash']);
    expect(findings(repo, 'fault log')).toEqual([expect.stringContaining(SLOW)]);
  });

  it('is named by doctor before any hook has met it, and a sound one is not', () => {
    const repo = withPatterns('ACME-\\d+', SLOW, '\\w+\\.corp\\.example', 'id=(x+x+)+y');
    expect(findings(repo, 'patterns')).toEqual([expect.stringContaining(SLOW), expect.stringContaining('(x+x+)+y')]);
  });

  it('among a hundred, on many strings, leaves a valid event', () => {
    const repo = withPatterns(...Array.from({ length: 100 }, (_, index) => `${SLOW}${index}`));
    repo.session().shell(`cat ${Array.from({ length: 30 }, (_, index) => `${LONG}${index}`).join(' ')}`);
    expect(repo.events('tool.requested')).toMatchObject([{ command: MASK, files: Array(20).fill(MASK) }]);
    expect(repo.orch('verify').status).toBe(0);
  });

  it('has no time left for later texts once a signal has used it up', () => {
    const options = { patterns: [new RegExp(SLOW)], budget: new TimeBudget(2) };
    for (let count = 0; count < 20; count++) maskText(LONG, options);
    expect(maskText('ls', options)).toBe(MASK);
  });

  it('is named by a command that it held up', () => {
    expect(withPatterns(SLOW).orch('lessons', 'add', `Mind ${LONG}`).stderr).toContain(SLOW);
  });

  it.each([
    ['to compile', `${'a?'.repeat(100)}bcdef`],
    ['on empty text', `${'(|)'.repeat(50)}\\1\\b`],
  ])('that is slow %s is refused by name', (_, pattern) => {
    const repo = withPatterns('ACME-\\d+', pattern);
    expect(repo.session().shell('ls').notice).toContain(`"privacy.patterns.1" cannot be used: ${pattern.slice(0, 20)}`);
  });

  it('is not seen in a long list of names', () => {
    const repo = withPatterns(Array.from({ length: 2000 }, (_, index) => `client${index}x`).join('|'));
    repo.session().shell('deploy client1999x');
    expect(commands(repo)).toEqual([`deploy ${MASK}`]);
  });
});

describe('a slow glob', () => {
  const GLOB = `${'*a*a*a*/'.repeat(6)}z`;
  const PATH = `${`${LONG}/`.repeat(6)}y`;
  const scoped = (...scope: string[]) =>
    governed({ [YAML]: `active_intents:\n  - id: A\n    owned_scope: ${JSON.stringify(scope)}\n` });

  it('matches nothing, is told once, and is named by doctor', () => {
    const repo = scoped(GLOB, 'auth/**');
    const session = working(repo, 'A');
    expect(session.write(PATH, '')).toMatchObject({
      reason: expect.stringContaining('outside the scope'),
      notice: expect.stringContaining(`the scope ${GLOB} of A ran out of time`),
    });
    expect(session.write(PATH, '').notice).toBeFalsy();
    expect(session.write('auth/new.txt', '').reason).toBeUndefined();
    expect(findings(repo, 'patterns')).toEqual([expect.stringContaining(GLOB)]);
  });

  it('leaves the other globs of its scope in force', () => {
    const session = working(scoped(GLOB, `${LONG}/**`, '!**/x'), 'A');
    expect(session.write(PATH, '').reason).toBeUndefined();
    expect(session.write(PATH.replace(/y$/, 'x'), '').reason).toContain('outside the scope');
  });

  it('that is slow to compile is refused by name', () => {
    const { status, stderr } = scoped('src/**', `${'{,}'.repeat(60)}wxyz`).orch('intent', 'list');
    expect([status, stderr]).toEqual([2, expect.stringMatching(/the scope "\{,\}.* has too many alternatives/)]);
  });

  it('in a shell command is taken to match every name', () => {
    const repo = governed({ [`docs/${'a'.repeat(250)}`]: '' });
    expect(working(repo, 'AUTH').shell('rm docs/*a*a*a*a*a*b').reason).toContain('outside the scope');
  });
});
