// Cases by drivers: the newest outcome of each on the build that the driver has.
import { get } from './api.js';
import { h } from './dom.js';
import { FAILURES, badge, caseLink, joined, quiet } from './format.js';
import { choice, forwarded, listing, pager, parameter, searchField, urlWith } from './listing.js';
import { empty, table, title } from './widgets.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./types.js').Build} Build */
/** @typedef {import('./types.js').Grid} Grid */
/** @typedef {import('./types.js').GridRow} GridRow */

/** Outcomes with these verdicts do not count against the driver, so the verdict is what shows. */
const UNFILED = ['inconclusive', 'invalid-kernel'];
const SETS = ['swept', 'generated', 'reduced'];

/**
 * @param {GridRow} row
 * @param {Build} build
 * @returns {Child}
 */
function cell(row, build) {
  const o = row.outcomes.find((outcome) => outcome.build === build.build);
  if (!o) return quiet('not run');
  const word = UNFILED.find((verdict) => verdict === o.verdict) ?? o.outcome;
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

/**
 * The overview's counts are of all cases, so what a link from there means may be in another set.
 * @param {URLSearchParams} query
 * @returns {Promise<Child>} links to the other sets in which a case matches
 */
async function elsewhere(query) {
  if (!parameter('show') && !parameter('q')) return null;
  const others = SETS.filter((set) => set !== (query.get('set') ?? SETS[0]));
  const links = await Promise.all(
    others.map(async (set) => {
      const probe = { ...Object.fromEntries(query), set, limit: '1', offset: '0' };
      const { cases } = /** @type {Grid} */ (await get('grid', new URLSearchParams(probe)));
      const href = urlWith({ set: set === SETS[0] ? '' : set });
      return cases.length > 0 && h('a', { href }, `${set} cases`);
    }),
  );
  return (
    links.some(Boolean) &&
    h('p', { class: 'notice' }, 'There are matches among the ', joined(links, ' and the '), '.')
  );
}

/** @returns {HTMLElement} */
function noCases() {
  const set = parameter('set') || SETS[0];
  if (['q', 'show', 'page'].some(parameter))
    return empty(`No ${set} case matches. `, h('a', { href: '/grid' }, 'Show all swept cases'), '.');
  if (set === 'generated') return empty('No case has been generated yet. `bugctl fuzz` does that.');
  if (set === 'reduced') return empty('No case has been reduced yet. `clbugd` reduces each bug.');
  return empty('No case has run yet. `clbugd --once` sweeps the shipped ones.');
}

/** @returns {Promise<Child>} */
async function drawResults() {
  const query = gridQuery();
  const [grid, hint] = await Promise.all([get('grid', query), elsewhere(query)]);
  const { builds, cases, more } = /** @type {Grid} */ (grid);
  const unknown = (query.get('driver') ?? '')
    .split(/[, ]/)
    .filter((name) => name && !builds.some((build) => build.driver === name));
  if (unknown.length) {
    return empty(
      `No driver named ${unknown.join(' or ')} has been tested here. `,
      h('a', { href: urlWith({ driver: '' }) }, 'Show all drivers'),
      '.',
    );
  }
  if (!cases.length) return [hint, noCases()];
  const columns = builds.map((build) => ({
    head: [build.driver, h('div', { class: 'quiet extra' }, build.version)],
    class: 'cell',
    cell: (/** @type {GridRow} */ row) => cell(row, build),
  }));
  return [
    hint,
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
        searchField('Search the names of cases and their files'),
        choice('Show', 'show', [['', 'all'], ...shown.map((word) => [word])]),
        choice('Driver', 'driver', [['', 'all'], ...builds.map((build) => [build.driver])]),
        choice('Cases', 'set', SETS.map((set, i) => [i ? set : '', set])),
      ],
      drawResults,
    ),
  ];
}
