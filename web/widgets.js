// The blocks that pages share.
import { h } from './dom.js';
import { prose } from './format.js';

/** @typedef {import('./dom.js').Child} Child */

/**
 * @template Row
 * @typedef {object} Column
 * @property {Child} head
 * @property {(row: Row) => Child} cell
 * @property {string} [class] `number`, `wide` (takes the room left) or `extra` (not on a phone)
 * @property {string} [sorted] for aria-sort
 */

/**
 * @template Row
 * @param {string} label
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @returns {HTMLElement}
 */
export function table(label, columns, rows) {
  const heads = columns.map((c) =>
    h('th', { scope: 'col', class: c.class, 'aria-sort': c.sorted }, c.head),
  );
  const body = rows.map((row) =>
    h(
      'tr',
      {},
      columns.map((c) => h('td', { class: c.class }, c.cell(row))),
    ),
  );
  return h(
    'div',
    { class: 'scroll' },
    h('table', { 'aria-label': label }, h('thead', {}, h('tr', {}, heads)), h('tbody', {}, body)),
  );
}

/**
 * @param {string} heading
 * @param {...Child} content
 * @returns {HTMLElement}
 */
export function section(heading, ...content) {
  return h('section', { 'aria-label': heading }, h('h2', {}, heading), content);
}

/**
 * Side by side where there is room.
 * @param {...Child} parts
 * @returns {HTMLElement}
 */
export function beside(...parts) {
  return h('div', { class: 'beside' }, parts);
}

/**
 * @param {[name: string, value: Child][]} pairs those without a value are left out
 * @returns {HTMLElement}
 */
export function facts(pairs) {
  const known = pairs.filter(([, value]) => (Array.isArray(value) ? value.length : value));
  return h(
    'dl',
    {},
    known.map(([name, value]) => [h('dt', {}, name), h('dd', {}, value)]),
  );
}

/**
 * @param {string} message what there is not, and what to do; commands between backticks
 * @param {...Child} more
 * @returns {HTMLElement}
 */
export function empty(message, ...more) {
  return h('p', { class: 'empty' }, prose(message), more);
}

/**
 * @param {unknown} error
 * @returns {HTMLElement}
 */
export function failure(error) {
  const message = error instanceof Error ? error.message : String(error);
  const sentence = message.charAt(0).toUpperCase() + message.slice(1);
  return h('p', { class: 'empty', role: 'alert' }, prose(`${sentence}.`));
}

/**
 * Names the browser's tab too.
 * @param {string} text
 * @returns {HTMLElement}
 */
export function title(text) {
  document.title = `${text} · clbugd`;
  return h('h1', {}, text);
}
