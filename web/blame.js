// The parts of a bug's page that say which pass causes it, and which releases have it.
import { diff, plain } from './code.js';
import { h } from './dom.js';
import { badge, culpritUrl, joined, quiet } from './format.js';
import { beside, empty, facts, section, table } from './widgets.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./types.js').Report} Report */

/**
 * @param {(?string)[]} words
 * @returns {Child}
 */
function codes(words) {
  return joined(
    words.map((word) => word && h('code', {}, word)),
    ', ',
  );
}

/**
 * @param {Report} report
 * @returns {HTMLElement}
 */
function culpritSection({ culprit: c, driver, id }) {
  if (!c.evidence)
    return section('Culprit', empty(`Not looked for yet. \`bugctl blame ${id}\` does that now.`));
  return section(
    'Culprit',
    facts([
      ['Stage', c.stage ? h('strong', {}, c.stage) : 'unknown'],
      [c.exposes ? 'Only exposed by' : 'Pass', c.pass ? codes([c.pass]) : 'unknown'],
      ['Evidence', c.evidence],
      ['Narrowest switch', codes([c.avoided_by])],
      ['Also in', c.shared_with.join(', ')],
      ['Instruction set', codes([c.instruction_set])],
      ['Also fails with', codes(c.fails_on)],
      ['Passes with', codes(c.passes_on)],
    ]),
    c.stage && h('p', {}, h('a', { href: culpritUrl(driver, c) }, 'All bugs with this culprit')),
  );
}

/**
 * @param {Report} report
 * @returns {HTMLElement}
 */
function versionsSection({ versions: v, driver, id }) {
  if (!v.releases.length) {
    return section(
      'Versions',
      empty(
        `No other release was tried. List them as \`[release ${driver} NAME]\` in the ` +
          `configuration, and run \`bugctl blame ${id}\`.`,
      ),
    );
  }
  return section(
    'Versions',
    facts([
      ['Last good', v.last_good],
      ['First bad', v.first_bad && [v.first_bad, !v.last_good && quiet(' or earlier')]],
      ['Last bad', v.last_bad],
      ['First fixed', v.first_fixed],
    ]),
    h(
      'div',
      { class: 'values' },
      table(
        'Releases',
        [
          { head: 'Release', cell: (r) => (r.own ? h('strong', {}, r.name) : r.name) },
          { head: 'Result', cell: (r) => badge(r.result) },
          {
            head: 'Detail',
            class: 'wide',
            cell: (r) => quiet(r.own ? 'this report’s build' : r.result !== 'fails' && r.detail),
          },
        ],
        v.releases,
      ),
    ),
  );
}

/**
 * @param {Report['culprit']} culprit
 * @returns {Child}
 */
function irSection({ ir_diff: changes, dumps }) {
  const commands =
    dumps.length > 0 &&
    h(
      'details',
      {},
      h('summary', {}, 'Commands that dump the IR, with a.out built from repro.c'),
      plain(dumps.join('\n')),
    );
  return changes ? section('IR on both sides of the culprit', diff(changes), commands) : commands;
}

/**
 * @param {Report} report
 * @returns {Child}
 */
export function blameSections(report) {
  return [beside(culpritSection(report), versionsSection(report)), irSection(report.culprit)];
}
