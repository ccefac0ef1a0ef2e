// Line icons, each one path on a grid of 24.
import { h } from '../lib/dom.js';

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const box = (x, y, w, tall) =>
  `M${x + 2} ${y}h${w - 4}q2 0 2 2v${tall - 4}q0 2-2 2h${4 - w}q-2 0-2-2v${4 - tall}q0-2 2-2`;

const PATHS = {
  alert: 'M12 4l9 16H3zM12 10v4M12 17v.1',
  back: 'M19 12H5M11 6l-6 6 6 6',
  board: box(3, 4, 5, 16) + box(9.5, 4, 5, 10) + box(16, 4, 5, 13),
  chat: 'M6 4h12q3 0 3 3v7q0 3-3 3h-7l-5 4v-4q-3 0-3-3V7q0-3 3-3',
  check: 'M5 12.5l4.5 4.5L19 7',
  clock: `${ring(12, 12, 9)}M12 7v5l3 2`,
  close: 'M6 6l12 12M18 6L6 18',
  dark: 'M20 14.5A8.5 8.5 0 0 1 9.5 4a8.5 8.5 0 1 0 10.5 10.5',
  edit: 'M4 20l1-4.5L16 4.5 19.5 8l-11 11zM13.5 7l3.5 3.5',
  events: 'M3 12h4l3-8 4 16 3-8h4',
  expand: 'M14 4h6v6M20 4l-6 6M10 20H4v-6M4 20l6-6',
  file: 'M6 3h8l5 5v13H6zM14 3v5h5',
  fleet: box(3.5, 3.5, 7, 7) + box(13.5, 3.5, 7, 7) + box(3.5, 13.5, 7, 7) + box(13.5, 13.5, 7, 7),
  graph: `${ring(5, 12, 2.5)}${ring(19, 5.5, 2.5)}${ring(19, 18.5, 2.5)}M7.5 12c5 0 4-6.5 9-6.5M7.5 12c5 0 4 6.5 9 6.5`,
  host: `${box(3, 4, 18, 7)}${box(3, 13, 18, 7)}M7 7.5h.1M7 16.5h.1`,
  keyboard: `${box(2, 6, 20, 13)}M6 10h.1M10 10h.1M14 10h.1M18 10h.1M8 15h8`,
  light: `${ring(12, 12, 4)}M12 2.5v2M12 19.5v2M2.5 12h2M19.5 12h2M5 5l1.5 1.5M17.5 17.5L19 19M5 19l1.5-1.5M17.5 6.5L19 5`,
  lock: `${box(5, 10, 14, 11)}M8 10V7a4 4 0 0 1 8 0v3`,
  metrics: 'M4 4v16h17M9 16v-4M13.5 16V7M18 16v-6',
  minus: 'M5 12h14',
  mission: 'M5 21V4h14l-3 4.5 3 4.5H5',
  panes: `${box(3, 4, 18, 16)}M11 4v16M11 12h10`,
  pause: 'M9 5v14M15 5v14',
  plan: 'M4 7h6M7 4v6M4 17h6M14 7h6M14 12h6M14 17h6',
  play: 'M7 4.5v15l12-7.5z',
  plus: 'M12 5v14M5 12h14',
  retry: 'M4 5v5h5M4.5 10a8 8 0 1 1 .3 5',
  search: `${ring(11, 11, 6.5)}M16 16l4.5 4.5`,
  send: 'M12 19V5M6 11l6-6 6 6',
  shrink: 'M20 10h-6V4M14 10l6-6M4 14h6v6M10 14l-6 6',
  stop: box(6, 6, 12, 12),
  system: `${box(3, 4, 18, 12)}M12 16v4M8 20h8`,
  trash: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5',
};

const ICONS = Object.fromEntries(
  Object.entries(PATHS).map(([name, d]) => [
    name,
    h('svg.icon', { viewBox: '0 0 24 24', 'aria-hidden': true }, h('path', { d })),
  ]),
);

export const icon = (name) => ICONS[name];
