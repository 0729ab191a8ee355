// The bugs, by the stage and pass that cause them.
import { get } from './api.js';
import { h } from './dom.js';
import { badge, bugLink, count, culpritUrl, number, quiet } from './format.js';
import { choice, forwarded, listing, pager, parameter } from './listing.js';
import { empty, table, title } from './widgets.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./types.js').Culprits} Culprits */
/** @typedef {Culprits['culprits'][number]} Group */

const FILTERS = ['driver', 'status'];

/**
 * @param {Group} group
 * @returns {string} of the list of all its bugs
 */
function listUrl(group) {
  const status = parameter('status');
  const url = culpritUrl(group.driver, group);
  return status ? `${url}&${new URLSearchParams({ status })}` : url;
}

/**
 * @param {Group} group
 * @returns {Child}
 */
function culpritCell(group) {
  return [
    h('a', { href: listUrl(group) }, h('strong', {}, group.stage ?? 'unknown')),
    group.pass && h('div', {}, h('code', {}, group.pass)),
    h('div', { class: 'quiet narrow' }, group.driver),
  ];
}

/**
 * @param {Group} group
 * @returns {Child}
 */
function bugsCell(group) {
  const more = group.count - group.bugs.length;
  return [
    group.bugs
      .sort((a, b) => b.id - a.id)
      .map((bug) =>
        h('div', {}, badge(bug.status), ' ', bugLink(bug.id, `#${bug.id} ${bug.title}`)),
      ),
    more > 0 && h('a', { href: listUrl(group) }, quiet(`and ${count(more, 'more bug')}`)),
  ];
}

/** @returns {Promise<Child>} */
async function drawResults() {
  const query = forwarded(FILTERS);
  const { culprits, total } = /** @type {Culprits} */ (await get('culprits', query));
  if (!culprits.length) {
    return total || FILTERS.some(parameter)
      ? empty('No bug matches. ', h('a', { href: '/culprits' }, 'Show all culprits'), '.')
      : empty('No bugs so far. `clbugd` looks for the culprit of each one that it has reduced.');
  }
  const groups = table(
    'Culprits',
    [
      { head: 'Driver', class: 'extra', cell: (g) => g.driver },
      { head: 'Culprit', class: 'culprit', cell: culpritCell },
      { head: 'Bugs', class: 'wide', cell: bugsCell },
      { head: 'Hits', class: 'number extra', cell: (g) => number(g.hits) },
    ],
    culprits,
  );
  return [
    h('div', { class: 'groups' }, groups),
    pager(culprits.length, Number(query.get('offset')) + culprits.length < total, total),
  ];
}

/** @returns {Promise<Child>} */
export async function culpritsPage() {
  const { drivers } = /** @type {import('./types.js').Search} */ (
    await get('search', new URLSearchParams({ limit: '1' }))
  );
  return [
    title('Culprits'),
    h('p', { class: 'quiet' }, 'Bugs that share a stage or a pass may still be different faults.'),
    await listing(
      [
        choice('Driver', 'driver', [['', 'any'], ...drivers.map((d) => [d.driver])]),
        choice('Status', 'status', [
          ['', 'any'],
          ['open,regressed', 'open or regressed'],
          ['fixed'],
        ]),
      ],
      drawResults,
    ),
  ];
}
