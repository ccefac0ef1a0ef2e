// Keys for a pane, to answer a dialog with. They are only buttons, so that no shortcut of the page
// can be taken for an answer.
import { h } from '../lib/dom.js';
import { doubled, toast } from '../ui/toast.js';

const MOVES = { Up: '↑', Down: '↓', Left: '←', Right: '→' };
const LEGENDS = { ...MOVES, Escape: 'Esc', 'C-c': 'Ctrl-C' };
const FEW = ['Escape', 'Up', 'Down', ...'123yn', 'Enter'];
const ALL = ['Escape', 'C-c', 'Tab', ...Object.keys(MOVES), ...'123456789yn', 'Space', 'Enter'];

let queue = Promise.resolve();

/** Keys go in order, and none after one that failed: an Enter must not follow a move that was lost. */
function press(project, paneId, key) {
  const last = (queue = queue.then(() => project.post('/inject', { paneId, key })));
  last.catch((error) => {
    if (queue !== last) return;
    queue = Promise.resolve();
    toast(error.message, 'bad');
  });
}

export function keypad(project, paneId, name, whole) {
  return h(
    'div.keypad',
    { role: 'group', 'aria-label': `Keys for ${name}` },
    (whole ? ALL : FEW).map((key) =>
      h(
        'button',
        {
          key,
          type: 'button',
          'aria-label': MOVES[key] && key,
          onclick: (click) => (MOVES[key] || !doubled(click)) && press(project, paneId, key),
        },
        LEGENDS[key] ?? key,
      ),
    ),
  );
}
