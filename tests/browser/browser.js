// Headless Chromium on the dashboard at $URL, for the tests that tests/e2e/dashboard.sh runs.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { after, test } from 'node:test';
import { chromium } from 'playwright-core';

const DESKTOP = { width: 1200, height: 800 };
const PHONE = { width: 360, height: 740 };

export const run = (program, ...args) => execFileSync(program, args, { encoding: 'utf8' });
export const bugctl = (...args) => JSON.parse(run('bugctl', ...args, '--json'));
export const sql = (statement) =>
  run('sqlite3', '-cmd', '.timeout 20000', `${process.env.STATE_DIRECTORY}/clbugd.db`, statement);

const browser = await chromium.launch({
  executablePath: run('sh', '-c', 'command -v chromium').trim(),
  // Chromium's sandbox does not start as root.
  chromiumSandbox: process.getuid() !== 0,
  args: ['--disable-gpu', '--disable-quic', '--no-proxy-server'],
});
after(() => browser.close());

export const page = await browser.newPage({
  baseURL: process.env.URL,
  viewport: DESKTOP,
  httpCredentials: process.env.TOKEN && { username: 'reader', password: process.env.TOKEN },
});
page.setDefaultTimeout(120000);

const mishaps = [];
page.on('pageerror', (error) => mishaps.push(error.message));
page.on('dialog', (dialog) => mishaps.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
page.on('console', (message) => {
  if (!message.text().startsWith('Failed to load resource')) mishaps.push(message.text());
});
page.on('request', (request) => {
  if (!request.url().startsWith(`${process.env.URL}/`)) mishaps.push(`fetched ${request.url()}`);
});

/** A test that also fails on a script's error, a breach of the policy, or a request to elsewhere. */
export function check(name, body) {
  test(name, async () => {
    await body();
    assert.deepEqual(mishaps.splice(0), []);
  });
}

/** Until the URL matches and the page has been drawn for it. */
export async function settled(url = /./) {
  await page.waitForURL(url);
  await page.locator('main:not([aria-busy]):not(:has([aria-busy]))').waitFor();
}

export async function open(path) {
  await page.goto(path);
  await settled();
}

export const region = (name) => page.getByRole('region', { name, exact: true });

/** The text of each cell of each row. */
export function rows(name) {
  return page
    .getByRole('table', { name, exact: true })
    .locator('tbody tr')
    .evaluateAll((all) =>
      all.map((row) => [...row.cells].map((cell) => cell.innerText.replace(/\s+/g, ' '))),
    );
}

export async function expectText(locator, pattern) {
  assert.match((await locator.innerText()).replace(/\s+/g, ' '), pattern);
}

async function look(name, viewport, colorScheme) {
  await page.setViewportSize(viewport);
  await page.emulateMedia({ colorScheme });
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, fullPage: true });
  return page.evaluate(() => ({
    width: document.documentElement.scrollWidth,
    background: getComputedStyle(document.body).backgroundColor,
  }));
}

/** The open page must fit a phone, and have a dark form. */
export async function expectLooks(name) {
  const phone = await look(`${name}-phone`, PHONE, 'light');
  const dark = await look(`${name}-dark`, DESKTOP, 'dark');
  const light = await look(`${name}-light`, DESKTOP, 'light');
  assert.equal(phone.width, PHONE.width, `${name} is wider than a phone`);
  assert.notEqual(dark.background, light.background);
}
