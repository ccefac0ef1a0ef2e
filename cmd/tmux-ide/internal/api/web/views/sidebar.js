// The list of projects, and the tools that every page has.
import { connection } from '../data/connection.js';
import { byName, countNeeds, needsOf, refOf } from '../data/fleet.js';
import { h } from '../lib/dom.js';
import { address, route } from '../lib/route.js';
import { theme } from '../lib/theme.js';
import { icon } from '../ui/icons.js';
import { count, dot, iconButton, unseen } from '../ui/parts.js';
import { openPalette } from './palette.js';
import { sessionState } from './session.js';
import { openHelp, switchTheme } from './shortcuts.js';

const CONNECTIONS = {
  connecting: ['unknown', 'Connecting'],
  live: ['live', 'Live'],
  missing: ['live', 'Live'],
  lost: ['warning', 'Reconnecting'],
  expired: ['error', 'Locked'],
};

const needing = (n) => n > 0 && [count(n, 'warn'), unseen(' need you')];

export function sidebar(project) {
  const [state, status] = CONNECTIONS[connection.status];
  return h(
    'aside.sidebar',
    h('a.brand', { href: '#/' }, h('img', { src: '/web/icon.svg', alt: '' }), 'tmux-ide'),
    h(
      'button.jump',
      { type: 'button', onclick: openPalette },
      icon('search'),
      h('span.label', 'Jump to…'),
      h('kbd', 'g'),
    ),
    h(
      'nav',
      { 'aria-label': 'Projects' },
      h(
        'a',
        { href: '#/', 'aria-current': project ? null : 'page' },
        icon('fleet'),
        h('span.label', 'Fleet'),
        needing(countNeeds()),
      ),
      byName().length > 0 && h('h2', 'Projects'),
      byName().map((overview) =>
        h(
          'a',
          {
            key: overview.id,
            href: address(refOf(overview), project && !overview.adopted ? route().view : 'panes'),
            'aria-current': overview.id === project?.overview?.id ? 'true' : null,
          },
          dot(sessionState(overview)),
          h('span.label', overview.name),
          needing(needsOf(overview).length),
        ),
      ),
    ),
    h('footer', { id: 'connection' }, dot(state), status),
  );
}

export function tools() {
  return h(
    'div.tools',
    iconButton('search', 'Jump to…', openPalette, { class: 'narrow-only' }),
    iconButton(theme(), `Theme: ${theme()}`, switchTheme, { id: 'theme' }),
    iconButton('keyboard', 'Keyboard shortcuts', openHelp, { id: 'help', class: 'wide-only' }),
  );
}
