// The frame around every view: the sidebar, the heading, and the state of the connection.
import { connection } from '../data/connection.js';
import { byName } from '../data/fleet.js';
import { h } from '../lib/dom.js';
import { route } from '../lib/route.js';
import { openDialog } from '../ui/dialog.js';
import { icon } from '../ui/icons.js';
import { awaiting, button, command, count, empty, notice } from '../ui/parts.js';
import { fleetView } from './fleet.js';
import { sessionBadge, sessionButton } from './session.js';
import { sidebar, tools } from './sidebar.js';
import { taskDrawer } from './task.js';
import { viewsOf } from './views.js';

const viewOf = (project) => viewsOf(project).find((view) => view.name === route().view);

export function title(project) {
  return [project && viewOf(project)?.label, project ? (project.overview?.name ?? project.ref) : 'Fleet', 'tmux-ide']
    .filter(Boolean)
    .join(' · ');
}

export function shell(project) {
  const { view, params } = route();
  return [
    h('button.skip', { type: 'button', onclick: () => document.querySelector('main').focus() }, 'Skip to the content'),
    sidebar(project),
    h(
      'div.page',
      h('header.top', project ? projectHeading(project) : h('h1', 'Fleet'), tools()),
      project && tabs(project),
      h('div.trouble', { role: 'status' }, trouble()),
      h(
        'main',
        { key: project ? `${project.ref} ${view}` : '', tabindex: -1 },
        project ? content(project) : fleetView(),
      ),
    ),
    project?.overview && params.task && taskDrawer(project, params.task),
    openDialog(),
  ];
}

function projectHeading(project) {
  const { overview, mission } = project;
  return [
    h('a.icon-button.home', { href: '#/', 'aria-label': 'Fleet' }, icon('back')),
    h('h1', { title: overview?.dir }, overview?.name ?? project.ref),
    overview && [sessionBadge(overview), h('span.subtitle', mission?.title), sessionButton(overview)],
  ];
}

function tabs(project) {
  return h(
    'nav.tabs',
    { 'aria-label': 'Views' },
    viewsOf(project).map(({ name, label, tally }) => {
      const [n, tone] = (project.overview && tally?.(project)) ?? [];
      return h(
        'a',
        { key: name, href: project.link(name), 'aria-current': (name === route().view && 'page') || null },
        icon(name),
        h('span.label', label),
        n > 0 && count(n, tone),
      );
    }),
  );
}

function content(project) {
  if (connection.status === 'missing') {
    const [heading, text] =
      byName().filter(({ name }) => name === project.ref).length > 1
        ? [`Several projects are called ${project.ref}`, 'None of them is running. The fleet shows the folder of each.']
        : [
            `There is no project called ${project.ref}`,
            'It may have been renamed or removed. This page opens it if it comes back.',
          ];
    return empty('search', heading, text, h('a.button', { href: '#/' }, 'See the fleet'));
  }
  if (!project.overview) return awaiting();
  return (
    viewOf(project)?.draw(project) ??
    empty(
      'search',
      'There is no such view',
      project.overview.adopted
        ? 'An adopted session has agents and panes, but no tasks.'
        : 'The address may be mistyped.',
      h('a.button', { href: project.link('panes') }, 'See the panes'),
    )
  );
}

function trouble() {
  switch (connection.status) {
    case 'lost':
      return notice(
        'warn',
        h('span.spinner'),
        h(
          'p',
          h('strong', 'Reconnecting.'),
          ' The daemon does not answer, so this may be out of date. ',
          command('tmux-ide dashboard'),
          ' starts it.',
        ),
        button('Try now', connection.retry),
      );
    case 'expired':
      return notice(
        'bad',
        icon('lock'),
        h(
          'p',
          h('strong', 'This page’s token has expired.'),
          ' Run ',
          command('tmux-ide dashboard'),
          ' for a new one, and this page carries on.',
        ),
      );
  }
}
