// One case: what each build last did with it, and its text.
import { get } from './api.js';
import { code } from './code.js';
import { h } from './dom.js';
import { ago, badge, bugLink, buildName, joined, prose, quiet } from './format.js';
import { empty, section, table, title } from './widgets.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {import('./types.js').Case} Case */

/**
 * @param {Case['outcomes'][number]} o
 * @returns {Child}
 */
function explanation(o) {
  return joined(
    [
      o.bug ? bugLink(o.bug, `bug #${o.bug}`) : o.verdict && o.verdict !== 'ok' && badge(o.verdict),
      o.detail,
      o.failures > 0 && o.failures < o.runs && quiet(`in ${o.failures} of ${o.runs} runs`),
    ],
    ' ',
  );
}

/**
 * @param {Case['outcomes']} outcomes
 * @returns {HTMLElement}
 */
function outcomeTable(outcomes) {
  if (!outcomes.length) return empty('It has not run yet. A running `clbugd` gets to it soon.');
  return table(
    'Outcomes',
    [
      {
        head: 'Driver',
        cell: (o) => [h('strong', {}, o.driver), h('div', { class: 'quiet narrow' }, o.version)],
      },
      { head: 'Build', class: 'extra', cell: buildName },
      { head: 'Outcome', cell: (o) => badge(o.outcome) },
      { head: 'Detail', class: 'wide', cell: explanation },
      { head: 'When', class: 'extra', cell: (o) => quiet(ago(o.at)) },
    ],
    outcomes,
  );
}

/**
 * @param {string} text
 * @param {?number} line that makes it invalid
 * @returns {Child}
 */
function markedText(text, line) {
  return [
    line &&
      h(
        'p',
        { class: 'quiet' },
        `What makes it invalid is on line ${line} of this copy, which has a header of its own.`,
      ),
    code(text, (i) => (i + 1 === line ? 'mark' : 'span')),
  ];
}

/**
 * @param {string} id
 * @returns {Promise<Child>}
 */
export async function casePage(id) {
  const c = /** @type {Case} */ (await get(`cases/${id}`));
  const invalid = c.outcomes.some((o) => o.verdict === 'invalid-kernel');
  return [
    title(c.name),
    h('p', { class: 'quiet' }, joined([`Case ${id}`, c.origin, c.file], ' · ')),
    c.suspect &&
      h(
        'p',
        { class: 'notice' },
        prose('It ran when the machine went down; `bugctl retest --suspects` lets it run again.'),
      ),
    section('Newest outcome on each build', outcomeTable(c.outcomes)),
    section(
      'Text',
      c.text === null
        ? empty(
            c.seed === null
              ? c.origin === 'generated'
                ? 'It passed, so its text was not kept.'
                : 'The case was removed.'
              : `Only its seed is kept; \`bugctl generate --seed ${c.seed} --features '${c.features ?? ''}'\` writes it again.`,
          )
        : h('div', { class: 'whole' }, markedText(c.text, invalid ? c.invalid_line : null)),
    ),
  ];
}
