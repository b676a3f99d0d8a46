import { expect, it } from 'vitest';
import { current } from '../lessons/support.js';
import { Branch, judged } from './support.js';

it.each([
  ['cargo fmt --check', 'cargo fmt', 'over'],
  ['npx biome ci', 'npx biome format --write', 'over'],
  ['ruff check .', 'ruff check --fix . | tail', 'over'],
  ['golangci-lint run', 'make lint', 'over'],
  ['go build ./...', 'go test ./...', 'over'],
  ['docker compose exec web sh -c "pytest -x"', 'docker compose exec web pytest', 'over'],
  ['./gradlew clean test', './gradlew test', 'over'],
  ['cargo test', 'cargo test --all-features', 'over'],
  ['cargo fmt --check', 'cargo clippy', 'stands'],
  ['black --check .', 'isort .', 'stands'],
  ['npx prettier --check .', 'npx prettier src/a.ts', 'stands'],
  ['cargo clippy -- -D warnings', 'cargo clippy', 'stands'],
  ['cargo test --all-features', 'cargo test', 'stands'],
  ['go test ./...', 'go test .', 'stands'],
  ['make lint test', 'make lint', 'stands'],
  ['make test', 'make test PKG=./api', 'stands'],
  ['npx jest', 'npx jest --shard=1/2', 'stands'],
  ['npm test -- --coverage', 'npm test', 'stands'],
  ['npx jest', 'npm run test:unit', 'stands'],
])('a failure of %s, then an edit and %s: %s in the lessons and in "orch check" alike', (check, then, state) => {
  const { repo } = Branch.of().edit().fail(check).edit().pass(then).commit();
  const { findings, warnings } = judged(repo);
  const isReported = [...findings, ...warnings].some(({ kind }) => kind === 'check-failed');
  expect([current(repo).body.includes('has failed since'), isReported]).toEqual(Array(2).fill(state === 'stands'));
});
