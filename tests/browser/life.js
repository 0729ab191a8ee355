// Bug 1, a crash, was filed and then fixed by an update; the tracker refused the news of that.
// Bug 2 is from an added case whose name and comment are $MARKUP, and waits for approval.
import assert from 'node:assert/strict';
import { hostname } from 'node:os';
import {
  bugctl,
  check,
  expectLooks,
  expectText,
  open,
  page,
  region,
  rows,
  settled,
  sql,
} from './browser.js';

const { MARKUP } = process.env;

async function expectMarkupAsText(locator) {
  assert.ok((await locator.textContent()).includes(MARKUP));
  assert.equal(await page.locator('main :is(img, script, b)').count(), 0);
}

check('names, comments, versions and logs that hold markup are shown as text', async () => {
  await open('/bugs/2');
  await expectMarkupAsText(region('Cases that hit it'));
  await expectMarkupAsText(page.locator('details'));
  await expectText(page.locator('.summary'), /faulty <b>2<\/b>/);
  await region('Cases that hit it').getByRole('link', { name: MARKUP }).click();
  await settled(/cases/);
  assert.equal(await page.locator('h1').textContent(), MARKUP);
  await expectMarkupAsText(page.locator('.comment', { hasText: `/* ${MARKUP}` }));
  await expectLooks('case');
  await open(`/grid?${new URLSearchParams({ q: MARKUP })}`);
  await expectMarkupAsText(page.getByRole('table'));
  await open(`/bugs?${new URLSearchParams({ status: MARKUP })}`);
  await expectText(page.getByRole('alert'), /<script>alert\(2\)<\/script>' is no status/);
});

check('a case that needs approval is shown, with what to do', async () => {
  await open('/bugs/2');
  await expectText(page.locator('.notice'), /bugctl approve 2/);
  await expectText(region('Reduced kernel'), /\* 3/);
});

check('the overview has the update, the fix and the stuck deliveries', async () => {
  await open('/');
  await expectText(region('The daemon'), /1 bug from added cases/);
  const [refused, held] = (await rows('Stuck deliveries')).map((row) => row.join(' '));
  assert.match(refused, /^team ✕ refused #1 .*422/);
  assert.match(held, /^team ○ held #2 the case needs approval/);
  await expectText(page.getByRole('table', { name: 'Changes' }), /new build .* fixed faulty #1 /);
  await expectLooks('overview-stuck');
});

check('the overview shows how far a reduction is', async () => {
  const { tokens, tokens_before: before } = bugctl('status').activity;
  await expectText(
    region('The daemon'),
    new RegExp(`reducing Bug 2: ${tokens} of ${before} tokens left`),
  );
  assert.equal(await page.getByRole('progressbar').getAttribute('value'), String(before - tokens));
});

check('a comparison starts with the last update', async () => {
  await open('/compare');
  assert.match(page.url(), /from=\d+&to=\d+$/);
  assert.match((await rows('Bugs'))[0].join(' '), /^✓ fixed #1 /);
  assert.deepEqual((await rows('Cases'))[0].slice(0, 3), ['crash', '✕ crash #1', '✓ pass']);
  assert.deepEqual((await rows('Builds'))[0], ['Version', '<b>1</b>', '<b>2</b>']);
  await expectLooks('compare');
});

check('an outcome that is not filed says why', async () => {
  await open('/grid?show=invalid-kernel');
  await page.getByRole('link', { name: 'invalid-kernel' }).click();
  await settled(/cases/);
  await expectText(page.getByRole('table'), /invalid-kernel .*overflow/);
});

check('a crash has its backtrace, its builds and its issue', async () => {
  await open('/bugs/1');
  await expectText(region('Cases that hit it'), new RegExp(`1 on ${hostname()}`));
  await expectText(region('Backtrace'), /faulty_site_0/);
  assert.deepEqual(
    (await rows('Across driver builds')).map((row) => row[1]),
    ['✓ passes', '✕ fails'],
  );
  const issue = page.getByRole('link', { name: 'Issue in team' });
  assert.match(await issue.getAttribute('href'), /^http.*\/issues\/1$/);
  await expectLooks('crash');

  sql("UPDATE outbox SET url = 'javascript:alert(3)' WHERE url NOT NULL");
  await open('/bugs/1');
  assert.equal(await issue.count(), 0);
});
