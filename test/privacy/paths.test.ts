// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are shell commands
import { describe, expect, it } from 'vitest';
import { maskText } from '../../src/analysis/secrets/mask.js';

const folders = { root: '/home/ada.l/code/shop', home: '/home/ada.l' };

describe('an absolute path', () => {
  it.each([
    ['cd /home/ada.l/code/shop && ls /home/ada.l/code/shop/', 'cd . && ls ./'],
    ['cat "/home/ada.l/code/shop/src/a.ts"', 'cat "src/a.ts"'],
    ['cc -I/home/ada.l/code/shop/include', 'cc -Iinclude'],
    ['ls /home/ada.l/code/shop-two /home/ada.l', 'ls ~/code/shop-two ~'],
    ['ls /home/bob/a /Users/eve/b /mnt/c/Users/joe/c', 'ls ~/a ~/b ~/c'],
    ['type C:\\Users\\Ada Lovelace\\a.txt c:/Users/ada/b', 'type ~\\a.txt ~/b'],
    ['PATH=/home/bob/bin:/opt/acme/tools:$PATH', 'PATH=~/bin:…/tools:$PATH'],
    ['open file:///Users/eve/a.html', 'open file://~/a.html'],
    ["sed 's/\\/Users\\/eve\\/x/y/'", "sed 's/~\\/x/y/'"],
    ['ls p/-Users-eve-code-app p/-home-ada-l-code p/C--Users-joe-app', 'ls p/~-code-app p/~-code p/~-app'],
    ['cat /var/log/acme/app.log >/srv/acme/out', 'cat …/app.log >…/out'],
    ['ls /tmp/acme/build/ ${DIR:-/opt/acme/lib}', 'ls …/build/ ${DIR:-…/lib}'],
    ['cd /acme/billing && run /acme/billing/main.py', 'cd …/billing && run …/main.py'],
    ['ls "/Volumes/Acme Corp/plans/a.txt" /Volumes/Acme\\ Corp/b', 'ls "…/a.txt" …/b'],
    ['scp a host:/srv/acme/a', 'scp a host:…/a'],
    ['type D:\\acme\\plans\\a.txt D:/acme/b \\\\server\\share\\c.txt', 'type …/a.txt …/b …/c.txt'],
  ])('in %j becomes %j', (text, masked) => {
    expect(maskText(text, folders)).toBe(masked);
  });

  it.each([
    ['/srv/my shop/', 'cat /srv/my\\ shop/a "/srv/my shop/b"', 'cat a "b"'],
    ['D:\\code\\shop', 'type D:\\code\\shop\\a D:/code/shop/b', 'type .\\a b'],
    ['/var/folders/x7/q9zk2vjw8xq4hz0pf7gk3wq0000gn/T', 'ls /var/folders/x7/q9zk2vjw8xq4hz0pf7gk3wq0000gn/T/a', 'ls a'],
    ['/', 'ls a/b /', 'ls a/b /'],
  ])('is made relative to the project folder %j in any spelling', (root, text, masked) => {
    expect(maskText(text, { root })).toBe(masked);
  });
});

describe('what tells nothing, or is no path,', () => {
  it.each([
    '/usr/bin/env node a.js 2>/dev/null >/tmp/out.txt',
    'cat /etc/hosts src/home/page/a.ts "$dir"/utils/sync/a.go',
    "sed -e 's/foo/bar/g' -e '/var/d' -e '/^a/,/^b/p' -e '/foo/s/a/b/' -e 's/a, /b/g'",
    "awk '/error/ { print $1 / $2 }'",
    'curl https://example.com/home/feed/latest localhost:3000/var/a/b',
    'gh api /repos/a/b/pulls',
    'GET /orders/recent/items returns 200',
    'serves /api/v1/users/:id and /orders/12/items and /settings/profile',
    'echo "<a></a>" // comment',
    'tool --home-dir x',
    'printf "a:\\nb\\n"',
  ])('stays as it is: %j', (text) => {
    expect(maskText(text, folders)).toBe(text);
  });
});
