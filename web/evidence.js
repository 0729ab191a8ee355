// The parts of a bug's page that show the failure, and why it is the driver's.
import { plain } from './code.js';
import { h } from './dom.js';
import { badge, joined, number, quiet } from './format.js';
import { facts, section, table } from './widgets.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./types.js').Mismatch} Mismatch */
/** @typedef {import('./types.js').Report} Report */

/**
 * @param {NonNullable<Mismatch['window']>} window
 * @returns {HTMLElement}
 */
function windowTable({ start, expected, actual, differs }) {
  // Only large unsigned values come in hexadecimal.
  const hex = [...expected, ...actual].some((text) => /^0x[\da-f]+$/.test(text));
  /** @type {(text: string) => HTMLElement} */
  const value = (text) =>
    h('code', {}, hex && /^\d+$/.test(text) ? `0x${BigInt(text).toString(16)}` : text);
  return table(
    'Expected and actual',
    [
      { head: 'Element', class: 'number', cell: (i) => quiet(start + i) },
      { head: 'Expected', class: 'number', cell: (i) => value(expected[i]) },
      {
        head: 'Actual',
        class: 'number',
        cell: (i) => h(differs[i] ? 'mark' : 'span', {}, value(actual[i])),
      },
      { head: 'Result', cell: (i) => (differs[i] ? badge('wrong', 'differs') : quiet('same')) },
    ],
    [...differs.keys()],
  );
}

/**
 * @param {string} text
 * @param {string} other
 * @returns {HTMLElement} with the lines marked that `other` lacks, as their order is not fixed
 */
function printed(text, other) {
  const others = new Set(other.split('\n'));
  const lines = text.trimEnd().split('\n');
  return h(
    'pre',
    { class: 'printed', tabindex: 0 },
    text
      ? lines.map((line) => [others.has(line) ? line : h('mark', {}, line), '\n'])
      : quiet('nothing'),
  );
}

/**
 * @param {?Mismatch} m
 * @returns {Child}
 */
export function mismatchSection(m) {
  const heading = 'Expected and actual';
  if (m?.kind === 'printf') {
    const [expected, actual] = [m.expected ?? '', m.actual ?? ''];
    return section(
      heading,
      h('h3', {}, 'It should print'),
      printed(expected, actual),
      h('h3', {}, 'It prints'),
      printed(actual, expected),
    );
  }
  return (
    m?.window &&
    section(
      heading,
      h('div', { class: 'values' }, windowTable(m.window)),
      h(
        'p',
        { class: 'quiet' },
        `Argument ${m.argument}, `,
        h('code', {}, m.type),
        `: ${number(m.differing)} of ${number(m.total)} differ`,
        m.kind === 'unwritten' && '; they were never written, and hold the buffer’s filling',
        m.determined !== null && `. OpenCL determines ${number(m.determined)}`,
        m.range !== null && `, and allows ${m.range} for the first that differs`,
      ),
    )
  );
}

/**
 * @param {string} driver one that passes
 * @param {string[]} votes
 * @param {Record<string, string>} stacks
 * @returns {string} why it is not among the votes, if it is not
 */
function abstention(driver, votes, stacks) {
  if (!votes.length || votes.includes(driver)) return '';
  const voter = votes.find((name) => stacks[name] && stacks[name] === stacks[driver]);
  return voter
    ? `no vote of its own: it shares its compiler with ${voter}`
    : 'no vote: it has no result for what is in dispute';
}

/**
 * @param {Report} report
 * @param {Record<string, string>} stacks of each driver
 * @returns {HTMLElement}
 */
export function driversSection(report, stacks) {
  /** @type {(d: Report['others'][number]) => string} */
  const detail = (d) =>
    d.detail || (d.outcome === 'pass' ? abstention(d.driver, report.votes, stacks) : '');
  const own = {
    driver: report.driver,
    version: report.builds.tested?.version ?? null,
    outcome: report.outcome,
    detail: 'this bug',
  };
  return section(
    'Every driver’s result',
    table(
      'Every driver’s result',
      [
        { head: 'Driver', cell: (d) => [h('strong', {}, d.driver), ' ', quiet(d.version)] },
        { head: 'Outcome', cell: (d) => badge(d.outcome) },
        { head: 'Detail', class: 'wide', cell: (d) => quiet(detail(d)) },
      ],
      [own, ...report.others],
    ),
    facts([
      ['Votes against', report.votes.join(', ')],
      ['It contradicts itself', report.case.equivalence],
      [
        'Validity',
        report.checks.length > 0 &&
          h(
            'ul',
            {},
            report.checks.map((check) => h('li', {}, check)),
          ),
      ],
    ]),
  );
}

/**
 * @param {Report} report
 * @returns {Child}
 */
export function cluesSection({ hidden_by: hiding, not_hidden_by: tried }) {
  /** @type {(settings: string[]) => Child} */
  const list = (settings) =>
    joined(
      settings.map((setting) => h('code', {}, setting)),
      ', ',
    );
  return (
    hiding.length + tried.length > 0 &&
    section(
      'What makes it go away',
      facts([
        ['Hidden by', list(hiding)],
        ['Not hidden by', list(tried)],
      ]),
    )
  );
}

/**
 * The log that explains the outcome is open, and the others are folded.
 * @param {Report} report
 * @returns {Child}
 */
export function logSections({ backtrace, build_log: buildLog, log, outcome }) {
  /** @type {(heading: string, text: string, open: boolean) => Child} */
  const block = (heading, text, open) =>
    Boolean(text.trim()) &&
    (open
      ? section(heading, plain(text))
      : h('details', {}, h('summary', {}, heading), plain(text)));
  return [
    block('Backtrace', backtrace.join('\n'), true),
    block('Build log', buildLog, outcome === 'build-error'),
    block('What the driver printed', log, !backtrace.length && outcome !== 'wrong'),
  ];
}
