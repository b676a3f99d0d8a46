import { expect, it } from 'vitest';
import { exampleRepo, fakeClock, started, untilTold } from '../support/examples.js';
import { Repo } from '../support/repo.js';
import { listed, open } from './browser.js';
import { MARKUP, markupRepo } from './markup-repo.js';

/** Twelve sessions, a minute apart. The earliest, `s0`, makes the most calls. */
function busyRepo() {
  const repo = exampleRepo();
  const wait = fakeClock();
  for (let at = 0; at < 12; at++) {
    const session = started(repo, `s${at}`);
    for (let calls = at === 0 ? 3 : 1; calls > 0; calls--) session.search(`needle${at}x`);
    wait(1);
  }
  return repo;
}

it('shows markup in commands, paths, intent names and lessons as text, and fetches nothing', async () => {
  const { page, url, requests, complaints } = await open(markupRepo());
  await page.click('.steps');
  expect(await page.innerText('#sessions')).toContain(MARKUP.command);
  expect(await page.innerText('#sessions')).toContain(MARKUP.path);
  expect(await page.innerText('#intents')).toContain(MARKUP.name);
  expect(await page.innerText('#intents')).toContain(MARKUP.path);
  expect(await page.innerText('#lessons')).toContain(MARKUP.lesson.replaceAll('`', ''));
  await page.fill('#find', '<img <STYLE> </title>');
  expect(await page.locator('mark').allTextContents()).toEqual(expect.arrayContaining(['<img', '<style>']));
  expect(await page.innerText('.matches')).toContain(MARKUP.path);
  expect(await page.locator('main').locator('img, script, style, iframe, i, a, [onerror]').count()).toBe(0);
  expect(await page.title()).toBe('project · orch report');
  expect([requests, complaints]).toEqual([[url], []]);
});

it('has a policy that stops an added script, and an image beside the file', async () => {
  const repo = Repo.create({ 'dot.svg': '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>' });
  const { page } = await open(repo);
  const outcome = await page.evaluate(async () => {
    document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
    const loaded = await new Promise((resolve) =>
      Object.assign(new Image(), { onload: () => resolve(true), onerror: () => resolve(false), src: 'dot.svg' }),
    );
    return { ran: window.ran === true, loaded };
  });
  expect(outcome).toEqual({ ran: false, loaded: false });
});

it('finds, orders, expands and pages through sessions by keyboard alone', async () => {
  const { page, complaints } = await open(busyRepo());
  const tabTo = async (selector) => {
    for (let presses = 0; presses < 60; presses++) {
      await page.keyboard.press('Tab');
      if (await page.evaluate((wanted) => document.activeElement.matches(wanted), selector)) return;
    }
    throw new Error(`Tab never reaches ${selector}`);
  };
  const opened = () => page.locator('.session[open]:visible').count();
  expect(await listed(page)).toEqual([11, 10, 9, 8, 7, 6, 5, 4, 3, 2].map((at) => `s${at}`));

  await tabTo('#find');
  await page.keyboard.type('NEEDLE1x');
  expect(await listed(page)).toEqual(['s1']);
  await page.keyboard.type('y');
  expect(await page.innerText('#shown')).toBe('No session matches');
  await page.keyboard.press('Escape');

  await tabTo('#order');
  await page.keyboard.press('ArrowDown');
  expect((await listed(page)).slice(0, 2)).toEqual(['s0', 's11']);

  await tabTo('#expand');
  await page.keyboard.press('Enter');
  expect(await opened()).toBe(10);
  await page.keyboard.press('Space');
  expect(await opened()).toBe(0);

  await tabTo('#more');
  await page.keyboard.press('Enter');
  expect(await page.innerText('#shown')).toBe('Showing 12 of 12');
  expect(await page.isVisible('#more')).toBe(false);
  await page.keyboard.press('Enter');
  expect(await page.locator('.session[open] .who b').allTextContents()).toEqual(['s2']);
  expect(complaints).toEqual([]);
});

it("follows the system's theme until one is chosen", async () => {
  const { page } = await open(Repo.create(), { colorScheme: 'dark' });
  const isDark = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 128);
  expect(await isDark()).toBe(true);
  await page.selectOption('#theme', 'light');
  expect(await isDark()).toBe(false);
  await page.emulateMedia({ colorScheme: 'light' });
  await page.selectOption('#theme', 'dark');
  expect(await isDark()).toBe(true);
  await page.selectOption('#theme', '');
  expect(await isDark()).toBe(false);
});

it('draws a delegation, and marks the estimate as one', async () => {
  const repo = exampleRepo();
  const session = started(repo);
  untilTold(session);
  session.delegate(session.ask('yes').context, (subagent) => subagent.read('auth/tokens.py'));
  const { page } = await open(repo);
  await page.click('nav >> text=Delegation');
  expect(page.url()).toMatch(/#delegation$/);
  expect(await page.locator('.lanes span').allTextContents()).toEqual(
    expect.arrayContaining(['Lookups', 'Subagent calls', 'Suggestions']),
  );
  expect(await page.locator('#delegation .bars').first().textContent()).toBe('Suggested1Agreed1Delegated1Finished1');
  expect(await page.innerText('.estimate')).toMatch(/^Estimate .+ tokens/);
});

it('needs no sideways scrolling at any width', async () => {
  const { page } = await open(markupRepo());
  await page.click('.steps');
  for (const width of [320, 760, 1400]) {
    await page.setViewportSize({ width, height: 800 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  }
});

it('shows every session, and no dead control, without scripts', async () => {
  const { page } = await open(busyRepo(), { javaScriptEnabled: false });
  expect(await listed(page)).toHaveLength(12);
  expect(await page.locator(':is(input, select, button):visible').count()).toBe(0);
});

it('keeps the controls and the page in step through Back, Forward and reload', async () => {
  const { page, complaints } = await open(busyRepo());
  const state = async () => ({
    controls: await Promise.all(['#find', '#order', '#theme'].map((control) => page.inputValue(control))),
    theme: await page.getAttribute('html', 'data-theme'),
    listed: await listed(page),
    open: await page.locator('.session[open]:visible').count(),
  });
  await page.click('nav >> text=Checks');
  await page.fill('#find', 'needle1');
  await page.selectOption('#order', 'calls');
  await page.selectOption('#theme', 'dark');
  await page.click('#expand');
  const chosen = { controls: ['needle1', 'calls', 'dark'], theme: 'dark', listed: ['s11', 's10', 's1'], open: 3 };
  const away = async () => {
    await page.goto('about:blank');
    await page.goBack();
  };
  for (const move of [() => page.goBack(), () => page.goForward(), () => page.reload(), away]) {
    await move();
    await expect.poll(state).toEqual(chosen);
  }
  expect(complaints).toEqual([]);
});
