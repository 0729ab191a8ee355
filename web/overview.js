// The overview. Its parts refresh themselves while the tab is visible.
import { get } from './api.js';
import { passChart } from './charts.js';
import { h, redraw } from './dom.js';
import {
  ago,
  badge,
  bugLink,
  buildName,
  caseLink,
  count,
  duration,
  joined,
  number,
  percent,
  prose,
  quiet,
} from './format.js';
import { fuzzingSection, rate } from './fuzzing.js';
import { empty, failure, section, table, title } from './widgets.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./types.js').Activity} Activity */
/** @typedef {import('./types.js').Changes} Changes */
/** @typedef {import('./types.js').Driver} Driver */
/** @typedef {import('./types.js').Fuzzing} Fuzzing */
/** @typedef {import('./types.js').Status} Status */
/** @typedef {import('./types.js').Stuck} Stuck */

const STATUS_EVERY_MS = 2000;
const REST_EVERY_MS = 10000;

/**
 * @param {number} everyMs
 * @param {() => Promise<Child>} draw
 * @param {(error: unknown) => Child} drawFailure
 * @returns {Promise<HTMLElement>}
 */
async function live(everyMs, draw, drawFailure) {
  const part = h('div');
  const refresh = async () => {
    if (!document.hidden || !part.hasChildNodes()) {
      const fresh = h('div', {}, await draw().catch(drawFailure));
      // Leaving an unchanged part alone keeps the reader's selection and tooltip.
      if (fresh.textContent !== part.textContent) redraw(part, [...fresh.childNodes]);
    }
    setTimeout(refresh, everyMs);
  };
  await refresh();
  return part;
}

/**
 * @param {Activity} activity
 * @returns {Child}
 */
function describeReduction({ bug = 0, tokens = 0, tokens_before: before = 0, ...rest }) {
  const details = [
    `after ${count(rest.queries ?? 0, 'candidate')}`,
    duration(rest.seconds ?? 0),
    rest.stage,
  ];
  return [
    h(
      'span',
      {},
      bugLink(bug, `Bug ${bug}`),
      `: ${number(tokens)} of ${number(before)} tokens left `,
      quiet(joined(details, ' · ')),
    ),
    h('progress', { value: before - tokens, max: before, 'aria-label': 'Tokens removed' }),
  ];
}

/**
 * @param {Activity} activity
 * @returns {Child}
 */
function describeFuzzing({ kernels = 0, seconds = 0 }) {
  return h(
    'span',
    {},
    h('a', { href: '/grid?set=generated' }, count(kernels, 'generated kernel')),
    ` in ${duration(seconds)} `,
    seconds >= 1 && quiet(`${rate(kernels, seconds)} a second`),
  );
}

/**
 * @param {Activity} activity
 * @returns {Child}
 */
function describeActivity(activity) {
  const { state, line, bug, done = 0, total } = activity;
  if (state === 'reducing' && bug && activity.tokens_before) return describeReduction(activity);
  if (state === 'fuzzing') return describeFuzzing(activity);
  if (bug) return bugLink(bug, `Bug ${bug}`);
  return [
    h('span', {}, prose(line.startsWith(state) ? line.slice(state.length) : line)),
    total !== undefined && h('progress', { value: done, max: total, 'aria-label': 'Cases swept' }),
  ];
}

/**
 * @param {Status} status
 * @returns {Child[]} one item for each thing that waits for a person
 */
function attention(status) {
  /** @type {(verdict: string, noun: string, rest: string) => Child} */
  const unfiled = (verdict, noun, rest) =>
    status.verdicts[verdict] > 0 && [
      h('a', { href: `/grid?show=${verdict}` }, count(status.verdicts[verdict], noun)),
      rest,
    ];
  return [
    status.awaiting_approval > 0 &&
      prose(
        `${count(status.awaiting_approval, 'bug')} from added ` +
          'cases will reach no tracker before `bugctl approve ID`.',
      ),
    unfiled('inconclusive', 'inconclusive outcome', ': not filed; each says what would settle it.'),
    unfiled('invalid-kernel', 'outcome', ' where the kernel is invalid, so no driver is blamed.'),
    ...status.suspect.map(({ id, name }) => [
      caseLink({ case: id, name }),
      prose(' ran when the machine went down; `bugctl retest --suspects` lets it run again.'),
    ]),
    ...status.unreadable.map(({ message }) => `A case will not load: ${message}`),
  ].filter(Boolean);
}

/** @returns {Promise<Child>} */
async function drawStatus() {
  const status = /** @type {Status} */ (await get('status'));
  const { activity, last_sweep: sweep } = status;
  const notes = attention(status);
  return h(
    'section',
    { class: 'card', 'aria-label': 'The daemon' },
    h(
      'div',
      { class: 'activity' },
      status.running
        ? [badge(activity?.state ?? 'starting'), activity && describeActivity(activity)]
        : [badge('stopped'), h('span', {}, prose('No daemon is running; `clbugd` starts one.'))],
      h(
        'span',
        { class: 'quiet last' },
        sweep
          ? [`Last sweep: ${count(sweep.cases, 'case')}, `, ago(sweep.ended_at)]
          : 'No sweep has ended yet',
      ),
    ),
    notes.length > 0 &&
      h(
        'ul',
        { class: 'notes' },
        notes.map((note) => h('li', {}, note)),
      ),
  );
}

/**
 * @param {Driver} d
 * @returns {Child}
 */
function bugCounts(d) {
  /** @type {(n: number, word: string, statuses: string) => Child} */
  const link = (n, word, statuses) =>
    n > 0 &&
    h(
      'a',
      { href: `/bugs?${new URLSearchParams({ driver: d.driver, status: statuses })}` },
      badge(word, `${number(n)} ${word}`),
    );
  const links = [link(d.open_bugs, 'open', 'open,regressed'), link(d.new_bugs, 'new', 'new')];
  return links.some(Boolean) ? joined(links, ' ') : quiet('none');
}

/**
 * @param {Driver} d
 * @returns {Child}
 */
function passRate(d) {
  const last = d.days.at(-1);
  if (!last) return quiet('no outcomes');
  return h(
    'div',
    { class: 'rate' },
    passChart(d.days),
    h('strong', { title: `On ${last.day.slice(0, 10)}` }, percent(last.passed, last.ran)),
  );
}

/**
 * @param {Driver[]} drivers
 * @returns {HTMLElement}
 */
function driversSection(drivers) {
  if (!drivers.length)
    return section(
      'Drivers',
      empty('No driver has been found; `bugctl doctor` says what to install.'),
    );
  return section(
    'Drivers',
    table(
      'Drivers',
      [
        {
          head: 'Driver',
          cell: (d) => [
            h('strong', {}, d.driver),
            !d.present && [' ', badge('absent')],
            h('div', { class: 'quiet extra' }, d.device),
            h('div', { class: 'quiet narrow' }, d.version),
          ],
        },
        {
          head: 'Build',
          class: 'extra',
          cell: (d) => [
            buildName(d),
            h('div', { class: 'quiet' }, 'first seen ', ago(d.first_seen)),
          ],
        },
        { head: 'Bugs', cell: bugCounts },
        { head: 'Pass rate by day', cell: passRate },
      ],
      drivers,
    ),
  );
}

/**
 * @param {Changes} changes
 * @returns {{at: string, driver: string, change: Child, what: Child}[]}
 */
function changeRows({ builds, bugs, outcomes }) {
  return [
    ...builds.map((b) => ({
      at: b.first_seen,
      driver: b.driver,
      change: badge('changed', 'new build'),
      what: h(
        'a',
        { href: `/compare?from=${b.previous}&to=${b.build}` },
        b.previous_version === b.version ? 'another build of ' : `${b.previous_version} → `,
        buildName(b),
      ),
    })),
    ...bugs.map((b) => ({
      ...b,
      change: badge(b.event),
      what: bugLink(b.id, `#${b.id} ${b.title}`),
    })),
    ...outcomes.map((o) => ({
      ...o,
      change: badge(o.outcome),
      what: [caseLink(o), quiet(` · was ${o.previous}`)],
    })),
  ];
}

/**
 * @param {Changes} changes
 * @returns {HTMLElement}
 */
function changesSection(changes) {
  const heading = 'In and since the last sweep';
  const rows = changeRows(changes);
  if (!rows.length)
    return section(heading, empty('Nothing changed. `bugctl add FILE` adds a case of your own.'));
  const bugs = changes.n_bugs - changes.bugs.length;
  const outcomes = changes.n_outcomes - changes.outcomes.length;
  const more = joined(
    [
      bugs > 0 && h('a', { href: '/bugs?sort=-last_seen' }, count(bugs, 'more bug')),
      outcomes > 0 && h('a', { href: '/grid?show=failing' }, count(outcomes, 'more outcome')),
    ],
    ' · ',
  );
  return section(
    heading,
    table(
      'Changes',
      [
        { head: 'Change', cell: (row) => row.change },
        { head: 'Driver', class: 'extra', cell: (row) => row.driver },
        {
          head: 'What',
          class: 'wide',
          cell: (row) => [row.what, h('div', { class: 'quiet narrow' }, row.driver)],
        },
        { head: 'When', class: 'extra', cell: (row) => quiet(ago(row.at)) },
      ],
      rows,
    ),
    more.length > 0 && h('p', {}, more),
  );
}

/**
 * @param {Stuck[]} stuck
 * @returns {Child}
 */
function deliveriesSection(stuck) {
  return (
    stuck.length > 0 &&
    section(
      'Stuck deliveries',
      table(
        'Stuck deliveries',
        [
          { head: 'Tracker', cell: (s) => [h('strong', {}, s.tracker), ' ', badge(s.state)] },
          {
            head: 'Bug',
            cell: (s) => [bugLink(s.bug), s.count > 1 && quiet(` +${number(s.count - 1)}`)],
          },
          { head: 'Why', class: 'wide', cell: (s) => s.detail },
          { head: 'Attempts', class: 'number extra', cell: (s) => s.attempts },
          { head: 'Queued', class: 'extra', cell: (s) => quiet(ago(s.queued_at)) },
        ],
        stuck,
      ),
      h('p', { class: 'quiet' }, prose('`bugctl outbox` lists them, and can try them again.')),
    )
  );
}

/** @returns {Promise<Child>} */
async function drawRest() {
  const [drivers, deliveries, fuzzing, changes] = await Promise.all(
    ['drivers', 'deliveries', 'fuzzing', 'changes'].map((path) => get(path)),
  );
  return [
    driversSection(/** @type {{drivers: Driver[]}} */ (drivers).drivers),
    deliveriesSection(/** @type {{stuck: Stuck[]}} */ (deliveries).stuck),
    fuzzingSection(/** @type {Fuzzing} */ (fuzzing)),
    changesSection(/** @type {Changes} */ (changes)),
  ];
}

/** @returns {Promise<Child>} */
export async function overviewPage() {
  // What fails for one part fails for both, and is said once.
  return [
    title('Overview'),
    await Promise.all([
      live(STATUS_EVERY_MS, drawStatus, failure),
      live(REST_EVERY_MS, drawRest, () => null),
    ]),
  ];
}
