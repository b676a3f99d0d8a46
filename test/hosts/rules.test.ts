/** What the conformance suite cannot show of rules: what the person is told, the library, and reads in the shell. */
import { expect, it } from 'vitest';
import { openProject } from '../../src/entry/library/index.js';
import { ruled } from '../rules/support.js';
import { Client as Gemini } from './gemini/client.js';
import { Client as OpenCode } from './opencode/client.js';

const STOP = { id: 'done', stop: true, unless_passed: 'npm test', say: 'Finish with the tests.' };

it('tells the person in OpenCode, which cannot send the agent back', async () => {
  const { repo } = ruled([STOP]);
  const client = new OpenCode(repo);
  const session = client.create();
  await client.prompt(session);
  await client.call(session, 'write', { filePath: repo.path('a.txt'), content: 'b' }, () => {
    repo.write('a.txt', 'b');
    return { output: 'ok' };
  });
  await client.idle(session);
  expect(client.toasts).toEqual([expect.stringMatching(/Finish with the tests\..*cannot send it back/)]);
});

it("objects again in Gemini CLI after the person's next prompt, and not after its own retry", () => {
  const { repo } = ruled([STOP]);
  const client = new Gemini(repo);
  const work = (content: string) => {
    client.call('write_file', { file_path: 'a.txt', content }, () => {
      repo.write('a.txt', content);
      return 'ok';
    });
    return client.send('AfterAgent').reason;
  };
  client.start();
  const reason = work('b');
  client.send('BeforeAgent', { prompt: `Another hook's reason.\n${reason}` });
  expect(work('c')).toBeUndefined();
  client.send('BeforeAgent', { prompt: `Why did it say: ${reason}` });
  expect(work('d')).toContain('Finish with the tests.');
});

it('gives a program each mode, and one objection at the end of a turn', () => {
  const modes = ['deny', 'ask', 'warn'].map((mode) => ({ id: mode, run: `${mode}-me`, mode, say: `Said ${mode}.` }));
  const { repo } = ruled([...modes, STOP]);
  const orch = openProject(repo.root);
  const call = (command: string) => ({
    session: 's',
    id: command,
    tool: 'sh',
    action: { kind: 'shell' as const, command },
  });
  orch.turn('s', 'start');
  expect(orch.pre(call('deny-me')).denied).toContain('Said deny.');
  expect(orch.pre(call('ask-me')).denied).toMatch(/Said ask\..*cannot ask/);
  expect(orch.pre(call('warn-me'))).toEqual({
    context: [expect.stringContaining('Said warn.')],
    notices: expect.anything(),
  });
  orch.pre(call('rm a.txt'));
  repo.run('rm', ['a.txt']);
  orch.post(call('rm a.txt'));
  expect(orch.turn('s', 'end').denied).toContain('Finish with the tests.');
  expect(orch.turn('s', 'end').denied).toBeUndefined();
});

it('holds a read rule against whatever takes the file in', () => {
  const { session } = ruled([{ id: 'secrets', read: '.env' }], { '.env': 'A=1\n', '.env.example': 'A=\n' });
  const denied = [
    ...['source .env', 'set -a; . ./.env', 'node run.js < .env', 'while read l; do echo $l; done < .env'],
    ...['cp .env /tmp/x', 'cp -t out .env', 'dd if=.env', 'base64 -i .env', 'xxd -p .env', 'strings .env'],
    ...['cat .env*', 'grep A .e*', 'head .en?'],
  ];
  const free = ['cp .env.example .env', 'ls .env*', 'cat .env.*', 'cat *', 'echo source .env', 'source run.sh .env'];
  for (const command of denied) expect(session.shell(command).decision, command).toBe('deny');
  for (const command of free) expect(session.shell(command).decision, command).toBeUndefined();
});
