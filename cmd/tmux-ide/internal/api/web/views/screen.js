// A terminal's screen, from the styled runs that the server makes of it.
import { h } from '../lib/dom.js';

const STYLES = ['bold', 'dim', 'italic', 'underline', 'strike'];
const drawn = new WeakMap(); // by row

const colour = (name) => name && (name.startsWith('#') ? name : `var(--ansi-${name})`);

function runView(run) {
  const [fg, bg] = [colour(run.fg), colour(run.bg)];
  return h(
    'span',
    {
      class: STYLES.filter((name) => run[name]).join(' '),
      style: {
        '--cells': run.cells,
        '--fg': run.reverse ? (bg ?? 'var(--terminal)') : fg,
        background: run.reverse ? (fg ?? 'var(--terminal-text)') : bg,
      },
    },
    run.text,
  );
}

function rowView(row) {
  if (!drawn.has(row)) drawn.set(row, h('div.line', row.map(runView)));
  return drawn.get(row);
}

/** It leaves out the blank rows at the end, so that what is in sight is the latest output. */
export function screenView(screen, name) {
  const { rows = [], width = 80, cursor } = screen ?? {};
  const used =
    Math.max(
      rows.findLastIndex((row) => row.length),
      cursor?.y ?? 0,
    ) + 1;
  return h(
    'div.screen',
    { role: 'group', tabindex: 0, 'aria-label': `Screen of ${name}` },
    h(
      'div.cells',
      { style: { '--columns': width } },
      rows.slice(0, used).map(rowView),
      cursor && h('span.cursor', { style: { '--x': Math.min(cursor.x, width - 1), '--y': cursor.y } }),
    ),
  );
}
