import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { linesOf } from '../../src/features/provenance/line-ranges.js';
import { agentTrace } from '../../src/history/queries/agent-trace.js';
import { blame } from '../../src/history/queries/blame.js';
import { shortHash } from '../../src/platform/sha256.js';
import { sh, working } from '../intents/support.js';
import { Repo } from '../support/repo.js';

const PERSON = `export function price(item) {
  const base = item.cost * item.count;
  return base + shipping(item);
}

export const currency = 'EUR';
`;
const OWN = 'export const vat = 19;';
const BIN = fileURLToPath(new URL('../../node_modules/.bin/', import.meta.url));

/** The text of each session's lines. */
function credited(repo: Repo, path: string) {
  const bytes = Buffer.from(repo.read(path));
  const hash = shortHash(bytes);
  const lines = linesOf({ hash, bytes }) ?? [];
  const found: Record<string, string[]> = {};
  for (const { session, startLine, endLine } of blame(repo.project, { path, hash, lines }))
    found[session] = [...(found[session] ?? []), ...lines.slice(startLine - 1, endLine)];
  return found;
}

/** How many lines the export gives a session. */
function exported(events, session: string) {
  const records = [...agentTrace(events, (event) => event.session === session, '')];
  const ranges = records.flatMap(({ files }) => files.flatMap(({ conversations }) => conversations[0].ranges));
  return ranges.reduce((sum, range) => sum + range.end_line - range.start_line + 1, 0);
}

/** A person's file, to which the session `first` has added a line. */
function shared() {
  const repo = Repo.create({ 'src/price.js': PERSON, 'lib/keep.js': 'export {};\n' });
  working(repo, undefined, 'first').edit('src/price.js', "'EUR';\n", `'EUR';\n${OWN}\n`);
  repo.commit();
  return { repo, mover: working(repo, undefined, 'mover') };
}

function run(repo: Repo, session, command: string) {
  expect(sh(repo, session, command).decision).toBeUndefined();
}

describe('text that an agent only carries', () => {
  it.each([
    ['git mv src/price.js src/cost.js', 'src/cost.js'],
    ['cd src && mv price.js ../lib', 'lib/price.js'],
    ['mv src/*.js lib/', 'lib/price.js'],
    ['git mv src core', 'core/price.js'],
    ['mv src lib', 'lib/src/price.js'],
    ['cp src/price.js lib/keep.js', 'lib/keep.js'],
    ['cp -r src core', 'core/price.js'],
    ['mv src/price.js a.js && mv a.js b.js', 'b.js'],
    ['cat src/price.js lib/keep.js > all.js', 'all.js'],
    ['cat < src/price.js | tee all.js', 'all.js'],
    ['mv src/price.js cost.js && echo > src/price.js', 'cost.js'],
  ])('keeps its author through %s', (command, path) => {
    const { repo, mover } = shared();
    run(repo, mover, command);
    expect(credited(repo, path)).toEqual({ first: [OWN] });
    expect(exported(repo.events(), 'mover')).toBe(0);
    repo.commit();
    expect(credited(repo.clone(), path)).toEqual({ first: [OWN] });
  });

  it.each([
    ["git mv src/price.js cost.js && sed -i.bak 's/EUR/USD/' cost.js", 'cost.js'],
    ["sed -i.bak 's/EUR/USD/' src/price.js && mv src/price.js cost.js", 'cost.js'],
    ["mv src core && sed -i.bak 's/EUR/USD/' core/price.js", 'core/price.js'],
    ["sed 's/EUR/USD/' src/price.js > cost.js", 'cost.js'],
    ["sed 's/EUR/USD/' src/price.js > t && mv t src/price.js", 'src/price.js'],
  ])('gives it the one line that it changes in %s', (command, path) => {
    const { repo, mover } = shared();
    run(repo, mover, command);
    expect(credited(repo, path)).toEqual({ first: [OWN], mover: ["export const currency = 'USD';"] });
  });

  it.each([
    'git restore --source other src/price.js',
    'git checkout other -- src',
    'git show other:src/price.js > src/price.js',
    'git show other:src/price.js | sed s/nothing/else/ > src/price.js',
    'git show other:src/price.js > t && cp t src/price.js',
    'git merge -q other && touch src/price.js',
    'git stash pop && sed -i.bak s/nothing/else/ src/price.js',
  ])('is not its own after %s', (command) => {
    const { repo, mover } = shared();
    const theirs = `// From a teammate\n${repo.read('src/price.js')}`;
    repo.git('switch', '-qc', 'other');
    repo.write('src/price.js', theirs);
    repo.git('commit', '-qm', 'Theirs', 'src');
    repo.git('switch', '-q', 'main');
    repo.write('src/price.js', theirs);
    repo.git('stash', '-q', '--', 'src');
    run(repo, mover, command);
    expect(repo.read('src/price.js')).toBe(theirs);
    expect(credited(repo, 'src/price.js')).toEqual({ first: [OWN] });
    expect(exported(repo.events(), 'mover')).toBe(0);
  });

  it('leaves it what it types beside a restore', () => {
    const { repo, mover } = shared();
    run(repo, mover, "git checkout HEAD~1 -- src/price.js && echo 'export const mine = 1;' >> src/price.js");
    expect(credited(repo, 'src/price.js')).toEqual({ mover: ['export const mine = 1;'] });
  });

  it.each(['over it', 'elsewhere, then removes it', 'elsewhere, having removed it'])(
    'is told from its own when it writes a whole file %s',
    (how) => {
      const { repo, mover } = shared();
      const path = how === 'over it' ? 'src/price.js' : 'cost.js';
      const text = repo.read('src/price.js').replace('shipping', 'freight').replace('EUR', 'USD');
      mover.read('src/price.js');
      if (how.includes('having')) run(repo, mover, 'rm src/price.js');
      mover.write(path, text);
      if (how.includes('then')) run(repo, mover, 'rm src/price.js');
      const changed = ['  return base + freight(item);', "export const currency = 'USD';"];
      expect(credited(repo, path)).toEqual({ first: [OWN], mover: changed });
      expect(exported(repo.events(), 'mover')).toBe(2);
    },
  );

  it('is not its own once it has undone its edit', () => {
    const { repo, mover } = shared();
    mover.edit('src/price.js', 'EUR', 'USD');
    mover.edit('src/price.js', 'USD', 'EUR');
    expect(credited(repo, 'src/price.js')).toEqual({ first: [OWN] });
  });

  it('stays its own when it copies a file of its own and removes the copy', () => {
    const { repo, mover } = shared();
    mover.write('new.js', 'export const fresh = true;\n');
    run(repo, mover, 'cp new.js old.js');
    run(repo, mover, 'rm old.js');
    expect(credited(repo, 'new.js')).toEqual({ mover: ['export const fresh = true;'] });
  });

  it.each([
    ['git mv price.js cost.js', 0],
    ['mv price.js cost.js && sed -i s/a/b/ cost.js', 0],
    ['git checkout v1 -- cost.js', 0],
    ['npx prettier --write cost.js', 0],
    ['cat price.js > cost.js', 0],
    ['sed -i s/a/b/ cost.js && git commit -am x', 6],
    ['git switch main && cat > cost.js <<E\n…\nE', 6],
  ])("is told in release 1's record of %s", (command, lines) => {
    const call = { v: 1, id: '01ARZ3NDEKTSV4RRFFQ69G5FAV', session: 's', callId: 'c', tool: 'Bash' };
    const changes = [{ path: 'cost.js', after: 'a'.repeat(12), ranges: [{ start: 1, end: 6, hash: 'b'.repeat(12) }] }];
    const events = [
      { ...call, type: 'tool.requested', command },
      { ...call, type: 'tool.completed', changes },
    ];
    expect(exported(events, 's')).toBe(lines);
  });
});

describe.each([
  ['Prettier', `${BIN}prettier --write cart.js`],
  ['Biome', `${BIN}biome format --write cart.js`],
])('lines that %s reflows', (_, format) => {
  const messy = (name: string) => `export const ${name}List = [
    '${name}-one',
    '${name}-two'
]
export const ${name}Double = value=>value*2
export function ${name}Total(items) {
        return ${name}Sum(items.map(item => item.price), '${name} has a long label here', {rounding: 'half-even'}, ${name}Limit)
}
export const ${name}Fee = compute('${name} has a long label here too', ${name}FirstArgument, ${name}SecondArgument)
`;

  function mixed() {
    const repo = Repo.create({ 'cart.js': messy('person') });
    const first = working(repo, undefined, 'first');
    first.write('cart.js', messy('person') + messy('agent'));
    return { repo, first };
  }

  function expectAuthorsKept(repo: Repo, path = 'cart.js') {
    const text = repo.read(path);
    expect(text).toContain('agentList = ["agent-one", "agent-two"];');
    expect(text).toMatch(/agentSecondArgument,\n\);/);
    expect(credited(repo, path)).toEqual({
      first: text.slice(text.indexOf('export const agent')).trimEnd().split('\n'),
    });
  }

  it('keep their author when a person or a commit hook runs it, also in a clone and through a move', () => {
    const { repo } = mixed();
    repo.run('sh', ['-c', format]);
    expectAuthorsKept(repo);
    repo.git('mv', 'cart.js', 'basket.js');
    repo.commit();
    expectAuthorsKept(repo.clone(), 'basket.js');
  });

  it.each(['runs it', 'writes its output'])('keep their author when another agent %s', (how) => {
    const { repo } = mixed();
    const second = working(repo, undefined, 'second');
    if (how === 'runs it') run(repo, second, format);
    else {
      repo.write('copy.js', repo.read('cart.js'));
      repo.run('sh', ['-c', format.replace('cart', 'copy')]);
      second.write('cart.js', repo.read('copy.js'));
      rmSync(repo.path('copy.js'));
    }
    expectAuthorsKept(repo);
    expect(exported(repo.events(), 'second')).toBe(0);
  });

  it("are told from an edit on the formatter's line, and from a person's change", () => {
    const { repo } = mixed();
    run(repo, working(repo, undefined, 'second'), `sed -i.bak s/personDouble/twice/ cart.js && ${format}`);
    repo.write(
      'cart.js',
      repo.read('cart.js').replace('agentDouble = (value) => value *', 'agentDouble = (value) => value +'),
    );
    const { first, second } = credited(repo, 'cart.js');
    expect(second).toEqual(['export const twice = (value) => value * 2;']);
    expect(first.join()).toContain('agentTotal');
    expect(first.join()).not.toMatch(/agentDouble|person/);
  });
});
