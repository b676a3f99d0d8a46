/** The repository that the demo works in. */
export const SAMPLE_FILES: Readonly<Record<string, string>> = {
  'auth/routes.py': 'from .tokens import issue\n\ndef login(user):\n    return issue(user)\n',
  'auth/middleware.py': 'def require_login(request):\n    return request.token is not None\n',
  'auth/models.py': 'class User:\n    name = ""\n',
  'auth/utils.py': 'def normalise(name):\n    return name.lower()\n',
  'auth/tokens.py': 'LIFETIME = 60\n\ndef issue(user):\n    return (user, LIFETIME)\n',
  'billing/invoice.py': 'RATE = 20\n',
  'check.test.mjs': [
    "import assert from 'node:assert';",
    "import { readFileSync } from 'node:fs';",
    "import test from 'node:test';",
    '',
    "test('tokens last an hour', () => assert.match(readFileSync('auth/tokens.py', 'utf8'), /= 3600/));",
    '',
  ].join('\n'),
};
