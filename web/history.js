// The parts of a bug's page that say where it came from, and what has become of it.
import { reductionChart } from './charts.js';
import { h } from './dom.js';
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
  prose,
  quiet,
} from './format.js';
import { empty, facts, section, table } from './widgets.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./types.js').BuildDescription} BuildDescription */
/** @typedef {import('./types.js').Context} Context */
/** @typedef {import('./types.js').Report} Report */

/**
 * @param {Report} report
 * @param {Context} context
 * @returns {HTMLElement}
 */
export function reductionSection({ reduction: r, driver, case: c }, { pending }) {
  if (!r) {
    return section(
      'Reduction',
      empty(
        pending
          ? 'Not reduced yet. A running `clbugd` gets to it after its sweep.'
          : `Not reduced. \`bugctl reduce ${c.file} --driver ${driver} -o OUT\` tries again.`,
      ),
    );
  }
  return section(
    'Reduction',
    r.curve.length > 0 && reductionChart(r.curve, r.seconds),
    h(
      'p',
      { class: 'quiet' },
      `From ${number(r.tokens_before)} to ${count(r.tokens, 'token')} in `,
      `${duration(r.seconds)}, with ${count(r.queries, 'candidate')}`,
      !r.complete && '; cut short',
    ),
    r.notes.map((text) => h('p', { class: 'quiet' }, text)),
  );
}

/**
 * @param {Context['builds']} builds newest first
 * @returns {HTMLElement}
 */
export function buildsSection(builds) {
  /** @type {(build: Context['builds'][number]) => Child} */
  const compareLink = (build) => {
    const before = builds[builds.indexOf(build) + 1];
    return before && h('a', { href: `/compare?from=${before.build}&to=${build.build}` }, 'compare');
  };
  return section(
    'Across driver builds',
    table(
      'Across driver builds',
      [
        {
          head: 'Build',
          class: 'wide',
          cell: (b) => [buildName(b), b.present && quiet(' installed')],
        },
        { head: 'Result', cell: (b) => (b.result ? badge(b.result) : quiet('unknown')) },
        {
          head: 'First seen',
          cell: (b) => joined([quiet(ago(b.first_seen)), compareLink(b)], ' · '),
        },
      ],
      builds,
    ),
  );
}

/**
 * @param {Report} report
 * @returns {Child}
 */
function whyNotFiled({ id, status, duplicate_of: original }) {
  if (original) return ['A duplicate is not filed: ', bugLink(original), ' stands for it.'];
  if (status === 'new') return 'A bug is filed once it has been reduced.';
  return prose(
    status === 'ignored'
      ? `An ignored bug is not filed. \`bugctl reopen ${id}\` undoes that.`
      : 'Not filed anywhere. A `[tracker]` section in the configuration files each bug.',
  );
}

/**
 * @param {Report} report
 * @param {Context['messages']} messages
 * @returns {HTMLElement}
 */
export function trackersSection(report, messages) {
  if (!messages.length) return section('Trackers', h('p', { class: 'quiet' }, whyNotFiled(report)));
  return section(
    'Trackers',
    table(
      'Trackers',
      [
        { head: 'Tracker', cell: (m) => m.tracker },
        { head: 'Event', cell: (m) => m.event },
        {
          head: 'State',
          class: 'wide',
          cell: (m) => [badge(m.state), ' ', quiet(m.url ?? m.detail)],
        },
      ],
      messages,
    ),
  );
}

/**
 * @param {Context['events']} events
 * @returns {HTMLElement}
 */
export function eventsSection(events) {
  return section(
    'History',
    table(
      'History',
      [
        { head: 'When', cell: (e) => quiet(ago(e.at)) },
        { head: 'Event', cell: (e) => badge(e.event) },
        {
          head: 'Detail',
          class: 'wide',
          cell: (e) => joined([e.version && `on ${e.version}`, e.detail], ' · '),
        },
      ],
      events,
    ),
  );
}

/**
 * @param {Report} report
 * @param {Context} context
 * @returns {HTMLElement}
 */
export function casesSection(report, { cases, duplicates, n_duplicates: all, hosts }) {
  const byHost = hosts.map(({ host, hits }) => `${number(hits)} on ${host}`);
  return section(
    'Cases that hit it',
    h('p', { class: 'quiet' }, `By host: ${byHost.join(', ')}`),
    h(
      'ul',
      {},
      cases.map((c) => h('li', {}, caseLink(c), ' ', quiet(joined([c.origin, c.file], ' · ')))),
      report.hits > cases.length &&
        h('li', {}, quiet(`and ${number(report.hits - cases.length)} more`)),
      duplicates.map((d) =>
        h('li', {}, bugLink(d.id, `#${d.id} ${d.title}`), ' ', quiet('a duplicate')),
      ),
      all > duplicates.length &&
        h('li', {}, quiet(`and ${count(all - duplicates.length, 'more duplicate')}`)),
    ),
  );
}

/**
 * @param {?BuildDescription} build
 * @returns {[name: string, value: string][]}
 */
export function buildFacts(build) {
  /** @type {(...parts: (string | null | undefined)[]) => string} */
  const text = (...parts) => parts.filter(Boolean).join(', ');
  return [
    ['Version', text(build?.version)],
    ['Platform', text(build?.platform, build?.platform_version)],
    ['Device', text(build?.device, build?.device_version)],
    ['LLVM', text(build?.llvm)],
    ['Library', text(build?.library)],
    ['Environment', text(...(build?.env ?? []))],
    ['Build', text(build?.build)],
  ];
}

/**
 * @param {Report} report
 * @returns {HTMLElement}
 */
export function machineSection({ builds, machine }) {
  return section(
    'Driver and machine',
    facts([
      ...buildFacts(builds.tested),
      ['Package', machine?.package && `${machine.package.name} ${machine.package.version}`],
      ['OS', joined([machine?.os, machine?.kernel && `Linux ${machine.kernel}`], ', ')],
      ['CPU', machine?.cpu],
    ]),
  );
}
