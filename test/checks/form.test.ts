import { expect, it } from 'vitest';
import { covers } from '../../src/analysis/checks/covering.js';
import { formOf, reachOf } from '../../src/analysis/checks/form.js';

it.each([
  ['golangci-lint run --timeout=5m ./internal/...', 'golangci-lint run', 'folders'],
  ['go test ./... -count=1 -timeout 300s', 'go test', 'whole'],
  ['cargo nextest run', 'cargo test', 'whole'],
  ['cargo nextest run login', 'cargo test', 'pinpoint'],
  ['cargo clippy --all-targets -- -D warnings', 'cargo clippy', 'whole'],
  ['mvn -pl api test', 'mvn test', 'whole'],
  ['./gradlew test --tests LoginTest', 'gradlew test', 'pinpoint'],
  ['npx cypress run', 'cypress run', 'whole'],
  ['npx vitest run', 'vitest', 'whole'],
  ['npx eslint "src/**/*.ts"', 'eslint', 'folders'],
  ['npx tsc -p tsconfig.build.json', 'tsc', 'whole'],
  ['pnpm --filter web exec tsc --noEmit', 'tsc', 'whole'],
  ['node --test', 'node', 'whole'],
  ['node --test test/a.test.js', 'node', 'pinpoint'],
  ['npm t', 'npm test', 'whole'],
  ['mise run test -- -run TestLogin', 'mise test', 'pinpoint'],
  ['uv run --extra dev pytest tests/', 'pytest', 'folders'],
  ['python manage.py test', 'manage.py test', 'whole'],
  ['gradlew.bat clean test', 'gradlew test', 'whole'],
  ['pytest --durations 10', 'pytest', 'whole'],
  ['php artisan test', 'artisan test', 'whole'],
  ['dotenv -e .env.test -- vitest run', 'vitest', 'whole'],
  ['docker compose exec -T web pytest a.py::test_b', 'pytest', 'pinpoint'],
])('%s is %s, on %s', (command, job, reach) => {
  const form = formOf(command);
  expect([form.job, reachOf(form)]).toEqual([job, reach]);
});

it("takes a project's shell script for the script of its name", () => {
  const check = (command: string) => ({ kind: 'test' as const, command, form: formOf(command) });
  const scripts = ['./scripts/test.sh', 'bash test.sh', './e2e.sh'];
  expect(scripts.map((script) => covers(check(script), check('pytest')))).toEqual([true, true, false]);
});
