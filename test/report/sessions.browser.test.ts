import { expect, it } from 'vitest';
import { short } from '../../src/history/report/html/parts.js';
import { listed, open } from './browser.js';
import { EDITED, SUBJECT, teamRepo } from './team-repo.js';

const grouped = (count) => count.toLocaleString('en');
const cells = (rows) => rows.evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent)));

it('finds a session of over 40 steps by a file that it edited, and has the figures of stats', async () => {
  const repo = teamRepo();
  const [all, own] = [repo.json('stats'), repo.json('stats', '--session', 'long')];
  const contextOf = ({ context }) => context.reduce((sum, row) => sum + row.inputChars + row.resultChars, 0);
  const { page, complaints } = await open(repo);
  expect(own.calls).toBeGreaterThan(40);

  await page.fill('#find', EDITED);
  expect(await listed(page)).toEqual(['long']);
  const session = page.locator('.session:visible');
  expect(await session.locator('.matches > span').first().textContent()).toBe(`changed ${EDITED}`);
  const summary = await session.locator('> summary').innerText();
  for (const part of ['fix/card · PAY-1 Take payments', SUBJECT, `${own.calls} calls`, `${short(contextOf(own))} peak`])
    expect(summary).toContain(part);

  if ((await session.getAttribute('open')) === null) await session.locator('> summary').click();
  expect(await session.locator('.fills').isVisible()).toBe(true);
  const fills = await cells(session.locator('.fills tbody tr'));
  expect(fills.map(([file, read]) => [file, read])).toEqual(
    own.files.slice(0, 10).map(({ file, resultChars }) => [file, grouped(resultChars)]),
  );
  const shares = [
    fills.map((row) => row.slice(1)),
    (await session.locator('.fills .note').innerText()).match(/took \S+/g),
  ];
  expect(shares.flat(2).reduce((sum, text) => sum + Number(text.replace(/\D/g, '')), 0)).toBe(contextOf(own));

  expect((await page.locator('.tiles dd').allInnerTexts()).map((tile) => tile.split('\n')[0])).toEqual([
    grouped(all.sessions),
    grouped(all.calls),
    short(contextOf(all)),
    '0',
    '0',
    '67%',
  ]);
  expect(all.subagents.returnedChars).toBe(1234);
  expect(await page.textContent('#delegation .bars')).toBe('Characters returned1,234');
  const counted = (command) => all.checks.find((row) => row.command === command);
  expect((await cells(page.locator('#checks tbody tr'))).map((row) => row.slice(1).map(Number))).toEqual(
    ['npm test', 'npm run lint'].map(counted).map(({ passed, failed, unknown }) => [passed, failed, unknown]),
  );
  expect(complaints).toEqual([]);
});

it("searches the data, not the page's own words, and says what matched", async () => {
  const { page } = await open(teamRepo());
  for (const [query, sessions, first] of [
    ['take PAYMENTS', ['long'], 'intent PAY-1 Take payments'],
    ['pay-1', ['long'], 'intent PAY-1 Take payments'],
    ['validation error', ['long'], `commit ${SUBJECT}`],
    ['fix/card', ['short', 'long'], 'branch fix/card'],
    ['./docs/3.md', ['long'], 'read docs/3.md'],
    ['run lint', ['long'], 'command npm run lint'],
    ['adds', ['short'], 'failing test a.test.ts > adds'],
    ['short', ['short'], 'session short'],
    ...['edit', 'lookups', 'context', 'committed', '.*', 'adds pay-1'].map((word) => [word, [], undefined]),
  ]) {
    await page.fill('#find', query);
    const [matched] = await page.locator('.session:visible .matches > span').allTextContents();
    expect([query, await listed(page), matched]).toEqual([query, sessions, first]);
  }
});

it('breaks paths only at slashes on a phone', async () => {
  const { page } = await open(teamRepo(), { viewport: { width: 360, height: 800 } });
  await page.fill('#find', 'payment-m');
  await page.evaluate(() => document.querySelector('.session:not([hidden])').setAttribute('open', ''));
  const ends = await page.evaluate((path) => {
    const codes = [...document.querySelectorAll('code')].filter((code) => code.textContent === path);
    return codes.flatMap((code) => {
      const letters = [];
      const walker = document.createTreeWalker(code, NodeFilter.SHOW_TEXT);
      while (walker.nextNode()) {
        for (const [at, letter] of [...walker.currentNode.data].entries()) {
          const range = new Range();
          range.setStart(walker.currentNode, at);
          range.setEnd(walker.currentNode, at + 1);
          letters.push({ letter, top: range.getBoundingClientRect().top });
        }
      }
      return letters.filter(({ top }, at) => letters[at + 1]?.top > top + 4).map(({ letter }) => letter);
    });
  }, EDITED);
  expect(ends.length).toBeGreaterThan(3);
  expect(new Set(ends)).toEqual(new Set(['/']));
});
