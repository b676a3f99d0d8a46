import { expect, it } from 'vitest';
import { RULES } from '../rules/support.js';
import { Branch, follow, judged } from './support.js';

const text = (rule: object) => JSON.stringify({ rules: [{ id: 'r', ...rule }] });
const given = (rule: object, files = {}) => Branch.of({ [RULES]: text(rule), ...files });
const broken = (branch: Branch) => judged(branch.commit().repo).findings.filter(({ kind }) => kind === 'rule');

/** The rule comes after the work, so no hook has seen it. */
function ruledAfter(branch: Branch, rule: object) {
  branch.repo.write(RULES, text(rule));
  return broken(branch);
}

it('takes a denied call, a declined one and an approved one for rules that did their job', () => {
  expect(broken(given({ run: 'yarn' }).pass('yarn add x'))).toEqual([]);
  expect(broken(given({ run: 'yarn', mode: 'ask' }).pass('yarn add x'))).toEqual([]);
  const approved = given({ edit: 'src', mode: 'ask' });
  const call = {
    tool_name: 'Write',
    tool_input: { file_path: approved.repo.path('src/n.ts'), content: 'x' },
    tool_use_id: 'c',
  };
  expect(approved.session.send('PreToolUse', call).decision).toBe('ask');
  approved.repo.write('src/n.ts', 'x');
  approved.session.send('PostToolUse', { ...call, tool_response: {} });
  expect(broken(approved)).toEqual([]);
});

it('finds a command that went on after a warning, until a person purges it', () => {
  const branch = given({ run: 'yarn', mode: 'warn' }).pass('yarn add x').pass('yarn add y');
  const [finding] = broken(branch);
  expect(finding.message).toBe(
    'An agent ran "yarn add y" (the last of 2 such calls), against the rule "r" (run yarn).',
  );
  follow(branch.repo, finding.fix);
  expect(judged(branch.commit().repo)).toMatchObject({ findings: [], warnings: [{ subject: 'purged' }] });
});

it('finds a warning about the very command that commits it', () => {
  const { repo } = given({ run: 'git commit', mode: 'warn' }).sh('git add -A && git commit -qm work');
  expect(judged(repo.clone(), 'origin/main..HEAD').findings).toMatchObject([{ kind: 'rule' }]);
});

it("leaves out a person's own rules", () => {
  const branch = Branch.of();
  branch.repo.orch('rules', 'add', 'mine', '--run', 'yarn', '--mode', 'warn', '--local');
  expect(broken(branch.pass('yarn add x'))).toEqual([]);
  expect(branch.repo.events('rule.fired')).toHaveLength(1);
});

it('finds a stop rule that the agent walked past, until the check passes', () => {
  const branch = given({ stop: true, unless_passed: './verify.sh' }).edit();
  branch.session.stop();
  branch.session.stop();
  expect(broken(branch)).toMatchObject([{ message: expect.stringContaining('no pass of "./verify.sh"') }]);
  expect(judged(branch.pass('./verify.sh').commit().repo).findings).toEqual([]);
});

it('finds an edit that still stands, whether a hook warned of it or none saw the rule', () => {
  const warned = given({ edit: 'src', mode: 'warn' }).edit();
  expect(broken(warned)).toMatchObject([{ file: 'src/a.ts' }]);
  warned.repo.git('checkout', 'main', '--', 'src');
  expect(broken(warned)).toEqual([]);
  const unseen = Branch.of().edit();
  expect(ruledAfter(unseen, { edit: 'src' })).toMatchObject([{ file: 'src/a.ts' }]);
  expect(ruledAfter(unseen, { edit: 'src', branch: 'main' })).toEqual([]);
});

it('lets a generator and a person write what an agent may not edit', () => {
  const branch = given({ edit: 'src' }).edit().sh('npm run generate', 'echo made > src/a.ts');
  branch.repo.write('src/b.ts', 'by a person\n');
  expect(broken(branch)).toEqual([]);
});

it("finds added text at its line, but not a person's, an old or a moved one", () => {
  const rule = { edit: 'src', adds: '.only(' };
  const branch = Branch.of({ 'src/old.ts': 'it.only(0)\n' }).edit('src/a.ts', 'one\nit.only(1)\n');
  branch.edit('src/b.ts', 'by an agent\n').sh('mv src/old.ts src/moved.ts');
  branch.repo.write('src/b.ts', 'by an agent\nit.only(2)\n');
  expect(ruledAfter(branch, rule)).toMatchObject([{ file: 'src/a.ts', line: 2 }]);
  branch.repo.write('src/a.ts', 'one\nit(1)\n');
  expect(broken(branch)).toEqual([]);
});

it("finds an agent's change to a file that must not be committed, once it is", () => {
  const branch = given({ commit: 'src/a.ts' }).edit().pass();
  expect(branch.repo.json('check').findings).toEqual([]);
  expect(broken(branch)).toMatchObject([{ file: 'src/a.ts' }]);
  branch.repo.git('checkout', 'main', '--', 'src');
  expect(broken(branch)).toEqual([]);
});
