import { expect, it } from 'vitest';
import { formOf, reachOf } from '../../src/features/lessons/form.js';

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
  ['php artisan test', 'artisan test', 'whole'],
  ['dotenv -e .env.test -- vitest run', 'vitest', 'whole'],
  ['docker compose exec -T web pytest a.py::test_b', 'pytest', 'pinpoint'],
])('%s is %s, on %s', (command, job, reach) => {
  const form = formOf(command);
  expect([form.job, reachOf(form)]).toEqual([job, reach]);
});
