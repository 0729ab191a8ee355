// A daemon that has found and reduced the bugs of Oclgrind and rusticl in three shipped cases.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import {
  bugctl,
  check,
  expectLooks,
  expectText,
  open,
  page,
  region,
  rows,
  run,
  settled,
  sql,
} from './browser.js';

const { bugs } = bugctl('list');
const wrong = bugs
  .map(({ id }) => bugctl('show', String(id)))
  .find((report) => report.case.name === 'oclgrind-mad_sat-long');
const shownIds = async () => (await rows('Bugs')).map(([id]) => Number(id));
const idsOf = (driver) =>
  bugs
    .filter((b) => b.driver === driver)
    .map((b) => b.id)
    .reverse();

check('the overview has each driver, and leads to its open bugs', async () => {
  await open('/');
  await expectText(region('The daemon'), /idle until the next sweep Last sweep: 3 cases/);
  const [oclgrind, rusticl] = await rows('Drivers');
  assert.match(oclgrind.join(' '), /^oclgrind .*21\.10.* 1 open 66\.6%$/);
  assert.match(rusticl.join(' '), /^rusticl .*22\.3.* 1 open 66\.6%$/);
  assert.equal((await rows('Changes')).length, bugs.length);
  await expectLooks('overview');
  await page.getByRole('link', { name: '1 open' }).last().click();
  await settled(/driver=rusticl/);
  assert.deepEqual(await shownIds(), idsOf('rusticl'));
});

check('filters and order are in the URL, and Back undoes them', async () => {
  await open('/bugs');
  assert.equal((await shownIds()).length, 2);
  await expectLooks('bugs');
  await page.getByRole('link', { name: '#', exact: true }).click();
  await settled(/sort=id/);
  await open(page.url());
  assert.deepEqual(
    await shownIds(),
    bugs.map((b) => b.id),
  );
  await page.getByLabel('Driver').selectOption('oclgrind');
  await settled(/driver=oclgrind/);
  assert.deepEqual(await shownIds(), idsOf('oclgrind'));
  await page.getByRole('link', { name: 'fixed 0' }).click();
  await settled(/status=fixed/);
  await expectText(page.locator('main'), /No bug matches/);
  await page.goBack();
  await page.getByRole('table').waitFor();
  assert.equal(await page.getByLabel('Driver').inputValue(), 'oclgrind');
});

check('the keyboard alone finds a bug and opens it', async () => {
  await open('/bugs');
  await page.keyboard.press('/');
  await page.keyboard.type('mad_sat-long');
  await settled(/q=mad_sat-long/);
  assert.deepEqual(await shownIds(), [wrong.id]);
  for (let i = 0; i < 30 && !(await page.locator('tbody a:focus').count()); i++)
    await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await settled(`/bugs/${wrong.id}`);
  assert.equal(await page.locator('h1').textContent(), `#${wrong.id} ${wrong.title}`);
});

check('a bug shows its kernel, its twin and the evidence', async () => {
  await open(`/bugs/${wrong.id}`);
  const source = async (name) => (await region(name).locator('pre').textContent()).trim();
  assert.equal(await source('Reduced kernel'), wrong.case.source.trim());
  assert.equal(await source('Passing twin'), wrong.twin.source.trim());
  await expectText(region('Reduced kernel').locator('.keyword').first(), /kernel$/);
  await expectText(region('Reduced kernel').locator('del').last(), /mad_sat/);
  const { expected, actual, differs } = wrong.mismatch.window;
  assert.deepEqual(
    (await rows('Expected and actual')).map((row) => row.slice(1)),
    differs.map((d, i) => [expected[i], actual[i], d ? '≠ differs' : 'same']),
  );
  assert.deepEqual(
    (await rows('Every driver’s result')).map(([driver, outcome]) => [driver, outcome.slice(2)]),
    [{ ...wrong, version: wrong.builds.tested.version }, ...wrong.others].map((d) => [
      `${d.driver} ${d.version}`,
      d.outcome,
    ]),
  );
  await region('Reduction')
    .getByRole('img', { name: `to ${wrong.reduction.tokens} tokens` })
    .waitFor();
  await expectLooks('bug');
});

check('the downloaded repro.c is the exported one', async () => {
  await open(`/bugs/${wrong.id}`);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Download repro.c' }).click(),
  ]);
  assert.equal(download.suggestedFilename(), 'repro.c');
  run('bugctl', 'export', String(wrong.id), 'exported');
  assert.equal(
    readFileSync(await download.path(), 'utf8'),
    readFileSync('exported/repro.c', 'utf8'),
  );
});

check('the grid names each outcome, and a failure leads to its bug', async () => {
  await open('/grid');
  assert.deepEqual((await rows('Cases by drivers')).at(-1), [
    'the sum of two arrays',
    '✓ pass',
    '✓ pass',
  ]);
  await expectLooks('grid');
  await page.getByLabel('Show').selectOption('failing');
  await settled(/show=failing/);
  assert.equal((await rows('Cases by drivers')).length, 2);
  await page.getByRole('link', { name: `wrong #${wrong.id}` }).click();
  await settled(`/bugs/${wrong.id}`);
});

check('fuzzing shows in the overview, and its cases in the grid', async () => {
  sql(`UPDATE activity SET description =
         json_object('state', 'fuzzing', 'line', 'fuzzing', 'kernels', 1200, 'seconds', 300);
       INSERT INTO yields VALUES ('faulty', 'mutants', 480, 30, 5, 9, 2, 60000, unixepoch() - 90);
       INSERT INTO fuzzing VALUES (1, unixepoch(),
         json_object('kernels', 1200, 'seconds', 300, 'kernels_per_second', 4.0));
       UPDATE cases SET origin = 'generated', seed = 7, text = NULL
       WHERE name = '${wrong.case.name}'`);
  await open('/');
  await expectText(region('The daemon'), /fuzzing 1,200 generated kernels in 5 min 4.0 a second/);
  await expectText(region('Fuzzing'), /1,200 kernels in 5 min, 4.0 a second .* last new cause/);
  await expectText(region('Fuzzing'), /faulty mutants 60 s 480 8.0 9 5 2/);
  await open('/grid?show=failing&driver=oclgrind');
  await expectText(page.locator('main'), /No swept case matches/);
  await page.getByRole('link', { name: 'generated cases' }).click();
  await settled(/set=generated/);
  await page.getByRole('link', { name: wrong.case.name }).click();
  await settled(/cases/);
  await expectText(region('Text'), /bugctl generate --seed 7 --features '' writes/);
});

check('a long list has pages', async () => {
  const columns = 'driver, first_seen, last_seen, first_bad, reproducer_id, outcome, title';
  sql(
    `INSERT INTO bugs (status, ${columns})
     SELECT 'ignored', ${columns} FROM bugs, generate_series(1, 30)`,
  );
  await open('/bugs');
  assert.equal((await shownIds()).length, 50);
  await page.getByRole('link', { name: 'Next' }).click();
  await settled(/page=2/);
  await expectText(page.getByRole('navigation', { name: 'Paging' }), /^51–62 of 62 ← Previous$/);
  assert.equal((await shownIds()).at(-1), bugs[0].id);
});
