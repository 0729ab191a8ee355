// Small values as people read them.
import { h } from './dom.js';

/** @typedef {import('./dom.js').Child} Child */

export const FAILURES = ['wrong', 'crash', 'hang', 'build-error', 'api-error'];

/** A word's tone gives its colour, and its sign says the same without one. */
const LOOKS = /** @type {[tone: string, sign: string, words: string][]} */ ([
  ['good', '✓', 'pass passes fixed sent ok approved'],
  ['bad', '≠', 'wrong'],
  ['bad', '✕', 'crash fails broke refused failing'],
  ['bad', '∞', 'hang'],
  ['bad', '!', 'build-error api-error'],
  ['bad', '●', 'open opened reopened driver-bug'],
  ['bad', '↺', 'regressed'],
  ['warn', '○', 'new found pending held'],
  ['warn', '?', 'inconclusive unsettled'],
  ['warn', '△', 'invalid-kernel changed differ absent stopped'],
  ['busy', '▸', 'sweeping fuzzing reducing retesting delivering starting'],
  ['plain', '=', 'duplicate joined'],
]);

/**
 * @param {string} word an outcome, a verdict, a status, an event or a state
 * @param {string} [text] shown in its place
 * @returns {HTMLElement}
 */
export function badge(word, text = word) {
  const [tone, sign] = LOOKS.find((look) => look[2].split(' ').includes(word)) ?? ['plain', '–'];
  return h('span', { class: `badge ${tone}` }, h('span', { 'aria-hidden': 'true' }, sign), text);
}

/**
 * @param {number} n
 * @returns {string}
 */
export function number(n) {
  return n.toLocaleString('en');
}

/**
 * @param {number} n
 * @param {string} noun
 * @returns {string} "1 case", "2 cases"
 */
export function count(n, noun) {
  return `${number(n)} ${noun}${n === 1 ? '' : 's'}`;
}

/**
 * @param {number} part
 * @param {number} whole
 * @returns {string} never 100% while something is missing
 */
export function percent(part, whole) {
  return `${Math.floor((1000 * part) / whole) / 10}%`;
}

/**
 * @param {number} seconds
 * @returns {string}
 */
export function duration(seconds) {
  if (seconds < 10) return `${Math.round(seconds * 10) / 10} s`;
  if (seconds < 120) return `${Math.round(seconds)} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return seconds < 172800
    ? `${Math.round(seconds / 3600)} h`
    : `${Math.round(seconds / 86400)} days`;
}

/**
 * @param {string} time
 * @returns {HTMLElement} how long ago it was; after a month, its date
 */
export function ago(time) {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  let text = time.slice(0, 10);
  if (Math.abs(seconds) < 60) text = 'just now';
  else if (seconds > 0 && seconds < 30 * 86400)
    text = `${seconds < 120 ? '1 min' : duration(seconds)} ago`;
  return h('time', { datetime: time, title: time }, text);
}

/**
 * @param {string} message with commands between backticks
 * @returns {Child[]}
 */
export function prose(message) {
  return message.split(/`([^`]*)`/).map((part, i) => (i % 2 ? h('code', {}, part) : part));
}

/**
 * @param {Child[]} items
 * @param {string} separator
 * @returns {Child[]} without the empty ones
 */
export function joined(items, separator) {
  return items.filter(Boolean).map((item, i) => [i > 0 && separator, item]);
}

/**
 * @param {Child} content
 * @returns {HTMLElement}
 */
export function quiet(content) {
  return h('span', { class: 'quiet' }, content);
}

/**
 * @param {{version: string, digest: string}} build
 * @returns {Child} two builds may have one version, so it has the start of the hash too
 */
export function buildName(build) {
  return [build.version, ' ', h('code', { class: 'quiet' }, build.digest.slice(0, 7))];
}

/**
 * @param {number} id
 * @param {string} [text]
 * @returns {HTMLElement}
 */
export function bugLink(id, text = `#${id}`) {
  return h('a', { href: `/bugs/${id}` }, text);
}

/**
 * @param {string} outcome
 * @param {?number} bug
 * @returns {HTMLElement} a link, if it shows a bug
 */
export function outcomeBadge(outcome, bug) {
  return bug ? h('a', { href: `/bugs/${bug}` }, badge(outcome, `${outcome} #${bug}`)) : badge(outcome);
}

/**
 * @param {string} driver
 * @param {{stage: ?string, pass: ?string}} culprit
 * @returns {string} of the list of its bugs
 */
export function culpritUrl(driver, { stage, pass }) {
  const query = { driver, stage: stage ?? 'unknown', pass: pass ?? 'unknown' };
  return `/bugs?${new URLSearchParams(query)}`;
}

/**
 * @param {{case: number, name: string}} row
 * @returns {HTMLElement}
 */
export function caseLink(row) {
  return h('a', { href: `/cases/${row.case}` }, row.name);
}
