import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';

const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

let browser: Browser;

beforeAll(async () => {
  const onPath = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((dir) => ['chromium', 'chromium-browser'].map((name) => join(dir, name)));
  const executablePath = process.env.ORCH_CHROMIUM || onPath.find(existsSync);
  if (!executablePath) throw new Error('no chromium on PATH: install it, or set ORCH_CHROMIUM to its path');
  browser = await chromium.launch({ executablePath, args: FLAGS });
});

afterAll(() => browser?.close());

/** Opens the repository's report as a file, and notes every request and complaint. */
export async function open(repo, options = {}) {
  expect(repo.orch('report').status).toBe(0);
  const page = await browser.newPage(options);
  onTestFinished(() => page.close());
  const url = pathToFileURL(repo.path('orch-report.html')).href;
  const [requests, complaints] = [[], []];
  page.on('request', (request) => requests.push(request.url()));
  page.on('console', (message) => complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  await page.goto(url);
  return { page, url, requests, complaints };
}

/** The ids of the sessions that are shown. */
export const listed = (page) => page.locator('.session:visible .who b').allTextContents();
