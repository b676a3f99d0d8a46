import { describe, expect, it } from 'vitest';
import { analyseShell } from '../../src/analysis/shell/analyse.js';
import { outcomes, printed, results } from './support.js';

const lines = (text: string): string[] => text.trim().split(/\n\s*/);

it.each(
  lines(`
  dotenv -e .env.test -- vitest run
  dotenv -e .env.test vitest run
  dotenv -c test -- jest
  dotenv -f .env.test run -- pytest
  dotenv npm test -- -u
  npx dotenv-cli -v A=1 -- jest
  pnpm dotenv -e .env -- vitest run
  bundle exec dotenv -f .env.test rspec
  npx @dotenvx/dotenvx run -f .env.test -- npm test
  env-cmd -f .env.test jest
  npx cross-env CI=1 jest
  cross-env-shell CI=1 'cd web && jest'
  doppler run -c dev -- go test ./...
  doppler run --command 'npm test'
  op run --env-file=.env -- pytest
  infisical run --env dev -- npm test
  aws-vault exec dev -- pytest
  direnv exec . cargo test
  nix develop '.#ci' -c cargo test
  nix develop --command bash -c 'make test'
  nix-shell -p go --run 'go test ./...'
  devbox run test
  devbox run -- pytest
  mise exec node@22 -- npm test
  conda run -n app pytest
  pipenv run pytest
  pixi run test
  uv run bash -c 'cd api && pytest'
  xvfb-run -a -s '-screen 0 800x600x24' npm test
  docker compose exec web sh -c pytest
  docker compose -f ci.yml exec -T web bash -lc 'cd api && pytest -x'
  docker compose exec web env CI=1 timeout 60 pytest
  docker compose run --rm --entrypoint pytest web tests/
  docker --context ci container exec -it api npm test
  docker run --init --rm -h box -m 2g -v .:/app node:22 sh -c 'npm ci && npm test'
  docker-compose exec app php artisan test
  podman exec api dotenv -- pytest
  kubectl -n dev exec deploy/web -c app -- pytest
  devcontainer exec --workspace-folder . npm test
  ./vendor/bin/sail test
  sail artisan test --parallel
  sail bin pest
  ddev exec 'vendor/bin/phpunit tests'
  ddev composer test
  lando phpunit
  lando ssh -s app -c 'composer test'
  symfony php bin/phpunit`),
)('%s is a test, named as typed, that fails with its exit status', (command) => {
  expect(results(command, 'broken', 'nonzero')).toMatchObject([{ kind: 'test', command }]);
  // An install in the same line of shell may be what failed.
  expect(outcomes(command, 'broken', 'nonzero')).toEqual([command.includes('npm ci') ? 'unknown' : 'failed']);
});

it.each(
  lines(`
  dotenv -e .env -- node server.js
  dotenv -- vitest --watch
  doppler secrets get test
  docker compose exec web sh
  docker compose exec web sh -c 'echo pytest'
  docker compose exec web sh -c 'pytest --help'
  docker exec -d web sh -c pytest
  kubectl logs test
  kubectl exec test -- ls
  nix develop
  sail up -d
  ddev start
  ssh host pytest`),
)('%s is not a check', (line) => {
  expect(results(line, '', 'zero')).toEqual([]);
});

it("drops the tool's verbosity from the name, and keeps the launcher's flags", () => {
  expect(results('dotenv -v A=1 -- pytest -v', '', 'zero')[0]?.command).toBe('dotenv -v A=1 -- pytest');
});

describe('a line of shell in a container', () => {
  const inWeb = (line: string): string => `docker compose exec web sh -c "${line}"`;

  it.each(['pytest | tail -5', 'pytest || true', 'pytest; echo done', 'pytest &'])(
    'may hide the status: %s',
    (line) => {
      expect(outcomes(inWeb(line), '', 'zero')).toEqual(['unknown']);
    },
  );

  it('is read from its output, through its own pipe', () => {
    expect(outcomes(inWeb('pytest | tail -30'), printed('pytest.fail'), 'zero')).toEqual(['failed']);
    expect(outcomes(inWeb('go test ./... | grep ok'), printed('go-test.pass'), 'zero')).toEqual(['unknown']);
  });

  it('is one check, which passes only if all in it do', () => {
    expect(outcomes(inWeb('ruff check && pytest'), '', 'zero')).toEqual(['passed']);
    expect(outcomes(inWeb('ruff check; pytest'), printed('ruff.fail', 'pytest.pass'), 'zero')).toEqual(['failed']);
    expect(outcomes(inWeb('pytest; tsc | tail -1'), printed('pytest.pass'), 'zero')).toEqual(['unknown']);
  });

  it('writes no file of the project', () => {
    expect(analyseShell(inWeb('rm -rf src && pytest > out.txt')).writes).toEqual([]);
  });
});
