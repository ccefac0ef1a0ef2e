// Charts. Their shapes stretch to any width, and their labels are text beside them.
import { h } from '../lib/dom.js';

export function figure(label, value, note, tone) {
  return h(
    'div.figure',
    { 'data-tone': tone },
    h('span.faint', label),
    h('strong', value.toLocaleString('en')),
    h('span.faint.label', note),
  );
}

/** Series are {label, tone}. */
export const legend = (series) =>
  h(
    'ul.legend',
    series.map(({ label, tone }) => h('li', h('span.dot', { 'data-tone': tone }), label)),
  );

/** The least round, even number that is no less, so that half of it is whole. */
function ceiling(most) {
  const unit = 10 ** Math.max(Math.floor(Math.log10(most || 1)) - 1, 0) * (most > 20 ? 10 : 2);
  return Math.max(Math.ceil(most / unit), 1) * unit;
}

export const axis = (labels) =>
  h(
    'div.axis',
    { 'aria-hidden': true },
    labels.map((label) => h('span', label)),
  );

/** Points are {tip}, and each gets an equal part of the width. */
function plot({ summary, top, labels, points }, shapes, columnOf) {
  return h(
    'div.chart',
    { role: 'img', 'aria-label': summary },
    h(
      'div.scale',
      [top, top / 2, 0].map((n) => h('span', n)),
    ),
    h(
      'div.plot',
      shapes,
      points.map((point, i) =>
        h('div.sample', { 'data-tip': point.tip, class: i > points.length / 2 && 'late' }, columnOf?.(point)),
      ),
    ),
    axis(labels),
  );
}

/** Each point has the value at its end, and the chart has that at its start. */
export function areaChart(chart) {
  const { points } = chart;
  const top = ceiling(Math.max(...points.map((point) => point.value)));
  const line = `M0 ${top - Math.min(chart.start, points[0].value)}${points.map((point, i) => `L${i + 1} ${top - point.value}`).join('')}`;
  return plot(
    { ...chart, top },
    h(
      'svg',
      { viewBox: `0 0 ${points.length} ${top}`, preserveAspectRatio: 'none' },
      h('path.area', { d: `${line}V${top}H0z` }),
      h('path.curve', { d: line }),
    ),
  );
}

const total = (values) => values.reduce((sum, n) => sum + n, 0);

/** Each point has values, one for each series, which stand on each other. */
export function columnChart(chart, series) {
  const top = ceiling(Math.max(...chart.points.map((point) => total(point.values))));
  return plot({ ...chart, top }, null, ({ values }) =>
    values.map((n, i) => n > 0 && h('span', { 'data-tone': series[i].tone, style: { height: `${(100 * n) / top}%` } })),
  );
}

/** Rows are {label, values, text}. The longest fills the width, unless `whole` says what does. */
export function barChart(rows, series, word, whole = Math.max(...rows.map((row) => total(row.values)))) {
  return h(
    'div.bars',
    rows.map(({ label, values, text }) => [
      h('span.label', label),
      h(
        'div.bar',
        values.map(
          (n, i) =>
            n > 0 &&
            h('span', {
              'data-tone': series[i].tone,
              title: `${series[i].label}: ${word(n)}`,
              style: { width: `${(100 * n) / whole}%` },
            }),
        ),
      ),
      h('span.value', text),
    ]),
  );
}
