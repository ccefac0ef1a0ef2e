// The keys that work on every page, and the sheet that lists them.
import { currentProject } from '../data/connection.js';
import { h } from '../lib/dom.js';
import { redraw } from '../lib/draw.js';
import { go } from '../lib/route.js';
import { setTheme, theme, THEMES } from '../lib/theme.js';
import { dialog, dialogHeader, open } from '../ui/dialog.js';
import { openPalette } from './palette.js';
import { editTask } from './task-form.js';
import { viewsOf } from './views.js';

export function switchTheme() {
  setTheme(THEMES[(THEMES.indexOf(theme()) + 1) % THEMES.length]);
  redraw();
}

const focus = (selector) => document.querySelector(selector)?.focus();

const KEYS = {
  '?': ['Show these shortcuts', openHelp],
  g: ['Jump to a project, view or task', () => openPalette()],
  0: ['Go to the fleet', () => go('#/')],
  n: ['New task', (project) => project?.overview && !project.overview.adopted && editTask(project)],
  '/': ['Search this view', () => focus('#search')],
  i: ['Write to a pane, or in the chat', () => focus('.composer textarea')],
  j: ['Go to the first task', () => focus('[data-stop]')],
  t: ['Switch the theme', switchTheme],
};

const OTHER_KEYS = [
  [['1', '…', '8'], 'Go to a view of the project'],
  [['←', '↓', '↑', '→'], 'Move between tasks; also h j k l'],
  [['Enter'], 'Open a task, or send a message'],
  [['Shift', 'Enter'], 'Start a new line'],
  [['Ctrl', 'Enter'], 'Save a form'],
  [['Esc'], 'Close a dialog, or leave a box'],
];

// Single letters get in the way of speech input, so they can be turned off.
const lettersOff = () => localStorage.getItem('shortcuts') === 'off';

export function openHelp() {
  const rows = [...Object.entries(KEYS).map(([key, [text]]) => [[key], text]), ...OTHER_KEYS];
  open((close) =>
    dialog(
      { title: 'Keyboard shortcuts', close, key: 'help' },
      dialogHeader(close, h('h2', 'Keyboard shortcuts')),
      h(
        'dl.shortcuts',
        { tabindex: -1, autofocus: true },
        rows.map(([keys, text]) =>
          h(
            'div',
            h('dt', text),
            h(
              'dd',
              keys.map((key) => (key === '…' ? key : h('kbd', key))),
            ),
          ),
        ),
      ),
      h(
        'footer',
        h(
          'label.tick',
          h('input', {
            type: 'checkbox',
            checked: !lettersOff(),
            onchange: ({ target }) => localStorage.setItem('shortcuts', target.checked ? 'on' : 'off'),
          }),
          'Use single keys as shortcuts',
        ),
      ),
    ),
  );
}

export function listenForKeys() {
  document.addEventListener('keydown', (event) => {
    if (event.defaultPrevented || event.isComposing || event.altKey || document.querySelector('dialog[open]')) return;
    const run = shortcutFor(event);
    if (!run) return;
    event.preventDefault();
    run(currentProject());
  });
}

function shortcutFor({ key, ctrlKey, metaKey, target }) {
  if (ctrlKey || metaKey) return key === 'k' && KEYS.g[1];
  if (target.matches('input, textarea, select')) return key === 'Escape' && (() => focus('main'));
  if (lettersOff()) return null;
  const project = currentProject();
  const view = project && /^[1-9]$/.test(key) && viewsOf(project)[key - 1];
  return view ? () => go(project.link(view.name)) : KEYS[key]?.[1];
}
