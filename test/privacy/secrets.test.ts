// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are shell commands
import { describe, expect, it } from 'vitest';
import { MASK, maskText } from '../../src/analysis/secrets/mask.js';
import { BASE62, BASE64, drawn, HEX, keyLine, one } from './fakes.js';
import { PASSWORD_PLACES } from './places.js';

describe('a password', () => {
  it.each(PASSWORD_PLACES)('is masked, and nothing else is, in %j', (place) => {
    expect(maskText(place.replace('§', 'swordfish'))).toBe(place.replace('§', MASK));
  });

  it.each([
    ['PASSWORD="two words" make', 'PASSWORD="§" make'],
    ['PASSWORD=two\\ words make', 'PASSWORD=§ make'],
    [`PASSWORD='it'"'"'s mine' make`, "PASSWORD='§' make"],
    ['PASSWORD="a \\" b" make', 'PASSWORD="§" make'],
    ['PASSWORD="never closed and on', 'PASSWORD=§'],
    ["PASSWORD='$wordfish' make", "PASSWORD='§' make"],
    ['PASSWORD=$(echo swordfish) make', 'PASSWORD=§ make'],
    ['PASSWORD=${OTHER:-swordfish} make', 'PASSWORD=§ make'],
    ['run ${PASSWORD:-swordfish}', 'run ${PASSWORD:§}'],
    ['docker run -e "PASSWORD=two words" app', 'docker run -e "PASSWORD=§" app'],
    ['password: two words\nport: 1', 'password: §\nport: 1'],
    ['a:\n  secret: |\n    one\n    two\n  port: 1', 'a:\n  secret: §\n  port: 1'],
    ['curl -sSu me:swordfish example.com', 'curl -sSu § example.com'],
    ['curl --user swordfish: example.com', 'curl --user § example.com'],
    ['curl -H "Cookie: a=one; b=two" x', 'curl -H "Cookie: §" x'],
    ['curl -b "sid=swordfish" x', 'curl -b "§" x'],
    [`psql postgres:${'//'}me:sword@fi/sh@db/shop`, 'psql postgres://§@db/shop'],
    [`redis:${'//'}:sword#fish@cache:6379`, 'redis://§@cache:6379'],
  ])('is masked whole in %j', (text, masked) => {
    expect(maskText(text)).toBe(masked.replace('§', MASK));
  });
});

describe('a secret in a sentence', () => {
  it.each(['The staging password is §.', 'The API key for CI is `§`, for now', 'Log in as admin with password `§`'])(
    'is masked in %j',
    (text) => {
      expect(maskText(text.replace('§', 'Zebra42x'))).toBe(text.replace('§', MASK));
    },
  );

  it.each(['The password is required.', 'The token is base64.', 'A token is RS256-signed', 'The secret is $S3_SECRET'])(
    'is not seen in %j',
    (text) => {
      expect(maskText(text)).toBe(text);
    },
  );
});

describe('a key block', () => {
  it.each(['', 'RSA ', 'OPENSSH ', 'ENCRYPTED '])('of kind %j is masked from its first line to its last', (kind) => {
    const block = `${keyLine('BEGIN', kind)}\nshort\nlines\n${keyLine('END', kind)}`;
    expect(maskText(`echo "${block}" > key`)).toBe(`echo "${MASK}" > key`);
  });

  it('that never ends takes the rest of the text with it', () => {
    expect(maskText(`echo ${keyLine('BEGIN')}\nshort\nlines`)).toBe(`echo ${MASK}`);
  });
});

describe('a random word', () => {
  it.each([
    ['base62', drawn(BASE62, 32)],
    ['base64', drawn(BASE64, 40)],
    ['hexadecimal', drawn(HEX, 32)],
  ])('in %s is masked with no name to give it away', (_, word) => {
    expect(maskText(`deploy ${one(word)} now`)).toBe(`deploy ${MASK} now`);
  });

  it('is picked out of a long path', () => {
    const folder = 'documentation/reference/configuration/attachments/generated';
    expect(maskText(`cat ${folder}/${one(drawn(BASE62, 24))}`)).toBe(`cat ${folder}/${MASK}`);
  });
});

describe('an e-mail address', () => {
  it.each(['ada@example.com', 'ada.l+git@mail.example.co.uk', 'zoë@exämple.de', 'ada%40example.com', '1@163.com'])(
    'such as %s is masked',
    (address) => {
      expect(maskText(`git commit --author "A <${address}>"`)).toBe(`git commit --author "A <${MASK}>"`);
    },
  );
});

describe("a project's pattern", () => {
  it('masks every match, whatever its flags and state', () => {
    const pattern = /acme-(\d+)/y;
    pattern.lastIndex = 5;
    expect(maskText('acme-1 and acme-22', { patterns: [pattern] })).toBe(`${MASK} and ${MASK}`);
  });

  it('leaves earlier masks whole, and empty matches alone', () => {
    expect(maskText('TOKEN=x ask', { patterns: [/ask/g, /z*/g] })).toBe(`TOKEN=${MASK} ${MASK}`);
  });

  it('masks the whole text if masking never settles', () => {
    expect(maskText('a] long enough line', { patterns: [/\]./g] })).toBe(MASK);
  });
});

describe('ordinary text', () => {
  it.each([
    'npm test',
    'grep -rn password src',
    'grep -rn "password=" src && echo "done"',
    'grep -rn "Authorization: " src',
    'grep -n "token:" config.yml | head',
    'mkdir -p src/auth && cp -p a b',
    'llm --max-tokens 100 --token-file token.txt',
    'MAX_TOKENS=100 TOKEN_FILE=t.txt SORT_KEY=name PWD=. make',
    'TOKEN= make',
    'TOKEN=$TOKEN API_KEY="${API_KEY}" SECRET=$(cat secret.txt) make',
    'echo ${TOKEN:+set} ${TOKEN:-}',
    'curl -H "Authorization: Bearer $TOKEN" -u "$USER:$PASS" https://example.com/a?page=2',
    'curl -H "Authorization: token $(gh auth token)" example.com',
    'git clone https://x-access-token:$TOKEN@example.com/a/b.git',
    'echo "$TOKEN" | docker login -u me --password-stdin',
    'mysql -u root -p shop',
    'docker run --name mongo -p 27017:27017 mongo',
    'ssh -p 2222 host',
    'openssl req -new -key a.pem -keyout b.pem -passin env:PASS',
    'git config --get user.name && git config core.autocrlf false',
    'git show 9fceb02d0ae598e95dc970b74767f19372d61af8',
    'docker pull app@sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08',
    'cat logs/123e4567-e89b-12d3-a456-426614174000.jsonl',
    'gh api graphql -F thread=PRRT_kwDOZq7XvJ4k9QxWz',
    'orch respond 01ARZ3NDEKTSV4RRFFQ69G5FAV yes',
    'git commit -m "auth: refresh the bearer token before it expires"',
    'git clone git@github.com:a/b.git ssh://git@example.com/a.git',
    'npm i react@18.3.1 @types/node@latest vite@5.0.0-beta.rc && ls logo@2x.png',
    'npm run test:token:unit && cargo test auth::token::expires',
    'go test -run TestHTTP2ServerRejectsOversizedJWTHeadersOnTLS13 ./...',
    '--- PASS: TestOAuth2PKCEFlow_WithS256Challenge (0.01s)',
    'test_login_fails_when_the_password_is_wrong[utf8-sha256]',
    'rejects a token: expired',
    'if (token === expected || password == other) return',
    'cat db/migrate/20240611093000_add_index_to_users.rb',
  ])('such as %j stays as it is', (text) => {
    expect(maskText(text)).toBe(text);
  });
});
