// Draws the page that the URL names. Going to another page is an ordinary load.
import { bugPage } from './bug.js';
import { bugsPage } from './bugs.js';
import { casePage } from './case.js';
import { comparePage } from './compare.js';
import { culpritsPage } from './culprits.js';
import { fill, h } from './dom.js';
import { gridPage } from './grid.js';
import { overviewPage } from './overview.js';
import { keepPlace, returnToPlace } from './place.js';
import { empty, failure, title } from './widgets.js';

/** @typedef {import('./dom.js').Child} Child */

/**
 * As in is_page of src/http/pages.c.
 * @type {{path: RegExp, under: string, name: string, draw: (id: string) => Promise<Child>}[]}
 */
const PAGES = [
  { path: /^\/(?:index\.html)?$/, under: '/', name: 'Overview', draw: overviewPage },
  { path: /^\/bugs$/, under: '/bugs', name: 'Bugs', draw: bugsPage },
  { path: /^\/bugs\/(\d+)$/, under: '/bugs', name: 'Bug', draw: bugPage },
  { path: /^\/cases\/(\d+)$/, under: '/grid', name: 'Case', draw: casePage },
  { path: /^\/compare$/, under: '/compare', name: 'Compare builds', draw: comparePage },
  { path: /^\/culprits$/, under: '/culprits', name: 'Culprits', draw: culpritsPage },
  { path: /^\/grid$/, under: '/grid', name: 'Grid', draw: gridPage },
];

/** @returns {Promise<Child>} */
async function drawPage() {
  if (/^\/\w.*\/$/.test(location.pathname))
    history.replaceState(null, '', location.pathname.slice(0, -1) + location.search);
  for (const { path, under, name, draw } of PAGES) {
    const match = path.exec(location.pathname);
    if (!match) continue;
    document.querySelector(`nav a[href="${under}"]`)?.setAttribute('aria-current', 'page');
    return draw(match[1]).catch((error) => [title(name), failure(error)]);
  }
  return [title('No such page'), empty('Try the ', h('a', { href: '/bugs' }, 'list of bugs'), '.')];
}

drawPage().then((content) => {
  const main = document.querySelector('main');
  if (main) fill(main, content).removeAttribute('aria-busy');
  returnToPlace();
  keepPlace();
});
