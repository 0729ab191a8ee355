// Back returns to where the reader was. The browser cannot see to that: when it tries, the page
// has not been drawn yet.

const PAUSE_MS = 100;

history.scrollRestoration = 'manual';

/** Notes the place in the history's present entry. */
export function notePlace() {
  history.replaceState({ x: scrollX, y: scrollY }, '');
}

export function returnToPlace() {
  if (history.state) scrollTo(history.state.x, history.state.y);
}

/** From now on. Browsers limit how often the history may change, so not at every scroll. */
export function keepPlace() {
  let timer = 0;
  addEventListener('scroll', () => {
    clearTimeout(timer);
    timer = setTimeout(notePlace, PAUSE_MS);
  });
  addEventListener('popstate', () => clearTimeout(timer));
  addEventListener('click', notePlace, { capture: true });
}
