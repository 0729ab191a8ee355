// Two cases have reduced to one bug, of which the other is now a duplicate. Bug 3 has been retested
// and waits for its reduction. The driver `twin` is Oclgrind once more, and release 2.0 is fixed.
import assert from 'node:assert/strict';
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

const [duplicate] = bugctl('list', '--status', 'duplicate').bugs;
const original = duplicate.duplicate_of;
const main = page.locator('main');
const shownIds = async () => (await rows('Bugs')).map(([id]) => Number(id));

async function search(text) {
  await page.getByRole('searchbox').fill(text);
  await settled((url) => url.searchParams.get('q') === text);
}

check('a duplicate is reached by its tab, by its number and from its original', async () => {
  await open('/bugs');
  assert.deepEqual(await shownIds(), [3, original]);
  await expectText(page.getByRole('navigation', { name: 'Status' }), /^all 2 .* duplicate 1 /);
  await page.getByRole('link', { name: 'duplicate 1' }).click();
  await settled(/status=duplicate/);
  assert.deepEqual(await shownIds(), [duplicate.id]);
  await open('/bugs');
  await search(`#${duplicate.id}`);
  assert.deepEqual(await shownIds(), [duplicate.id]);
  await open(`/bugs/${original}`);
  await page.getByRole('link', { name: `#${duplicate.id} ` }).click();
  await settled(`/bugs/${duplicate.id}`);
  await expectText(region('Trackers'), new RegExp(`not filed: #${original} stands for it`));
});

check('a bug has its culprit and its versions, and is listed under that culprit', async () => {
  await open(`/bugs/${original}`);
  await expectText(region('Culprit'), /Stage optimiser Pass unknown .* switch -cl-opt-disable/);
  await expectText(region('Versions'), /First bad 1\.0 or earlier Last bad 1\.0 First fixed 2\.0/);
  assert.deepEqual(await rows('Releases'), [
    ['1.0', '✕ fails', 'this report’s build'],
    ['2.0', '✓ passes', ''],
  ]);
  await page.getByRole('link', { name: 'Culprits' }).click();
  await settled(/culprits/);
  const [known, unknown] = (await rows('Culprits')).map((row) => row.join(' '));
  assert.match(known, new RegExp(`^faulty optimiser ● open #${original} [^#]* 2$`));
  assert.match(unknown, /^faulty unknown ○ new #3 /);
  await expectLooks('culprits');
  await page.getByRole('link', { name: 'optimiser', exact: true }).click();
  await settled(/stage=optimiser/);
  assert.deepEqual(await shownIds(), [original]);
});

check('a kernel is whole, although the diff to its twin is not', async () => {
  const { source } = bugctl('show', String(original)).case;
  const last = source.trimEnd().split('\n').length;
  sql(`UPDATE reproducers SET summary = json_set(summary, '$.twin', json_object(
         'source', '${source}// more', 'diff', '@@ -${last},1 +${last},2 @@\n }\n+// more\n'))`);
  await open(`/bugs/${original}`);
  assert.equal(await region('Reduced kernel').locator('pre').textContent(), source);
  assert.deepEqual(await region('Passing twin').locator('ins').allTextContents(), ['// more\n']);
});

check('the IR is a diff, and stays text', async () => {
  // The test driver has no IR.
  sql(`UPDATE reproducers SET culprit = json_set(culprit, '$.pass', '<b>fold</b>', '$.ir_diff',
       replace('--- before|+++ after|@@ -1,2 +1,2 @@| entry:|-  mul <b>|+  shl <b>|', '|', char(10)))`);
  await open(`/bugs/${original}`);
  const ir = region('IR on both sides of the culprit');
  assert.deepEqual(await ir.locator('del').allTextContents(), ['  mul <b>\n']);
  assert.deepEqual(await ir.locator('ins').allTextContents(), ['  shl <b>\n']);
  await expectText(region('Culprit'), /Pass <b>fold<\/b>/);
  await expectLooks('culprit');
});

check('a search finds a bug by each of its cases and their files', async () => {
  await open('/bugs?status=open');
  for (const text of ['triple', 'another', 'first-file.cl', 'second-file.cl']) {
    await search(text);
    assert.deepEqual(await shownIds(), [original], text);
  }
  for (const show of ['', 'failing']) {
    await open(`/grid?q=second-file&show=${show}`);
    assert.deepEqual(
      (await rows('Cases by drivers')).map(([name]) => name),
      ['another'],
    );
  }
});

check('Back skips no list after a second search', async () => {
  await open('/grid');
  await open('/bugs');
  for (const text of ['shift', 'triple']) {
    await search(text);
    await page.goBack();
    await settled((url) => !url.search);
    assert.equal(new URL(page.url()).pathname, '/bugs');
  }
});

check('a retested bug still waits, and has its inputs and one number base', async () => {
  assert.ok(bugctl('show', '3').note);
  await open('/bugs/3/');
  await expectText(region('Reduction'), /Not reduced yet/);
  assert.deepEqual(
    (await rows('Expected and actual')).map((row) => row.slice(1, 3)),
    [
      ['0x700000', '0x710000'],
      ['0x3c1', '0x3c1'],
    ],
  );
  await expectText(region('Kernel, not reduced'), /Argument 0 uint\[2\] = 0, 961 Argument 1 int = 7/);
  const drivers = page.getByRole('table', { name: 'Every driver’s result' });
  await expectText(drivers, /no vote of its own: it shares its compiler with (twin|oclgrind)/);
});

check('a reduced case has the result of each driver, and its bug', async () => {
  // As before the first sweep after the reduction.
  sql(`PRAGMA foreign_keys = ON;
       DELETE FROM outcomes WHERE case_id IN (SELECT id FROM cases WHERE origin = 'reduced')`);
  for (const show of ['', 'failing']) {
    await open(`/grid?set=reduced&show=${show}`);
    const [[, ...cells]] = await rows('Cases by drivers');
    assert.deepEqual(cells, [`≠ wrong #${original}`, '✓ pass', '✓ pass']);
  }
  await page.locator('td.wide a').first().click();
  await settled(/cases/);
  await expectText(page.getByRole('table'), /faulty .* wrong bug #\d.* oclgrind .* pass/);
});

check('an invalid case has its line marked', async () => {
  await open('/grid');
  await page.getByRole('link', { name: 'invalid', exact: true }).click();
  await settled(/cases/);
  await expectText(page.locator('mark'), /^ ?out\[0\] = x \+ LARGEST; ?$/);
  await expectLooks('invalid');
});

check('two drivers differ, and a phone has the links to their bugs', async () => {
  const build = (driver) => sql(`SELECT id FROM builds WHERE driver = '${driver}'`).trim();
  await page.setViewportSize({ width: 360, height: 740 });
  await open(`/compare?from=${build('oclgrind')}&to=${build('faulty')}`);
  await expectText(region('Cases').locator('.summary'), /^△ \d differ$/);
  assert.ok(await page.getByRole('link', { name: 'wrong #3' }).isVisible());
  await expectLooks('two-drivers');
});

check('the grid says that it does not know a driver', async () => {
  await open('/grid?driver=nope');
  await expectText(main, /No driver named nope has been tested here/);
});

check('the grid keeps its heads in view, and Back returns to the same place', async () => {
  sql(`INSERT INTO cases (digest, name, origin, private, size)
       SELECT value, 'more-' || value, 'given', false, 1 FROM generate_series(10, 55)`);
  await open('/grid');
  const link = page.getByRole('link', { name: 'more-50' });
  await link.scrollIntoViewIfNeeded();
  const place = await page.evaluate(() => scrollY);
  assert.ok(place > 500);
  assert.equal(Math.round((await page.locator('thead').boundingBox()).y), 0);
  await link.click();
  await settled(/cases/);
  await page.goBack();
  await settled(/grid/);
  assert.equal(await page.evaluate(() => scrollY), place);
});
