// Jump to a project, a view, a pane or a task by typing part of its name.
import { currentProject } from '../data/connection.js';
import { byName, refOf } from '../data/fleet.js';
import { h } from '../lib/dom.js';
import { drawNow } from '../lib/draw.js';
import { matcher } from '../lib/format.js';
import { address, go, here } from '../lib/route.js';
import { dialog, open } from '../ui/dialog.js';
import { icon } from '../ui/icons.js';
import { viewsOf } from './views.js';

const MOST = 10;

/** Each is [icon, label, kind, a function that gives its address]. */
function places() {
  const project = currentProject();
  const projects = [
    ['fleet', 'Fleet', 'view', () => '#/'],
    ...byName().map((overview) => ['fleet', overview.name, 'project', () => address(refOf(overview))]),
  ];
  if (!project?.overview) return projects;
  return [
    ...viewsOf(project).map(({ name, label }) => [name, label, 'view', () => project.link(name)]),
    ...projects,
    ...project.panes.map((pane) => ['panes', pane.title, 'pane', () => project.link('panes', { pane: pane.id })]),
    ...[...project.tasks.values()].map((task) => [
      'board',
      `${task.id} ${task.title}`,
      'task',
      () => here({ task: task.id }),
    ]),
  ];
}

export function openPalette() {
  let search = '';
  let chosen = 0;
  open((close) => {
    const matches = matcher(search);
    const found = places()
      .filter(([, label]) => matches(label))
      .slice(0, MOST);
    const pick = (place) => {
      close();
      go(place[3]());
    };
    return dialog(
      { title: 'Jump to', close, key: 'palette', class: 'palette' },
      h(
        'label',
        icon('search'),
        h('input', {
          role: 'combobox',
          'aria-label': 'Jump to',
          'aria-expanded': true,
          'aria-controls': 'places',
          autocomplete: 'off',
          'aria-activedescendant': found[chosen] && `place-${chosen}`,
          placeholder: 'Jump to a project, view, pane or task',
          oninput({ target }) {
            [search, chosen] = [target.value, 0];
            drawNow();
          },
          onkeydown(event) {
            const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
            if (step === undefined || !found.length) return;
            event.preventDefault();
            chosen = (chosen + step + found.length) % found.length;
            if (step) drawNow();
            else pick(found[chosen]);
          },
        }),
      ),
      h(
        'ul',
        { id: 'places', role: 'listbox', 'aria-label': 'Places' },
        found.map((place, i) =>
          h(
            'li',
            { id: `place-${i}`, role: 'option', 'aria-selected': i === chosen, onclick: () => pick(place) },
            icon(place[0]),
            h('span.label', place[1]),
            h('span.faint', place[2]),
          ),
        ),
      ),
      !found.length && h('p.nothing', 'Nothing has that name.'),
    );
  });
}
