import { Repo } from '../support/repo.js';

export const MARKUP = {
  name: '</title><script>document.title="ran"</script> **bold** [link](x) @someone',
  path: 'src/<img src=x onerror=alert(1)>"\'&amp;`|.ts',
  command: 'npm test -- "<style>*{display:none}</style><iframe src=./y >"',
  lesson: 'Mind <b>tags</b> & *stars* in `<i>code</i>`',
};

/** A branch whose ledger has markup in an intent's name, a path, a command and a lesson. */
export function markupRepo() {
  const repo = Repo.create({ 'README.md': 'one\n' });
  repo.git('checkout', '-qb', 'work');
  repo.orch('intent', 'add', 'INT-1', '--name', MARKUP.name, '--scope', 'src/**');
  repo.orch('lessons', 'add', MARKUP.lesson);
  const session = repo.quickSession('marked');
  session.start();
  session.select('INT-1');
  session.write(MARKUP.path, 'export {};\n');
  session.shell(MARKUP.command, () => ({ status: 1, output: ' Tests  1 failed (1)\n' }));
  session.stop();
  repo.commit();
  return repo;
}
