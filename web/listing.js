// A page whose state is the query of its URL. Its form and its links change that, and the results
// follow without a reload, so typing is not interrupted and Back undoes each step.
import { h, redraw } from './dom.js';
import { number } from './format.js';
import { returnToPlace } from './place.js';
import { failure } from './widgets.js';

/** @typedef {import('./dom.js').Child} Child */

export const PAGE_SIZE = 50;
const TYPING_PAUSE_MS = 150;

/**
 * @param {string} name
 * @returns {string} from the page's URL; empty if it has none
 */
export function parameter(name) {
  return new URLSearchParams(location.search).getAll(name).join(',');
}

/**
 * @param {string[]} names
 * @returns {URLSearchParams} those parameters of the page's URL, and the page's number, for the API
 */
export function forwarded(names) {
  const query = new URLSearchParams(names.filter(parameter).map((name) => [name, parameter(name)]));
  query.set('limit', String(PAGE_SIZE));
  query.set('offset', String((pageNumber() - 1) * PAGE_SIZE));
  return query;
}

/** @returns {number} from 1 */
function pageNumber() {
  return Math.max(1, Number.parseInt(parameter('page'), 10) || 1);
}

/**
 * @param {Record<string, string>} changes an empty value removes its parameter
 * @returns {string} this page's URL with them, at its first page unless they say otherwise
 */
export function urlWith(changes) {
  const query = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries({ page: '', ...changes })) {
    if (value) query.set(name, value);
    else query.delete(name);
  }
  return `${location.pathname}${String(query) && '?'}${query}`;
}

/**
 * @param {number} shown rows on this page
 * @param {boolean} more
 * @param {number} [total]
 * @returns {HTMLElement}
 */
export function pager(shown, more, total) {
  const page = pageNumber();
  const before = (page - 1) * PAGE_SIZE;
  /** @type {(id: string, text: string, to: number) => HTMLElement} */
  const link = (id, text, to) =>
    h('a', { id, class: 'button', href: urlWith({ page: to > 1 ? String(to) : '' }) }, text);
  return h(
    'nav',
    { class: 'pager', 'aria-label': 'Paging' },
    h(
      'span',
      { class: 'quiet' },
      `${number(before + 1)}–${number(before + shown)}`,
      total !== undefined && ` of ${number(total)}`,
    ),
    page > 1 && link('previous', '← Previous', page - 1),
    more && link('next', 'Next →', page + 1),
  );
}

/**
 * @param {string} label
 * @returns {HTMLElement} the field for `q`, which the key / jumps to
 */
export function searchField(label) {
  const input = h('input', {
    type: 'search',
    name: 'q',
    placeholder: label,
    'aria-label': label,
    'aria-keyshortcuts': '/',
    maxlength: 200,
    autocomplete: 'off',
  });
  document.addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target === input || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    input.focus();
  });
  return input;
}

/**
 * @param {string} label
 * @param {string} name
 * @param {string[][]} options each a value and its text, or one word for both
 * @returns {HTMLElement}
 */
export function choice(label, name, options) {
  return h(
    'label',
    {},
    h('span', {}, label),
    h(
      'select',
      { name },
      options.map(([value, text]) => h('option', { value }, text ?? value)),
    ),
  );
}

/** @param {HTMLFormElement} form */
function showParameters(form) {
  for (const input of form.querySelectorAll('input')) input.value = parameter(input.name);
  for (const select of form.querySelectorAll('select')) {
    const value = parameter(select.name);
    // A URL may name what the list lacks, such as two outcomes.
    if (value && ![...select.options].some((option) => option.value === value))
      select.append(h('option', { value }, value));
    select.value = value || (select.options[0]?.value ?? '');
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {() => void} update
 */
function followForm(form, update) {
  let timer = 0;
  let typing = false;
  addEventListener('popstate', () => {
    clearTimeout(timer);
    typing = false;
  });
  form.addEventListener('submit', (event) => event.preventDefault());
  form.addEventListener('focusout', () => (typing = false));
  form.addEventListener('input', (event) => {
    const typed = event.target instanceof HTMLInputElement;
    clearTimeout(timer);
    timer = setTimeout(
      () => {
        const values = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
        // One search is one step of the history, however many keys it takes.
        history[typed && typing ? 'replaceState' : 'pushState'](
          null,
          '',
          urlWith(Object.fromEntries(values)),
        );
        typing = typed;
        update();
      },
      typed ? TYPING_PAUSE_MS : 0,
    );
  });
}

/**
 * @param {HTMLElement} results
 * @param {() => Promise<void>} update
 */
function followLinks(results, update) {
  results.addEventListener('click', async (event) => {
    const link = event.target instanceof Element && event.target.closest('a');
    const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (!link || link.pathname !== location.pathname || modified) return;
    event.preventDefault();
    history.pushState(null, '', link.getAttribute('href'));
    await update();
    scrollTo(0, 0);
  });
}

/**
 * @param {Child[]} fields
 * @param {() => Promise<Child>} draw gives the results for the page's URL
 * @returns {Promise<Child>}
 */
export async function listing(fields, draw) {
  const form = h('form', { class: 'filters', role: 'search' }, fields);
  const results = h('div');
  let newest = 0;
  const update = async () => {
    const turn = ++newest;
    results.setAttribute('aria-busy', 'true');
    const content = await draw().catch(failure);
    if (turn !== newest) return;
    redraw(results, content);
    results.removeAttribute('aria-busy');
  };
  const followUrl = () => {
    showParameters(form);
    return update();
  };
  followForm(form, update);
  followLinks(results, followUrl);
  addEventListener('popstate', () => followUrl().then(returnToPlace));
  await followUrl();
  return [form, results];
}
