import { expect, it } from 'vitest';
import { describeCall } from '../../src/engine/describe.js';
import { parseRules } from '../../src/features/rules/file/parse.js';
import { triggered } from '../../src/features/rules/triggers.js';
import { NamesWorkspace } from '../../src/history/import/names.js';

function fires(rule: object, command: string) {
  const rules = parseRules(JSON.stringify([{ id: 'rule', ...rule }]), 'rules.yaml');
  const call = { id: 'call', tool: 'shell', inputChars: 0, action: { kind: 'shell' as const, command } };
  const facts = describeCall(call, { session: 's', cwd: '/repo', attended: true }, new NamesWorkspace('/repo', [], []));
  return triggered(rules, facts).length > 0;
}

/** A rule, lines that set it off, and lines that do not. */
const CASES: [object, string[], string[]][] = [
  [
    { run: 'npm' },
    [
      ...['npm', 'npm i | tail', 'cd web && npm test', 'false || npm ci', 'for d in a b; do (cd $d; npm i); done'],
      ...['echo $(npm bin)', 'echo "`npm root`"', 'sh -c "npm i"', `bash -lc 'eval "npm i"'`, 'bash <<EOF\nnpm i\nEOF'],
      ...[
        'timeout 5 npm t',
        'ls | xargs -n1 npm view',
        'CI=1 sudo -u me env A=b /usr/bin/npm ci',
        'npm.cmd i',
        '\\npm i',
      ],
      ...[
        'if npm ls; then :; fi',
        'f() { npm i; }; f',
        'x=npm; $x i',
        'find . -name a -exec npm i \\;',
        'cat <(npm ls)',
      ],
      'cat <<EOF\n$(npm -v)\nEOF',
    ],
    [
      ...['git commit -m "drop npm"', 'echo npm', 'ls # npm i', 'cat <<EOF\nnpm i\nEOF', "cat <<'EOF'\n$(npm -v)\nEOF"],
      ...['pnpm i', 'npmx', 'which npm', 'command -v npm', 'grep npm README.md', "echo '$(npm i)'", 'f() { npm i; }'],
    ],
  ],
  [
    { run: 'git push' },
    ['git push', 'git -C web push origin', 'git -c a=b --no-pager push', 'git --git-dir x push'],
    ['git stash push', 'git --no-pager stash push', 'git help push', 'git log --grep push', 'git -C push status'],
  ],
  [
    { run: 'git push --force' },
    ['git push origin main --force', 'git push -f', 'git push -uf origin x', 'git push origin +main'],
    ['git push', 'git push --force-with-lease', 'git push --follow-tags', 'git add --force x && git push'],
  ],
  [
    { run: 'git commit --no-verify' },
    ['git commit -n', 'git commit -anm x', 'git commit -m x --no-verify'],
    ['git commit -m --no-verify', 'git commit -mnote', 'git commit -am "-n"'],
  ],
  [{ run: 'git push main' }, ['git push origin main'], ['git push origin mainline', 'git checkout main && git push']],
  [{ run: 'rm -rf' }, ['rm -fr x', 'rm -r -f x', 'rm x --recursive --force', 'rm -Rfv x'], ['rm -r x', 'git rm -rf x']],
  [{ run: 'rm node_modules' }, ['rm -rf dist ./node_modules/'], ['rm node_modules/x']],
  [{ run: 'npm install' }, ['npm i x', 'npm --prefix web install', 'npm -g install'], ['npm run install', 'npm ci']],
  [
    { run: 'go test -v' },
    ['go test ./... -v', 'mise exec -- go test -v'],
    ['go test -cover', 'go vet -v', 'go help test -v'],
  ],
  [{ run: 'kubectl delete' }, ['kubectl -n prod delete pod x'], ['kubectl get delete']],
  [{ run: 'deploy --env prod' }, ['deploy --env=prod', 'deploy web --env prod'], ['deploy --env test']],
  [{ run: 'cargo publish' }, ['cargo +nightly publish'], []],
  [{ run: 'sudo' }, ['sudo ls', 'env A=1 sudo -i'], ['ls sudo']],
  [{ run: 'sudo rm' }, ['sudo -n rm x'], ['rm x', 'sudo ls']],
  [
    { run: './scripts/deploy.sh' },
    ['scripts/deploy.sh', 'bash -e scripts/deploy.sh'],
    ['cat scripts/deploy.sh', 'bash -n deploy.sh'],
  ],
  [{ run: 'pytest' }, ['.venv/bin/pytest -q'], ['uv run pytest', 'python -m pytest']],
  [{ run: 'constructor' }, ['constructor toString'], ['toString']],
  [
    { run: 'bun test', exact: true },
    ['bun test', 'bun test --bail --timeout 5000 2>&1 | tail', 'bun test --reporter=dot > log'],
    ['bun test a.test.ts', 'bun test --bail a.test.ts', 'bun run test'],
  ],
  [
    { edit: ['src/gen/**', '!src/gen/README.md'] },
    [
      'echo x > src/gen/a.ts',
      'cd src && sed -i s/a/b/ gen/a.ts',
      'rm src/gen/a',
      'cp a src/gen/a',
      'npm t | tee src/gen/log',
    ],
    [
      'cat src/gen/a.ts',
      'cp src/gen/a b',
      'echo x > src/gen/README.md',
      'echo src/gen/a',
      'cd /tmp && touch src/gen/a',
    ],
  ],
  [
    { read: ['.env', '**/*.pem'] },
    ['cat .env', 'head -1 ./certs/../.env', 'grep KEY .env', 'cd certs && cat a.pem', 'sed -n 1p /repo/.env'],
    ['ls -l .env', 'cat .env.example', 'echo A=1 >> .env', 'test -f .env', 'grep .env README.md'],
  ],
];

it.each(CASES)('%j goes by what a line runs', (rule, hits, misses) => {
  expect(hits.filter((line) => !fires(rule, line))).toEqual([]);
  expect(misses.filter((line) => fires(rule, line))).toEqual([]);
});
