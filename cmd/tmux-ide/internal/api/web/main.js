// Every change of state draws the whole page again, and the patch touches only what differs.
import { patch } from './lib/dom.js';
import { drawWith, redraw } from './lib/draw.js';
import { connect } from './data/connection.js';
import { countNeeds, watchFleet } from './data/fleet.js';
import { keepingFocus } from './ui/focus.js';
import { listenForKeys } from './views/shortcuts.js';
import { shell, title } from './views/shell.js';

const CLOCK_MS = 10_000;

drawWith(() => {
  const project = connect();
  const needs = countNeeds();
  document.title = (needs ? `(${needs}) ` : '') + title(project);
  keepingFocus(() => patch(document.getElementById('app'), shell(project)));
});

addEventListener('hashchange', redraw);
document.addEventListener('visibilitychange', redraw);
setInterval(() => document.hidden || redraw(), CLOCK_MS); // for "3m ago"
listenForKeys();
watchFleet();
redraw();
