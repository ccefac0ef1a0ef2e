// A session's windows, with one of them drawn to scale.
import { needsAnswer, needsOf } from '../data/fleet.js';
import { h } from '../lib/dom.js';
import { route } from '../lib/route.js';
import { icon } from '../ui/icons.js';
import { awaiting, command, empty, notice } from '../ui/parts.js';
import { placeOf, waitName } from './needs.js';
import { pane, remoteAgent } from './pane.js';
import { sessionButton } from './session.js';

// The least that a pane gets, in pixels. A window that cannot give it scrolls.
const LEAST_WIDTH = 170;
const LEAST_HEIGHT = 130;

export function panesView(project) {
  const { overview, screens } = project;
  if (!overview.running) {
    return empty(
      'panes',
      'This project is not running',
      ['Launch it here, or run ', command('tmux-ide'), ' in its folder, to see its panes live.'],
      sessionButton(overview),
    );
  }
  const shown = screens.windows?.find((window) => window.id === screens.shown);
  if (!shown) return awaiting();
  const zoomed = shown.panes.find((place) => place.id === route().params.pane);
  const remote = overview.agents.filter((agent) => !agent.paneId);
  return [
    h(
      'div.toolbar',
      h(
        'nav.windows',
        { 'aria-label': 'Windows' },
        screens.windows.map((window) => windowTab(project, window, window === shown)),
      ),
      firstNeed(project),
    ),
    h(
      'div.scroller.workspace',
      h(
        'div.stage',
        { class: zoomed && 'zoomed', style: zoomed ? {} : leastSize(shown) },
        (zoomed ? [zoomed] : shown.panes).map((place) =>
          h('div.place', { key: place.id, style: placed(shown, place) }, pane(project, place.id, Boolean(zoomed))),
        ),
      ),
      remote.length > 0 &&
        !zoomed &&
        h(
          'section.remote',
          h('h2', 'On other machines'),
          h(
            'div',
            remote.map((agent) => remoteAgent(project, agent)),
          ),
        ),
    ),
  ];
}

// Each pane takes the border to its right and below, so that they tile.
const share = (cells, of) => `${(100 * cells) / (of + 1)}%`;

function leastSize({ width, height, panes }) {
  const least = (pixels, whole, side) =>
    `${Math.min(Math.round((pixels * whole) / Math.min(...panes.map((place) => place[side]))), 10 * pixels)}px`;
  return {
    '--least-width': least(LEAST_WIDTH, width, 'width'),
    '--least-height': least(LEAST_HEIGHT, height, 'height'),
  };
}

const placed = (window, { x, y, width, height }) => ({
  left: share(x, window.width),
  top: share(y, window.height),
  width: share(width + 1, window.width),
  height: share(height + 1, window.height),
});

function windowTab(project, window, current) {
  const tone = (agent) => (needsAnswer(agent) ? 'warn' : agent?.isBusy ? 'busy' : null);
  return h(
    'a',
    { key: window.id, href: project.link('panes', { window: window.id }), 'aria-current': current ? 'true' : null },
    h(
      'span.miniature',
      window.panes.map((place) =>
        h('span', { style: placed(window, place), 'data-tone': tone(project.agentIn(place.id)) }),
      ),
    ),
    window.name,
  );
}

function firstNeed(project) {
  const [need, ...more] = needsOf(project.overview);
  return (
    need &&
    notice(
      'warn',
      icon('alert'),
      h(
        'a.label',
        { href: placeOf(project.ref, need)[0] },
        h('strong', waitName(need)),
        need.reason.replace(/^(it )?/, (it) => (it ? ' ' : ': ')),
      ),
      more.length > 0 && h('a.link', { href: project.link('plan') }, `${more.length} more`),
    )
  );
}
