// One bug, in the order of a reader's questions: what goes wrong, in which kernel, is it really the
// driver, and since when.
import { get } from './api.js';
import { blameSections } from './blame.js';
import { code, codeOfDiff } from './code.js';
import { h } from './dom.js';
import { cluesSection, driversSection, logSections, mismatchSection } from './evidence.js';
import { ago, badge, bugLink, count, joined, prose, quiet } from './format.js';
import {
  buildsSection,
  casesSection,
  eventsSection,
  machineSection,
  reductionSection,
  trackersSection,
} from './history.js';
import { beside, empty, facts, section, title } from './widgets.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./types.js').Context} Context */
/** @typedef {import('./types.js').Report} Report */

const LAUNCHES_SHOWN = 4;

/**
 * @param {Report} report
 * @returns {Child}
 */
function summary(report) {
  const { runs, failures } = report.reproduction;
  return h(
    'p',
    { class: 'summary' },
    badge(report.status),
    badge(report.outcome),
    h(
      'span',
      {},
      joined(
        [
          [
            h(
              'a',
              { href: `/bugs?${new URLSearchParams({ driver: report.driver })}` },
              report.driver,
            ),
            ' ',
            report.builds.tested?.version,
          ],
          report.phase === 'build' && 'while building',
          `fails in ${failures} of ${count(runs, 'run')}`,
          ['found ', ago(report.first_seen)],
          ['last seen ', ago(report.last_seen)],
        ],
        ' · ',
      ),
    ),
  );
}

/**
 * @param {Report} report
 * @returns {Child}
 */
function notices(report) {
  const notes = [
    report.duplicate_of && ['A duplicate of ', bugLink(report.duplicate_of), '.'],
    report.possible_duplicates.length > 0 && [
      'It may duplicate ',
      joined(
        report.possible_duplicates.map((id) => bugLink(id)),
        ', ',
      ),
      ': the same construct, but perhaps another fault.',
    ],
    report.status === 'fixed' &&
      report.builds.fixed_in &&
      `Fixed in ${report.builds.fixed_in.version}.`,
    report.needs_approval &&
      prose(
        `Its case is private, and reaches no tracker before \`bugctl approve ${report.id}\`.`,
      ),
    report.note && `Latest: ${report.note}`,
  ];
  return notes.filter(Boolean).map((note) => h('p', { class: 'notice' }, note));
}

/**
 * @param {Report} report
 * @param {Context} context
 * @returns {HTMLElement}
 */
function actions(report, context) {
  // The address came from a tracker's reply, and could as well be a script.
  const issues = new Map(
    context.messages
      .filter(({ url }) => url && /^https?:\/\//i.test(url))
      .map(({ url, tracker }) => [url, tracker]),
  );
  return h(
    'p',
    { class: 'actions' },
    ['repro.c', report.case.file, 'report.md', 'report.json'].map((name, i) =>
      h(
        'a',
        {
          class: i ? 'button' : 'button primary',
          href: `/api/v1/bugs/${report.id}/${name}`,
          download: name,
          'aria-label': `Download ${name}`,
        },
        `↓ ${name}`,
      ),
    ),
    [...issues].map(([url, tracker]) =>
      h('a', { class: 'button', href: url }, `Issue in ${tracker} ↗`),
    ),
  );
}

/**
 * @param {Report['case']} c
 * @returns {HTMLElement}
 */
function howItRuns({ options, settings, launches }) {
  /** @type {(label: string, sizes: ?number[]) => Child} */
  const sizesOf = (label, sizes) => sizes && `, ${label} ${sizes.join('×')}`;
  return h(
    'p',
    { class: 'quiet' },
    joined(
      [
        ...launches
          .slice(0, LAUNCHES_SHOWN)
          .map((l) => [
            h('code', {}, l.kernel),
            sizesOf('global size', l.global),
            sizesOf('local size', l.local),
            sizesOf('offset', l.offset),
          ]),
        launches.length > LAUNCHES_SHOWN && `${launches.length - LAUNCHES_SHOWN} more launches`,
        !launches.length && 'No launch is needed',
        options && ['built with ', h('code', {}, options)],
        settings.length > 0 && ['with ', h('code', {}, settings.join(' '))],
      ],
      ' · ',
    ),
  );
}

/**
 * @param {Report} report
 * @returns {Child} of the launch that goes wrong, or else of the last
 */
function inputs({ case: { launches }, mismatch }) {
  const index = mismatch?.launch ?? launches.length - 1;
  const launch = launches.length > 1 ? `Launch ${index + 1}, argument` : 'Argument';
  return facts(
    (launches[index]?.arguments ?? []).map((text, i) => [`${launch} ${i}`, h('code', {}, text)]),
  );
}

/**
 * @param {Report} report
 * @returns {HTMLElement}
 */
function kernels(report) {
  const { case: c, twin } = report;
  const heading = c.reduced ? 'Reduced kernel' : 'Kernel, not reduced';
  if (!twin?.diff || !twin.source || c.source === null) {
    const source =
      c.source === null ? empty(`Too long to show; ${c.file} has it.`) : code(c.source);
    return section(heading, source, howItRuns(c), inputs(report));
  }
  return beside(
    section(heading, codeOfDiff(c.source, twin.diff, '-'), howItRuns(c), inputs(report)),
    section(
      'Passing twin',
      codeOfDiff(twin.source.replace(/^\n+/, ''), twin.diff, '+'),
      h('p', {}, quiet([twin.edit, twin.workaround && ' · same results: a workaround'])),
    ),
  );
}

/**
 * @param {string} id
 * @returns {Promise<Child>}
 */
export async function bugPage(id) {
  const report = /** @type {Report} */ (await get(`bugs/${id}`));
  const context = /** @type {Context} */ (await get(`bugs/${id}/context`));
  return [
    title(`#${report.id} ${report.title}`),
    summary(report),
    report.detail && h('p', { class: 'detail' }, report.detail),
    notices(report),
    actions(report, context),
    kernels(report),
    blameSections(report),
    logSections(report),
    beside(
      h(
        'div',
        {},
        mismatchSection(report.mismatch),
        driversSection(report, context.stacks),
        cluesSection(report),
        machineSection(report),
      ),
      h(
        'div',
        {},
        reductionSection(report, context),
        buildsSection(context.builds),
        trackersSection(report, context.messages),
        eventsSection(context.events),
        casesSection(report, context),
      ),
    ),
  ];
}
