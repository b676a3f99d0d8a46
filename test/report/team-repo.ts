import { FAIL, PASS, quietRepo, run } from '../lessons/support.js';
import { fakeClock } from '../support/examples.js';

export const EDITED = 'packages/check-out/src/payment-methods/card_form.ts';
export const SUBJECT = 'Keep the card number when the form is sent back with a validation error';

/** `long` edits a file and then makes 50 more calls; `short` comes later. `npm test` is left failing. */
export function teamRepo() {
  const pages = Array.from({ length: 25 }, (_, at) => [`docs/${at}.md`, 'x'.repeat(100 * (at + 1))]);
  const repo = quietRepo({ [EDITED]: 'old\n'.repeat(2000), ...Object.fromEntries(pages) });
  const wait = fakeClock();
  repo.git('checkout', '-qb', 'fix/card');
  repo.orch('intent', 'add', 'PAY-1', '--name', 'Take payments', '--scope', 'packages/**');
  const long = repo.quickSession('long');
  long.start();
  long.select('PAY-1');
  long.read(EDITED);
  long.write(EDITED, 'new\n');
  for (const [page] of [...pages, ...pages]) long.read(page);
  run(long, `git commit -qam "${SUBJECT}"`);
  run(long, 'npm run lint', PASS);
  run(long, 'npm test -- one-off.test.ts -t spot', PASS);
  long.subagent('unseen').send('SubagentStart', { agent_type: 'Explore' });
  long.subagent('unseen').send('SubagentStop', { agent_type: 'Explore', last_assistant_message: 'x'.repeat(1234) });
  wait(1);
  const short = repo.quickSession('short');
  short.start();
  short.read('docs/0.md');
  run(short, 'npm test', FAIL);
  return repo;
}
