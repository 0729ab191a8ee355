// Cases by drivers: the newest outcome of each on the build that the driver has.
import { get } from './api.js';
import { h } from './dom.js';
import { FAILURES, badge, caseLink, quiet } from './format.js';
import { choice, forwarded, listing, pager, parameter, searchField } from './listing.js';
import { empty, table, title } from './widgets.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./types.js').Build} Build */
/** @typedef {import('./types.js').Grid} Grid */
/** @typedef {import('./types.js').GridRow} GridRow */

/** Outcomes with these verdicts do not count against the driver, so the verdict is what shows. */
const UNFILED = ['inconclusive', 'invalid-kernel'];

/**
 * @param {GridRow} row
 * @param {Build} build
 * @returns {Child}
 */
function cell(row, build) {
  const o = row.outcomes.find((outcome) => outcome.build === build.build);
  if (!o) return quiet('not run');
  const word = UNFILED.includes(o.verdict) ? o.verdict : o.outcome;
  if (word === 'pass') return badge(word);
  return h(
    'a',
    { href: o.bug ? `/bugs/${o.bug}` : `/cases/${row.case}`, title: o.detail },
    badge(word, o.bug ? `${word} #${o.bug}` : word),
  );
}

/** @returns {URLSearchParams} */
function gridQuery() {
  const query = forwarded(['q', 'set', 'driver']);
  const show = parameter('show');
  if (UNFILED.includes(show)) query.set('verdict', show);
  else if (show) query.set('outcome', show === 'failing' ? FAILURES.join(',') : show);
  return query;
}

/** @returns {Promise<Child>} */
async function drawResults() {
  const { builds, cases, more } = /** @type {Grid} */ (await get('grid', gridQuery()));
  if (!cases.length && location.search)
    return empty('No case matches. ', h('a', { href: '/grid' }, 'Show all swept cases'), '.');
  if (!cases.length) return empty('No case has run yet. `clbugd --once` sweeps the shipped ones.');
  const columns = builds.map((build) => ({
    head: [build.driver, h('div', { class: 'quiet extra' }, build.version)],
    class: 'cell',
    cell: (/** @type {GridRow} */ row) => cell(row, build),
  }));
  return [
    h(
      'div',
      { class: 'grid' },
      table(
        'Cases by drivers',
        [{ head: 'Case', class: 'wide', cell: caseLink }, ...columns],
        cases,
      ),
    ),
    pager(cases.length, more),
  ];
}

/** @returns {Promise<Child>} */
export async function gridPage() {
  const { builds } = /** @type {Grid} */ (await get('grid', new URLSearchParams({ limit: '1' })));
  const shown = ['failing', ...FAILURES, 'skip', ...UNFILED];
  return [
    title('Grid'),
    await listing(
      [
        searchField('Search case names'),
        choice('Show', 'show', [['', 'all'], ...shown.map((word) => [word])]),
        choice('Driver', 'driver', [['', 'all'], ...builds.map((build) => [build.driver])]),
        choice('Cases', 'set', [['', 'swept'], ['generated'], ['reduced']]),
      ],
      drawResults,
    ),
  ];
}
