import { describe, expect, it } from 'vitest';
import { type Check, type CheckKind, type CustomCheck, recogniseChecks } from '../../src/analysis/checks/recognise.js';
import { analyseShell } from '../../src/analysis/shell/analyse.js';

function checks(line: string, custom?: CustomCheck[]): Check[] {
  return recogniseChecks(analyseShell(line).commands, custom);
}

const list = (text: string): string[] => text.trim().split(/,\s+/);

const KINDS: Record<CheckKind, string[]> = {
  test: list(`
    npm test, npm run test:unit, npm -w api test, npm test --workspace api, pnpm -r test, pnpm -w test,
    pnpm --filter @app/api test, yarn workspace api test, yarn workspaces foreach -A run test, bun test, bun run test,
    npx vitest run src/a.test.ts, npx -y jest@29, pnpm exec playwright test, pnpm vitest run, node --test, deno test,
    deno task test, turbo run lint test, npx nx run-many -t test, nx run api:test, nx test api,
    npm test -- --watchAll=false, ./node_modules/.bin/mocha, pytest -x, python3.12 -m pytest, python -m unittest,
    uv run --with pytest-cov pytest, poetry run python -m pytest, pdm run test, hatch test, hatch run dev-env:unit-test,
    coverage run -m pytest, python manage.py test, tox, go test ./..., gotestsum, cargo +nightly test,
    cargo nextest run, mvn clean verify, ./mvnw -pl api test, ./gradlew :app:testDebugUnitTest, dotnet test,
    bundle exec rspec, bin/rails test, rake test, make -j 4 check, just test, task test, mise run test:ci,
    mise exec -- go test ./..., docker compose exec -T web pytest, docker exec -e CI=1 api npm test,
    docker-compose -f ci.yml run --rm web bin/rails test, docker run --rm -v .:/app -w /app golang go test ./...`),
  lint: list(`
    npm run lint, bun run lint:fix, npm run format:check, pnpm check, npx eslint ., npx @biomejs/biome check --write,
    npx prettier --check ., deno lint, uvx ruff check, ruff format --check, go vet ./..., golangci-lint run,
    go tool staticcheck ./..., cargo clippy, cargo fmt --check, mvn spotless:check, ./gradlew ktlintCheck,
    dotnet format --verify-no-changes, rubocop, make -C api lint`),
  typecheck: list(`
    npx tsc --noEmit, pnpm --filter web tsc, npm run type-check, yarn check-types, deno check main.ts, uv run mypy .,
    pyright, uv run ty check, cargo check`),
  build: list(`
    npm run build, npm run build:dev, npx tsc -b, npx vite build, next build, go build ./..., go test -c, cargo build,
    cargo test --no-run, mvn package -DskipTests, ./gradlew assembleDebug, dotnet build, make`),
};

const NOT_CHECKS = list(`
  npm install, npm ci, pnpm ci, pnpm add -D vitest, yarn, npm run dev, npm run test:watch, npm test -- --watch,
  npm run format, npm view jest, npx vitest watch, pnpm vitest list, npx tsc -w, npx tsc -v, npx tsc --init,
  npx jest --listTests, npx eslint --version, npx prettier --write ., npx biome format --write, ruff format, black .,
  cargo fmt, gofmt -w ., pytest --help, pytest --collect-only, pip install pytest, uv add pytest, uv run test.py,
  python test.py, node test.js, bun run scripts/build.ts, go test -list ., go run ., cargo install cargo-nextest,
  cargo watch -x test, mvn dependency:tree, ./gradlew tasks, dotnet watch test, make clean, make install, make -n test,
  just --list, rake -T, mise run fmt, mise install, test -f a, echo npm test, grep -r pytest ., git commit -m "npm test",
  docker compose up test, docker compose run -d web pytest, docker exec db psql, docker run pytest`);

describe.each(Object.entries(KINDS))('a %s check', (kind, lines) => {
  it.each(lines)('is recognised in %s, and named as typed', (line) => {
    expect(checks(line)).toMatchObject([{ kind, command: line }]);
  });
});

it.each(NOT_CHECKS)('%s is not a check', (line) => {
  expect(checks(line)).toEqual([]);
});

describe('the name of a check', () => {
  it.each([
    ['npm test 2>&1 | tail -20', 'npm test'],
    ['timeout 60 npm run -s test -- --reporter=verbose > log.txt', 'npm run test'],
    ['uv run pytest -vv --tb short --color=no tests/', 'uv run pytest tests/'],
    ['npx tsc --pretty false --noEmit', 'npx tsc --noEmit'],
    ['mvn -q -B test', 'mvn test'],
    ['dotnet test -v q', 'dotnet test'],
    ['npx eslint --quiet .', 'npx eslint --quiet .'],
    ['go test -v -run "TestA|TestB$" ./...', "go test -run 'TestA|TestB$' ./..."],
    ['npx jest -t "it\'s fine"', "npx jest -t 'it'\\''s fine'"],
  ])('for %s is %s', (line, command) => {
    expect(checks(line)).toMatchObject([{ command }]);
    expect(checks(command)).toMatchObject([{ command }]);
  });

  it('comes with a directory only when the check runs elsewhere', () => {
    expect(checks('npm test && cd web && npm test').map(({ dir }) => dir)).toEqual([undefined, 'web']);
  });
});

describe("a project's own check", () => {
  const custom: CustomCheck[] = [
    { command: './scripts/verify.sh', kind: 'test' },
    { command: 'npm run check', kind: 'typecheck' },
  ];

  it.each(['./scripts/verify.sh --fast', 'scripts/verify.sh', 'bash scripts/verify.sh'])('matches %s', (line) => {
    expect(checks(line, custom)).toMatchObject([{ kind: 'test' }]);
  });

  it.each(['./scripts/verify.shx', 'cat ./scripts/verify.sh', './scripts/verify.sh --help'])(
    'does not match %s',
    (line) => {
      expect(checks(line, custom)).toEqual([]);
    },
  );

  it('overrides the kind that its name suggests', () => {
    expect(checks('npm run check', custom)).toMatchObject([{ kind: 'typecheck' }]);
  });
});
