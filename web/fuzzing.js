// The overview's part about fuzzing.
import { h } from './dom.js';
import { ago, count, duration, joined, number, quiet } from './format.js';
import { section, table } from './widgets.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./types.js').Fuzzing} Fuzzing */

/**
 * @param {number} kernels
 * @param {number} seconds
 * @returns {string}
 */
export function rate(kernels, seconds) {
  return seconds >= 1 ? (kernels / seconds).toFixed(1) : '';
}

/**
 * @param {Fuzzing} fuzzing
 * @returns {Child}
 */
function headline({ latest, last_cause_at: lastCause }) {
  const run = latest && [
    `The latest run: ${count(latest.kernels, 'kernel')} in ${duration(latest.seconds)}, `,
    `${latest.kernels_per_second.toFixed(1)} a second `,
    quiet(['as of ', ago(latest.at)]),
  ];
  const cause = lastCause ? ['last new cause ', ago(lastCause)] : 'no new cause yet';
  return h('p', {}, joined([run, cause], ' · '));
}

/**
 * @param {Fuzzing} fuzzing
 * @returns {Child} nothing, if there has been none
 */
export function fuzzingSection(fuzzing) {
  if (!fuzzing.sources.length) return null;
  return section(
    'Fuzzing',
    headline(fuzzing),
    table(
      'Finds by source',
      [
        { head: 'Source', cell: (s) => [h('strong', {}, s.driver), ` ${s.name}`] },
        { head: 'Time', class: 'number extra', cell: (s) => duration(s.seconds) },
        { head: 'Kernels', class: 'number', cell: (s) => number(s.kernels) },
        { head: 'A second', class: 'number extra', cell: (s) => rate(s.kernels, s.seconds) },
        { head: 'Repeats', class: 'number extra', cell: (s) => number(s.repeats) },
        { head: 'Failures', class: 'number extra', cell: (s) => number(s.failures) },
        { head: 'Causes', class: 'number', cell: (s) => number(s.causes) },
        {
          head: 'Last cause',
          class: 'extra',
          cell: (s) => s.last_cause_at && quiet(ago(s.last_cause_at)),
        },
      ],
      fuzzing.sources,
    ),
  );
}
