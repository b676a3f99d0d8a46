import { expect, it } from 'vitest';
import { DRIVERS } from './drivers/index.js';
import { act, edit, play, read, repoFor, write } from './play.js';

const FILE = 'auth/tokens.py';

// In a ring, so that each host is once the editor and once the writer.
const pairs = DRIVERS.map((editor, index) => ({ editor, writer: DRIVERS[(index + 1) % DRIVERS.length] }));

it.each(pairs)('an edit by $editor.host makes a write by $writer.host stale', async ({ editor, writer }) => {
  const repo = repoFor(editor, writer);
  const overwrite = write(FILE, 'LIFETIME = 1\n');
  const { told } = await play(writer, repo, [
    read(FILE),
    act(() => play(editor, repo, [read(FILE), edit(FILE, 'LIFETIME = 60', 'LIFETIME = 3600')])),
    overwrite,
  ]);
  const [mine, theirs] = repo.events('session.started');
  expect([mine.host, theirs.host]).toEqual([writer.host, editor.host]);
  expect(repo.read(FILE)).toContain('LIFETIME = 3600');
  expect(told.get(overwrite)).toContain(`${editor.host} session ${theirs.session} changed ${FILE}`);
  expect(repo.events('tool.refused')).toMatchObject([
    { reason: 'stale', session: mine.session, otherSession: theirs.session },
  ]);
});
