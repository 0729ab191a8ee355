// The list of bugs.
import { get } from './api.js';
import { h } from './dom.js';
import { FAILURES, ago, badge, bugLink, joined, number, quiet } from './format.js';
import { choice, forwarded, listing, pager, parameter, searchField, urlWith } from './listing.js';
import { empty, table, title } from './widgets.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./types.js').BugRow} BugRow */
/** @typedef {import('./types.js').Search} Search */

const STATUSES = ['open', 'regressed', 'new', 'fixed', 'duplicate', 'ignored'];
const FILTERS = ['q', 'driver', 'outcome', 'status', 'since', 'until', 'stage', 'pass'];

/**
 * @param {Search} found
 * @returns {HTMLElement}
 */
function statusTabs({ statuses, all }) {
  const chosen = parameter('status').split(',');
  const tabs = ['', ...STATUSES].map((status) => {
    const n = status ? (statuses.find((c) => c.status === status)?.count ?? 0) : all;
    return h(
      'a',
      {
        id: `status-${status || 'all'}`,
        href: urlWith({ status }),
        'aria-current': chosen.includes(status) && 'true',
      },
      status || 'all',
      ' ',
      quiet(number(n)),
    );
  });
  return h('nav', { class: 'tabs', 'aria-label': 'Status' }, tabs);
}

/**
 * @param {string} text
 * @param {string} first the order that a first click gives
 * @returns {{head: Child, sorted?: string}}
 */
function sortable(text, first) {
  const field = first.replace('-', '');
  const now = parameter('sort') || '-id';
  const sorted = { [field]: 'ascending', [`-${field}`]: 'descending' }[now];
  const reverse = now === field ? `-${field}` : field;
  const href = urlWith({ sort: sorted ? reverse : first });
  return { head: h('a', { id: `sort-${field}`, href }, text), sorted };
}

/**
 * @param {BugRow} bug
 * @returns {Child}
 */
function remark(bug) {
  if (bug.duplicate_of) return ['duplicate of ', bugLink(bug.duplicate_of)];
  if (bug.status === 'new') return bug.pending ? 'waits to be reduced' : 'not confirmed';
  if (bug.status === 'fixed' && bug.fixed_in) return `fixed in ${bug.fixed_in}`;
  return bug.needs_approval && bug.status !== 'ignored' && 'needs approval';
}

/**
 * @param {BugRow} bug
 * @returns {Child}
 */
function titleCell(bug) {
  return [
    joined(
      [bugLink(bug.id, bug.title), remark(bug) && h('small', { class: 'quiet' }, remark(bug))],
      ' ',
    ),
    h('div', { class: 'quiet narrow' }, `${bug.driver} · ${bug.outcome} · `, ago(bug.last_seen)),
  ];
}

/**
 * @param {BugRow[]} bugs
 * @returns {HTMLElement}
 */
function bugTable(bugs) {
  return table(
    'Bugs',
    [
      { ...sortable('#', '-id'), class: 'number', cell: (b) => quiet(b.id) },
      { ...sortable('Title', 'title'), class: 'wide', cell: titleCell },
      { ...sortable('Driver', 'driver'), class: 'extra', cell: (b) => b.driver },
      { ...sortable('Outcome', 'outcome'), class: 'extra', cell: (b) => b.outcome },
      { ...sortable('Status', 'status'), cell: (b) => badge(b.status) },
      { ...sortable('Hits', '-hits'), class: 'number extra', cell: (b) => number(b.hits) },
      {
        ...sortable('Found', '-first_seen'),
        class: 'extra',
        cell: (b) => quiet(ago(b.first_seen)),
      },
      {
        ...sortable('Last seen', '-last_seen'),
        class: 'extra',
        cell: (b) => quiet(ago(b.last_seen)),
      },
    ],
    bugs,
  );
}

/** @returns {Child} the filter that the form has no field for */
function culpritNotice() {
  const parts = ['stage', 'pass']
    .filter(parameter)
    .map((name) => [`${name} `, h('code', {}, parameter(name))]);
  return (
    parts.length > 0 &&
    h(
      'p',
      { class: 'notice' },
      ['Only those of ', joined(parts, ' and '), '. '],
      h('a', { href: urlWith({ stage: '', pass: '' }) }, 'Show every culprit’s'),
      '.',
    )
  );
}

/** @returns {Promise<Child>} */
async function drawResults() {
  const query = forwarded([...FILTERS, 'sort']);
  const found = /** @type {Search} */ (await get('search', query));
  const { bugs, total } = found;
  if (bugs.length) {
    const more = Number(query.get('offset')) + bugs.length < total;
    return [culpritNotice(), statusTabs(found), bugTable(bugs), pager(bugs.length, more, total)];
  }
  if (!total && !FILTERS.some(parameter))
    return empty('No bugs so far. `bugctl add FILE` gives the daemon a kernel that you suspect.');
  return [
    culpritNotice(),
    statusTabs(found),
    empty('No bug matches. ', h('a', { href: '/bugs' }, 'Show all bugs'), '.'),
  ];
}

/** @returns {Promise<Child>} */
export async function bugsPage() {
  const { drivers } = /** @type {Search} */ (
    await get('search', new URLSearchParams({ limit: '1' }))
  );
  return [
    title('Bugs'),
    await listing(
      [
        searchField('Search titles, cases and files'),
        choice('Driver', 'driver', [['', 'any'], ...drivers.map((d) => [d.driver])]),
        choice('Outcome', 'outcome', [['', 'any'], ...FAILURES.map((outcome) => [outcome])]),
        choice('Found', 'since', [
          ['', 'any time'],
          ['1d', 'in a day'],
          ['7d', 'in a week'],
          ['30d', 'in a month'],
        ]),
      ],
      drawResults,
    ),
  ];
}
