import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { Repo, scratch } from '../support/repo.js';
import { FILES, governed, sh, working } from './support.js';

const FILE = 'shared.txt';
const hash = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 12);
const lastCall = (repo: Repo) => repo.events('tool.completed').at(-1);

function reader(repo = Repo.create(FILES), intent?: string, id = 'mine') {
  const session = working(repo, intent, id);
  session.read(FILE);
  return { repo, session };
}

describe('stale writes', () => {
  it('are denied until the file is read again, naming the other agent and its intent', () => {
    const { repo, session } = reader(governed(), 'AUTH');
    reader(repo, 'BILL', 'theirs').session.edit(FILE, 'one', '1');
    expect(session.edit(FILE, 'two', '2').reason).toMatch(
      /session theirs, under intent BILL, changed shared.txt.*Read it/,
    );
    expect(sh(repo, session, `sed -i s/two/2/ ${FILE}`).decision).toBe('deny');
    sh(repo, session, `cat ${FILE}`);
    session.edit(FILE, 'two', '2');
    expect(repo.read(FILE)).toBe('1\n2\nthree\n');
    expect(repo.events('tool.refused')[0]).toMatchObject({
      reason: 'stale',
      otherSession: 'theirs',
      otherIntent: 'BILL',
    });
  });

  it('are caught with no intents, between a subagent and its parent, however many others have read', () => {
    const { session } = reader();
    for (let n = 0; n < 20; n++) session.subagent(`a${n}`).read(FILE);
    session.subagent('a1').edit(FILE, 'one', '1');
    expect(session.edit(FILE, 'two', '2').reason).toContain('subagent a1 of this session changed');
  });

  it("let a targeted edit follow a formatter, but no whole-file write discard the formatter's work", () => {
    const { repo, session } = reader();
    repo.write(FILE, 'one;\ntwo;\n');
    expect(session.edit(FILE, 'two', '2').decision).toBeUndefined();
    expect(session.write(FILE, 'mine').reason).toContain('someone else');
    expect(sh(repo, session, `echo mine > ${FILE}`).decision).toBe('deny');
    session.read(FILE);
    expect(session.write(FILE, 'mine').decision).toBeUndefined();
  });

  it("never follow from the agent's own edits and commands", () => {
    const { repo, session } = reader();
    const replies = [
      sh(repo, session, `sed -i s/one/1/ ${FILE}`),
      session.write(FILE, 'a\nb\n'),
      sh(repo, session, `node -e "fs.appendFileSync('${FILE}', 'c')"`),
      session.edit(FILE, 'a', 'A'),
    ];
    expect(replies.filter(({ decision }) => decision)).toEqual([]);
    expect(repo.read(FILE)).toBe('A\nb\nc');
  });

  it('include overwriting a file that another agent has just created', () => {
    const { repo, session } = reader();
    working(repo, undefined, 'theirs').write('new.txt', 'theirs');
    expect(session.write('new.txt', 'mine').reason).toContain('you have not read it');
  });

  it("do not follow from another agent's failed edit, or from one in another work tree", () => {
    const { repo, session } = reader();
    working(repo, undefined, 'theirs').call('Edit', { file_path: repo.path(FILE) }, () => new Error('No match'));
    const tree = `${scratch()}/tree`;
    repo.git('worktree', 'add', '-q', tree);
    working(new Repo(tree), undefined, 'elsewhere').edit(FILE, 'one', '1');
    expect(session.write(FILE, 'mine').decision).toBeUndefined();
  });
});

describe("a write's event", () => {
  it('has its intent, the hashes before and after, and each written range with its hash', () => {
    const { repo, session } = reader(governed(), 'AUTH');
    const text = 'first\none\ntwo\nthird\nfourth\n';
    session.write(FILE, text);
    const ranges = [
      { start: 1, end: 1, hash: hash('first') },
      { start: 4, end: 5, hash: hash('third\nfourth') },
    ];
    const changes = [{ path: FILE, before: hash(FILES[FILE]), after: hash(text), ranges }];
    expect(lastCall(repo)).toMatchObject({ intent: 'AUTH', changes });
  });

  it('covers shell writes: a new file, a move, and one whose targets are gone or unseen', () => {
    const { repo, session } = reader(governed(), 'AUTH');
    sh(repo, session, "printf 'a\\r\\nb\\r\\n' > auth/new");
    const written = {
      after: hash('a\r\nb\r\n'),
      ranges: [{ start: 1, end: 2, hash: hash('a\nb'), marks: expect.stringMatching(/^.{8}$/) }],
    };
    expect(lastCall(repo).changes).toEqual([{ path: 'auth/new', ...written }]);
    sh(repo, session, 'mv auth/new auth/moved');
    expect(lastCall(repo).changes).toEqual([
      { path: 'auth/new', before: written.after },
      { path: 'auth/moved', after: written.after },
    ]);
    for (const command of ['rm auth/*.txt', `node -e "fs.writeFileSync('auth/x', '')"`]) {
      sh(repo, session, command);
      expect(lastCall(repo).intent, command).toBe('AUTH');
    }
  });

  it('has no hash of an ignored file, a .env file or a file outside the repository', () => {
    const { repo, session } = reader();
    const inside = ['build/secret', '.env', 'prod.env', '.envrc', '.npmrc'];
    for (const file of [...inside, '../outside']) session.write(file, 'hunter2');
    expect(repo.events().flatMap((event) => event.changes ?? [])).toEqual(inside.map((path) => ({ path })));
    expect(JSON.stringify(repo.events())).not.toContain(hash('hunter2'));
  });
});

describe('the registry', () => {
  const ACTS = {
    'intent-prompt': (_, session) => session.start('compact').context.includes('Open intents'),
    handshake: (repo) => repo.events('intent.selected').length > 0,
    guard: (_, session) => session.shell('orch disable').decision === 'ask',
    'intent-gate': (_, session) => session.write('docs/new', '').decision === 'deny',
    'scope-watch': (repo, session) => {
      repo.write('docs/d.txt', 'x');
      return session.stop().notice !== '';
    },
    'stale-write': (repo, session) => {
      repo.write(FILE, 'x');
      return session.write(FILE, 'y').decision === 'deny';
    },
    provenance: (repo, session) => session.write('auth/new', 'x') && 'changes' in lastCall(repo),
  };

  it.each(Object.keys(ACTS))('switches %s', (name) => {
    const acted = [true, false].map((enabled) => {
      const repo = governed({
        '.orchestration/hook_registry.json': JSON.stringify({ middleware: { [name]: { enabled } } }),
      });
      return ACTS[name](repo, reader(repo, 'AUTH').session);
    });
    expect(acted).toEqual([true, false]);
  });
});
