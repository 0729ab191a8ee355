// The two charts. Each has its figures in words beside it, or as its label.
import { svg } from './dom.js';
import { count, duration, number, percent } from './format.js';

const DAY_MS = 86400000;
const DAYS = 30;

/**
 * A bar for each of the last days, as high as that day's share of passes. A dot marks a new build.
 * @param {import('./types.js').Day[]} days
 * @returns {SVGElement}
 */
export function passChart(days) {
  const [step, height] = [6, 24];
  const today = Math.max(
    Math.floor(Date.now() / DAY_MS),
    ...days.map((d) => Date.parse(d.day) / DAY_MS),
  );
  const rates = days.map((d) => d.passed / d.ran);
  const bars = Array.from({ length: DAYS }, (_, i) => {
    const day = days.find((d) => Date.parse(d.day) / DAY_MS === today - DAYS + 1 + i);
    /** @type {(kind: string, y: number, size: number) => SVGElement} */
    const bar = (kind, y, size) =>
      svg('rect', { class: kind, x: i * step, y, width: step - 1.5, height: size });
    if (!day) return bar('unknown', height - 2, 2);
    // A single failure must still show.
    const failed = day.passed < day.ran ? Math.max(1.5, height * (1 - day.passed / day.ran)) : 0;
    return svg(
      'g',
      {},
      svg(
        'title',
        {},
        `${day.day.slice(0, 10)}: ${percent(day.passed, day.ran)} of `,
        count(day.ran, 'outcome'),
        day.new_build && ', new build',
      ),
      bar('failed', 0, failed),
      bar('passed', failed, height - failed),
      day.new_build &&
        svg('circle', { class: 'mark', cx: i * step + 2.25, cy: height + 4, r: 1.75 }),
    );
  });
  const label =
    `Pass rate on ${count(days.length, 'day')}: from ${percent(Math.min(...rates), 1)}` +
    ` to ${percent(Math.max(...rates), 1)}`;
  return svg(
    'svg',
    {
      class: 'chart days',
      viewBox: `0 0 ${DAYS * step} ${height + 6}`,
      role: 'img',
      'aria-label': label,
    },
    bars,
  );
}

/**
 * @param {number[][]} curve pairs of seconds and tokens
 * @param {number} seconds of the whole reduction
 * @returns {SVGElement}
 */
export function reductionChart(curve, seconds) {
  const [left, right, top, bottom] = [46, 400, 10, 110];
  const most = Math.max(1, ...curve.map(([, tokens]) => tokens));
  const [lastTime, least] = curve[curve.length - 1];
  const end = Math.max(seconds, lastTime, 0.1);
  /** @type {(time: number) => number} */
  const x = (time) => left + ((right - left) * time) / end;
  /** @type {(tokens: number) => number} */
  const y = (tokens) => bottom - ((bottom - top) * tokens) / most;
  const steps = curve.map(([time, tokens]) => `H${x(time)}V${y(tokens)}`).join('');
  const line = `M${left},${y(curve[0][1])}${steps}H${right}`;
  /** @type {(atX: number, atY: number, anchor: string, text: string) => SVGElement} */
  const label = (atX, atY, anchor, text) =>
    svg('text', { x: atX, y: atY, 'text-anchor': anchor }, text);
  return svg(
    'svg',
    {
      class: 'chart curve',
      viewBox: '0 0 440 130',
      role: 'img',
      'aria-label': `From ${most} to ${least} tokens in ${duration(end)}`,
    },
    svg('path', { class: 'area', d: `${line}V${bottom}H${left}Z` }),
    svg('path', { class: 'axis', d: `M${left},${top}V${bottom}H${right}` }),
    svg('path', { class: 'trace', d: line }),
    label(left - 6, top + 4, 'end', number(most)),
    label(left - 6, bottom + 4, 'end', '0'),
    label(right + 6, y(least) + 4, 'start', number(least)),
    label(right, bottom + 16, 'end', duration(end)),
  );
}
