// `bugctl serve`, with a token, on a state directory that does not exist yet.
import { check, expectLooks, expectText, open, page, region, run } from './browser.js';

const main = page.locator('main');

check('with no database, each page says how to make one', async () => {
  for (const path of ['/bugs', '/bugs/1', '/grid', '/compare', '/']) {
    await open(path);
    await expectText(main, /No database in .* run clbugd --once/);
  }
  await expectLooks('empty');
});

check('the overview notices the database without a reload', async () => {
  run('bugctl', 'add', `${process.env.KERNELS}/vector-add.cl`);
  await expectText(region('The daemon'), /No daemon is running; clbugd starts one/);
});

check('with nothing in it, each page says what to do', async () => {
  const advice = {
    '/': /bugctl doctor/,
    '/bugs': /No bugs so far. bugctl add/,
    '/bugs/7': /There is no bug 7; bugctl list/,
    '/cases/1': /has not run yet/,
    '/compare': /Update a driver/,
    '/grid?q=nothing': /No swept case matches. Show all/,
    '/grid?set=generated': /bugctl fuzz/,
    '/nothing': /No such page Try the list of bugs/,
  };
  for (const [path, text] of Object.entries(advice)) {
    await open(path);
    await expectText(main, text);
  }
});

check('a bug can be read before it is reduced', async () => {
  run('clbugd', '--once', '--kernels', 'k', '--driver', 'faulty', '--reduce-time', '0');
  await open('/bugs/1');
  await expectText(region('Kernel, not reduced'), /out\[0\] = x \* 3;/);
  await expectText(region('Reduction'), /Not reduced yet/);
});

check('the overview says when the server has gone', async () => {
  await open('/');
  process.kill(Number(process.env.SERVER));
  await expectText(page.getByRole('alert'), /The server does not answer/);
});
