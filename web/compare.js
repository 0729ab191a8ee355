// Two driver builds side by side: the bugs and the outcomes that differ, then the builds themselves.
import { get } from './api.js';
import { h } from './dom.js';
import { badge, bugLink, caseLink, number, outcomeBadge, quiet } from './format.js';
import { buildFacts } from './history.js';
import { choice, forwarded, listing, pager, parameter, urlWith } from './listing.js';
import { empty, section, table, title } from './widgets.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./types.js').Comparison} Comparison */
/** @typedef {import('./types.js').DescribedBuild} DescribedBuild */

/**
 * @param {Comparison['bugs']} bugs
 * @returns {Child}
 */
function bugsSection(bugs) {
  return (
    bugs.length > 0 &&
    section(
      'Bugs',
      table(
        'Bugs',
        [
          { head: 'Change', cell: (b) => badge(b.change) },
          { head: 'Bug', class: 'wide', cell: (b) => bugLink(b.id, `#${b.id} ${b.title}`) },
          { head: 'Status now', class: 'extra', cell: (b) => b.status },
        ],
        bugs,
      ),
    )
  );
}

/**
 * @param {Comparison} comparison
 * @param {number} offset
 * @returns {HTMLElement}
 */
function casesSection({ builds, cases, counts }, offset) {
  const isUpdate = builds[0].driver === builds[1].driver;
  const heads = isUpdate ? ['From', 'To'] : builds.map((build) => build.driver);
  const total = counts.broke + counts.changed + counts.fixed;
  if (!total)
    return section(
      'Cases',
      empty('No case that ran on both has different outcomes. Try other builds.'),
    );
  return section(
    'Cases',
    h(
      'p',
      { class: 'summary' },
      // Nothing broke or was fixed between two drivers.
      Object.entries(isUpdate ? counts : { differ: total }).map(
        ([change, n]) => n > 0 && badge(change, `${number(n)} ${change}`),
      ),
    ),
    table(
      'Cases',
      [
        { head: 'Case', class: 'half', cell: caseLink },
        { head: heads[0], cell: (c) => outcomeBadge(c.from, c.from_bug) },
        { head: heads[1], cell: (c) => outcomeBadge(c.to, c.to_bug) },
        { head: 'Detail', class: 'half extra', cell: (c) => quiet(c.detail) },
      ],
      cases,
    ),
    pager(cases.length, offset + cases.length < total, total),
  );
}

/**
 * @param {DescribedBuild[]} builds
 * @returns {HTMLElement}
 */
function buildsSection([from, to]) {
  const after = buildFacts(to.description);
  const rows = buildFacts(from.description)
    .map(([name, value], i) => ({ name, from: value, to: after[i][1] }))
    .filter((row) => row.from || row.to);
  return section(
    'Builds',
    table(
      'Builds',
      [
        { head: 'Field', cell: (row) => quiet(row.name) },
        { head: `From: ${from.driver}`, class: 'half', cell: (row) => row.from },
        {
          head: `To: ${to.driver}`,
          class: 'half',
          cell: (row) => (row.to === row.from ? quiet('the same') : row.to),
        },
      ],
      rows,
    ),
  );
}

/** @returns {Promise<Child>} */
async function drawResults() {
  const query = forwarded(['from', 'to']);
  const comparison = /** @type {Comparison} */ (await get('compare', query));
  if (comparison.builds.length < 2) return empty('That is one build twice. Choose two.');
  return [
    bugsSection(comparison.bugs),
    casesSection(comparison, Number(query.get('offset'))),
    buildsSection(comparison.builds),
  ];
}

/**
 * @param {DescribedBuild[]} builds by driver, then by age
 * @returns {DescribedBuild[]} the two sides of the latest update; with none, two drivers
 */
function defaultPair(builds) {
  const updates = builds
    .map((build, i) => [builds[i - 1], build])
    .filter(([before, build]) => before?.driver === build.driver);
  return updates.sort((a, b) => b[1].build - a[1].build)[0] ?? builds;
}

/** @returns {Promise<Child>} */
export async function comparePage() {
  const heading = title('Compare builds');
  const { builds } = /** @type {{builds: DescribedBuild[]}} */ (await get('builds'));
  if (builds.length < 2) {
    return [
      heading,
      empty(
        'There are no two builds yet. Update a driver, or add one with a ' +
          '`[driver]` section, and let `clbugd` sweep.',
      ),
    ];
  }
  const [from, to] = defaultPair(builds).map((build) => String(build.build));
  history.replaceState(
    history.state,
    '',
    urlWith({
      from: parameter('from') || from,
      to: parameter('to') || to,
      page: parameter('page'),
    }),
  );
  const options = builds.map((b) => [
    String(b.build),
    `${b.driver} ${b.version} · ${b.digest.slice(0, 7)} · ${b.first_seen.slice(0, 10)}`,
  ]);
  return [
    heading,
    await listing([choice('From', 'from', options), choice('To', 'to', options)], drawResults),
  ];
}
