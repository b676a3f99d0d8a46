/** Sessions and decisions that between them write every type of event of format 1, through the built package alone. */
import { rmSync } from 'node:fs';
import type { Repo } from '../support/repo.js';

export const FILES = {
  'auth/routes.py': 'from .tokens import issue\n\ndef login(user):\n    return issue(user)\n',
  'auth/middleware.py': 'def require_login(request):\n    return request.token is not None\n',
  'auth/models.py': 'class User:\n    name = ""\n',
  'auth/utils.py': 'def normalise(name):\n    return name.lower()\n',
  'auth/tokens.py': 'LIFETIME = 60\n\ndef issue(user):\n    return (user, LIFETIME)\n',
  'auth/legacy.py': 'OLD = True\n',
  'billing/invoice.py': 'RATE = 20\n',
  'billing/tax.py': 'VAT = 20\n',
};

const PASS = { output: '===== 4 passed in 0.12s =====' };
const FAIL = {
  output: 'FAILED test_tokens.py::test_hour - assert 60 == 3600\n===== 1 failed, 3 passed in 0.12s =====',
  status: 1,
};
const NO_PYTHON = { output: 'bash: line 1: python: command not found', status: 127 };

type Session = ReturnType<Repo['session']>;

/** Enough lookups for a suggestion. */
function explore(session: Session) {
  session.search('login');
  for (const name of ['routes', 'middleware', 'models', 'utils', 'tokens', 'legacy']) session.read(`auth/${name}.py`);
}

function stumble(session: Session) {
  session.shell('python tool.py', () => NO_PYTHON);
  session.shell('python3 tool.py');
}

function declare(repo: Repo) {
  const terms = ['--constraint', 'Keep the API', '--criterion', 'Tests pass'];
  repo.json('intent', 'add', 'AUTH-1', 'Longer tokens', '--scope', 'auth/**', ...terms);
  repo.json('intent', 'add', 'BILL-1', 'New rates', '--scope', 'billing/**', 'auth/models.py');
}

function delegateAndFix(repo: Repo) {
  const session = repo.session('fixer');
  session.start();
  session.edit('auth/tokens.py', '= 60', '= 3600');
  session.select('AUTH-1');
  explore(session);
  session.ask('?');
  session.delegate(session.ask('Always').context, (subagent) => {
    subagent.read('auth/utils.py');
    subagent.edit('auth/utils.py', 'lower', 'casefold');
  });
  stumble(session);
  session.shell('cd auth && pytest', () => FAIL);
  session.edit('auth/tokens.py', '= 60', '= 3600');
  session.write('auth/clock.py', 'def now():\n    return 0\n');
  session.shell('cd auth && pytest', () => PASS);
  session.edit('billing/invoice.py', '20', '21');
  session.stop();
  return session;
}

function collideAndStray(repo: Repo, fixer: Session) {
  const session = repo.session('biller');
  session.start('resume');
  session.select('BILL-1');
  stumble(session);
  session.edit('auth/models.py', 'name = ""', 'name: str = ""');
  session.shell('ruff check', () => ({ output: 'Found 1 error.', status: 1 }));
  session.write('billing/rates.py', 'RATES = [20]\n');
  session.write('.orchestration/hook_registry.json', '{}');
  session.stop();
  session.send('SessionEnd');

  fixer.start('compact');
  fixer.edit('auth/models.py', 'User', 'Account');
  fixer.shell('rm auth/legacy.py', () => rmSync(repo.path('auth/legacy.py')) ?? {});
  fixer.call('Bash', { command: './generate' }, () => {
    repo.write('billing/tax.py', 'VAT = 21\n');
    return { stdout: '', bashEditDiff: { changedFiles: [repo.path('billing/tax.py')] } };
  });
  fixer.call('Bash', { command: 'sleep 100' }, () => ({ backgroundTaskId: 'b1' }));
  fixer.stop();
  fixer.send('SessionEnd');
}

/** A session that is joined under way, and leaves a suggestion unanswered. */
function debug(repo: Repo) {
  const session = repo.session('debugger');
  session.select('AUTH-1');
  session.shell('python tool.py', () => NO_PYTHON);
  for (const time of [1, 2, 3]) {
    session.shell('pytest', () => FAIL);
    session.write('auth/debug.py', `LEVEL = ${time}\n`);
  }
  session.shell('pytest', () => FAIL);
  session.shell('deploy --to bluebird');
  session.shell('deploy --to redwing');
  session.send('SessionEnd');
}

function decide(repo: Repo) {
  repo.json('prefs', 'set', 'refactoring', 'never');
  repo.json('prefs', 'set', 'implementation', 'always');
  repo.json('prefs', 'clear', 'implementation');
  repo.json('lessons', 'add', 'Tokens are counted in seconds.');
  repo.json('lessons', 'retire', repo.json('lessons', 'add', 'Deploy on Fridays.').id);
  repo.env.CLAUDE_CODE_SESSION_ID = 'debugger';
  const { id } = repo.json('lessons', 'add', 'Rates are whole percentages.');
  repo.json('lessons', 'add', 'The clock is a stub.');
  delete repo.env.CLAUDE_CODE_SESSION_ID;
  repo.json('lessons', 'accept', id);
  repo.json('purge', '--match', 'bluebird');
  repo.json('purge', '--match', 'redwing', '--mask');
}

/** For a repository that was made with `FILES`. */
export function playStory(repo: Repo) {
  declare(repo);
  collideAndStray(repo, delegateAndFix(repo));
  debug(repo);
  decide(repo);
}
