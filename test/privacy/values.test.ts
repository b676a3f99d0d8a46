// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are shell commands
import { describe, expect, it } from 'vitest';
import { MASK, maskText } from '../../src/analysis/secrets/mask.js';
import { Repo } from '../support/repo.js';
import { VALUE_PLACES } from './places.js';

describe('a value that looks ordinary', () => {
  it.each(VALUE_PLACES)('is masked, and nothing else is, in %j', (place) => {
    for (const value of ['swordfish', 'x', 'Blue-Otter.42', '481516']) {
      expect(maskText(place.replace('§', value))).toBe(place.replace('§', MASK));
    }
  });

  it.each([
    ['docker run -e "SIGNER=two words" app', 'docker run -e "SIGNER=§" app'],
    ["SIGNER='$wordfish' make", "SIGNER='§' make"],
    ['SIGNER=${OTHER:-swordfish} make', 'SIGNER=§ make'],
    ['SIGNER="$OTHER-swordfish" make', 'SIGNER="§" make'],
    ['SIGNER=sword/fish OTHER=/sword/fish make', 'SIGNER=§ OTHER=§ make'],
    ['signers=(sword fish); make', 'signers=§; make'],
    ['HOOK=https://example.com/swordfish make', 'HOOK=§ make'],
    ['run --vars CI=1,SIGNER=swordfish', 'run --vars CI=§'],
    ['JAVA_OPTS="-Xmx1g -Dsigner=swordfish" make', 'JAVA_OPTS="-Xmx1g -Dsigner=§" make'],
    ["sed -i 's/^SIGNER=.*/SIGNER=swordfish/' .env", "sed -i 's/^SIGNER=§' .env"],
    ['docker run -e "SIGNER=1 swordfish" app', 'docker run -e "SIGNER=§" app'],
    [`post '{"passwords":["a]","b"],"stringData":{"db":"c"}}'`, `post '{"passwords":[§],"stringData":{§}}'`],
    ['netlify env:set DB_PASSWORD test', 'netlify env:set DB_PASSWORD §'],
    [
      `psql -c "insert into t values ('a)', 'b'), (2, 'c') returning id"`,
      'psql -c "insert into t values (§), (§) returning id"',
    ],
  ])('is masked whole in %j', (text, masked) => {
    expect(maskText(text)).toBe(masked.replaceAll('§', MASK));
  });
});

describe('a harmless value', () => {
  it.each([
    'CI=1 NODE_ENV=test PYTHONPATH=src:lib RUST_LOG=shop=debug,hyper=warn npm test',
    'TZ=Europe/Oslo LC_ALL=C GOOS=windows CGO_ENABLED=0 GOFLAGS=-mod=mod go test ./...',
    'NODE_OPTIONS="--max-old-space-size=4096" PORT=3000 DEBUG=app:* npm start',
    'DJANGO_SETTINGS_MODULE=shop.settings CONFIG=conf/test.yml DATA_DIR=fixtures pytest',
    'API=http://localhost:8080/v1 DATABASE_URL=sqlite:///a.db LOG_LEVEL=debug make',
    'A=$B C="${D}" E=$(git rev-parse HEAD) F="$G/bin:$PATH" H=./out I= make',
    'make; echo "exit=$?"; (export CI=true)',
    'sh -c "CI=1 npm test"',
    'jest --maxWorkers=half --config=a -run=TestA',
    'set -euo pipefail; set -x; [ "$a" == b ]',
    'netlify env:set NODE_ENV production && netlify env:get DB_PASSWORD',
    'vercel env add DB_PASSWORD production',
    'gh secret set DEPLOY --repo a/b < key.txt',
    'conda env create -f environment.yml -n shop',
    'grep -rn DB_PASSWORD src && docker run -e API_TOKEN app',
    'git add src/config.ts src/auth && npm add jsonwebtoken lodash',
    'psql -c "insert into users values ($1, $2)"',
    'mvn test -Dtest=LoginTest#expires && make test PKG=auth',
    'git commit -m "fix auth token refresh" && jest -t "config set writes the file"',
    'npx playwright test login.spec.ts',
  ])('stays in %j', (text) => {
    expect(maskText(text)).toBe(text);
  });

  it.each([
    'works when mode=fast',
    'config set writes the file',
    'set NODE_ENV to suit',
    'Run `CI=1 npm test`, or set CI=true.',
  ])('stays in the prose %j', (text) => {
    expect(maskText(text, { isProse: true })).toBe(text);
  });
});

describe('in the ledger', () => {
  const ledger = (repo: Repo) => JSON.stringify(repo.events());

  it('no field holds a value from any of those commands', () => {
    const repo = Repo.create();
    const session = repo.quickSession();
    for (const place of VALUE_PLACES) session.shell(place.replace('§', 'swordfish'));
    session.search('SIGNER=swordfish');
    session.shell('make test SIGNER="swordfish swordfish"');
    expect(repo.events('tool.requested')).toHaveLength(VALUE_PLACES.length + 2);
    expect(repo.events().filter((event) => JSON.stringify(event).includes('swordfish'))).toEqual([]);
  });

  it("no field holds an MCP tool's input", () => {
    const repo = Repo.create();
    const session = repo.quickSession();
    session.call('mcp__playwright__browser_type', { element: 'Password', ref: 'e5', text: 'swordfish' });
    session.call('mcp__playwright__browser_fill_form', { fields: [{ name: 'Password', value: 'swordfish' }] });
    session.call('mcp__db__query', { query: 'swordfish', command: 'swordfish', path: 'swordfish' });
    session.call('mcp__notebook__create_file', { path: 'a.py', source: 'swordfish' });
    expect(repo.events('tool.requested').map((event) => event.files)).toEqual([
      undefined,
      undefined,
      undefined,
      ['a.py'],
    ]);
    expect(ledger(repo)).not.toContain('swordfish');
  });

  it('no field holds a home folder of another system or user', () => {
    const repo = Repo.create();
    const session = repo.quickSession();
    for (const path of [
      "'C:\\Users\\lovelace\\x'",
      'C:\\Users\\lovelace\\x',
      '"c:\\users\\Ada lovelace\\x"',
      'C:/Users/lovelace/x',
      "'C:\\Users\\lovelace'",
      "'\\\\?\\C:\\Users\\lovelace\\x'",
      "'\\\\wsl$\\Ubuntu\\home\\lovelace\\x'",
      "'\\\\server\\Users\\lovelace'",
      "'\\Users\\lovelace\\x'",
      '/mnt/c/Users/lovelace/x',
      '~lovelace/x',
      'file:///home/lovelace/x',
      'web:/home/lovelace/x',
    ]) {
      for (const command of ['ls §', 'cd § && cat a', 'cp a §', 'cd § && pytest', 'pytest §']) {
        session.shell(command.replace('§', () => path));
      }
    }
    session.call('Read', { file_path: 'C:\\Users\\lovelace\\x' });
    expect(repo.events().filter((event) => JSON.stringify(event).includes('lovelace'))).toEqual([]);
    expect(repo.events('tool.requested')[0]).not.toHaveProperty('files');
  });
});
