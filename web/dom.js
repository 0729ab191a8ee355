// Every page is built from these. A string only ever becomes a text node or an attribute's value,
// and the Content-Security-Policy forbids the ways of turning one into markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | unknown[]} Child a list holds more of the same */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/**
 * @param {unknown[]} children lists may nest; false, null and undefined are left out
 * @returns {(Node | string)[]}
 */
function flatten(children) {
  return children
    .flat(Infinity)
    .filter((child) => child !== false && child !== null && child !== undefined)
    .map((child) => (child instanceof Node ? child : String(child)));
}

/**
 * Replaces what an element holds.
 * @template {Element} E
 * @param {E} element
 * @param {...Child} children
 * @returns {E}
 */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of flatten(children)) element.append(child);
  return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @returns {E}
 */
function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== null && value !== undefined)
      element.setAttribute(name, value === true ? '' : String(value));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function h(tag, attributes = {}, ...children) {
  return fill(withAttributes(document.createElement(tag), attributes), children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 * @returns {SVGElement}
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  return fill(withAttributes(element, attributes), children);
}

/**
 * As fill, but the keyboard's focus moves to the new element with the same id or target.
 * @param {HTMLElement} element
 * @param {Child} content
 */
export function redraw(element, content) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  /** @param {Element} e */
  const identity = (e) => e.id || e.getAttribute('href');
  fill(element, content);
  if (!focused) return;
  const successor = [...element.querySelectorAll('a')].find(
    (a) => identity(a) === identity(focused),
  );
  element.tabIndex = -1;
  (successor ?? element).focus({ preventScroll: true });
}
