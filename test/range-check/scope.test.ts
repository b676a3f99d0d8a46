import { expect, it } from 'vitest';
import { Branch, judged } from './support.js';

const YAML = '.orchestration/active_intents.yaml';
const intents = (scope = 'src/**', status = 'in_progress') =>
  `active_intents:\n  - { id: WEB, status: ${status}, owned_scope: ["${scope}"] }\n  - { id: API, owned_scope: [api] }\n`;

function given(mode = 'warn', selected = 'WEB') {
  const registry = JSON.stringify({ middleware: { 'intent-gate': { mode } } });
  const branch = Branch.of({ [YAML]: intents(), '.orchestration/hook_registry.json': registry });
  if (selected) branch.session.select(selected);
  return branch;
}

function scoped(branch: Branch) {
  const { findings, warnings } = judged(branch.commit().repo);
  const files = (list: typeof findings) => list.filter(({ kind }) => kind === 'scope').map(({ file }) => file);
  return { findings: files(findings), warnings: files(warnings) };
}

const NONE = { findings: [], warnings: [] };

it('finds an edit that warn mode let through, as the report does, until it is undone', () => {
  const branch = given().edit().edit('api/a.py');
  expect(scoped(branch)).toEqual({ ...NONE, findings: ['api/a.py'] });
  expect(branch.repo.json('report', 'main..HEAD').outOfScope).toMatchObject([{ path: 'api/a.py', how: 'changed' }]);
  branch.repo.git('checkout', 'main', '--', 'api');
  expect(scoped(branch)).toEqual(NONE);
});

it('only warns once the scope has been widened, and still finds it when the intent is done or gone', () => {
  const branch = given().edit('api/a.py');
  for (const text of [intents('src/**', 'done'), 'active_intents: []\n']) {
    branch.repo.write(YAML, text);
    expect(scoped(branch).findings).toEqual(['api/a.py']);
  }
  branch.repo.write(YAML, intents('**'));
  expect(scoped(branch)).toEqual({ ...NONE, warnings: ['api/a.py'] });
});

it("takes no denied edit, no undone one and no person's commit for one", () => {
  const denied = given('enforce').edit('api/a.py');
  const undone = given().edit('api/a.py').edit('api/a.py', 'one\n');
  for (const branch of [denied, undone]) {
    branch.repo.write('api/a.py', 'by a person\n');
    expect(scoped(branch)).toEqual(NONE);
  }
});

it('finds an edit with no intent selected, until an agent selects one that owns it', () => {
  const branch = given('warn', '').edit('api/a.py');
  expect(scoped(branch).findings).toEqual(['api/a.py']);
  branch.session.select('API');
  expect(scoped(branch).findings).toEqual([]);
});

it("holds a scan's file against the range only if the turn ran something that may have written it", () => {
  const script = given('enforce').sh('./make.sh', 'sleep 0.02; echo two > api/a.py');
  const person = given('enforce').sh('git status', 'sleep 0.02; echo two > api/a.py');
  for (const { session } of [script, person]) session.stop();
  expect(scoped(script)).toEqual({ ...NONE, findings: ['api/a.py'] });
  expect(scoped(person)).toEqual({ ...NONE, warnings: ['api/a.py'] });
});

it('warns from "intent done", which still finishes the intent', () => {
  const { repo } = given().edit('api/a.py').fail();
  const { findings } = repo.json('check');
  expect(findings).toMatchObject([{ kind: 'scope' }, { kind: 'check-failed' }]);
  const { status, stdout, stderr } = repo.orch('intent', 'done', 'WEB');
  expect([status, stdout]).toEqual([0, 'WEB is done.\n']);
  for (const { message } of findings) expect(stderr).toContain(message);
  expect(repo.json('intent', 'done', 'API')).toMatchObject({
    id: 'API',
    status: 'done',
    check: { ok: false, findings },
  });
});

it('finishes an intent quietly when all is well, and also where there can be no verdict', () => {
  const { repo } = given().edit().pass();
  expect(repo.orch('intent', 'done', 'WEB')).toMatchObject({ status: 0, stderr: '' });
  repo.write('.orchestration/rules.yaml', 'rules: [');
  expect(repo.orch('intent', 'done', 'API')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('cannot run'),
  });
});
