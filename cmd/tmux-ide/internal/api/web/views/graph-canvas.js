// Draws a graph's layout, and lets it be zoomed and dragged.
import { h, memo } from '../lib/dom.js';
import { drawNow, redraw } from '../lib/draw.js';
import { go, here } from '../lib/route.js';
import { moveInLanes } from '../ui/focus.js';
import { icon } from '../ui/icons.js';
import { badge, button, dot, iconButton, stateName, toneOf, unseen } from '../ui/parts.js';
import { NODE } from './graph-layout.js';

const ZOOM = { least: 0.2, legible: 0.8, most: 1.5, step: 1.25 };

let zoom = 1;
let pointed = ''; // the task whose edges stand out

export function zoomControls(layout) {
  return h(
    'div.zoom',
    iconButton('minus', 'Zoom out', () => zoomTo(zoom / ZOOM.step)),
    h('span.faint', `${Math.round(100 * zoom)}%`),
    iconButton('plus', 'Zoom in', () => zoomTo(zoom * ZOOM.step)),
    button('Fit', () => fit(layout, ZOOM.least)),
  );
}

const viewport = () => document.querySelector('.graph');

/** Keeps the middle of the view where it is. */
function zoomTo(wanted) {
  const [view, was] = [viewport(), zoom];
  if (!view) return;
  const middle = [view.scrollLeft + view.clientWidth / 2, view.scrollTop + view.clientHeight / 2];
  zoom = Math.min(Math.max(wanted, ZOOM.least), ZOOM.most);
  drawNow();
  view.scrollTo((middle[0] * zoom) / was - view.clientWidth / 2, (middle[1] * zoom) / was - view.clientHeight / 2);
}

function fit({ width }, least) {
  zoom = Math.max(Math.min((viewport()?.clientWidth ?? width) / width, 1), least);
  redraw();
}

function point({ target }) {
  const id = target.closest('[data-task]')?.dataset.task ?? '';
  if (id !== pointed) redraw();
  pointed = id;
}

export function canvas(layout) {
  const { width, height, edges } = layout;
  return h(
    'div.graph',
    {
      mounted(view) {
        view.addEventListener('focusin', point);
        fit(layout, ZOOM.legible);
        requestAnimationFrame(() =>
          view.querySelector('.node.critical')?.scrollIntoView({ block: 'nearest', inline: 'center' }),
        );
      },
      onkeydown: moveInLanes,
      onpointerover: point,
      onpointermove({ buttons, pointerType, movementX, movementY, currentTarget }) {
        if (buttons === 1 && pointerType === 'mouse') currentTarget.scrollBy(-movementX, -movementY);
      },
    },
    h(
      'div.extent',
      { style: { width: `${Math.floor(width * zoom)}px`, height: `${Math.floor(height * zoom)}px` } },
      h(
        'div.plane',
        { style: { width: `${width}px`, height: `${height}px`, transform: `scale(${zoom})` } },
        backdrop(layout),
        h(
          'svg.edges',
          { width, height, 'aria-hidden': true },
          paths(
            'path.pointed',
            edges.filter(({ from, to }) => from === pointed || to === pointed),
          ),
        ),
        nodes(layout),
      ),
    ),
  );
}

const paths = (selector, edges) => h(selector, { d: edges.map((edge) => edge.d).join('') });
const box = ({ x, y, width, height }) => ({
  left: `${x}px`,
  top: `${y}px`,
  width: `${width}px`,
  height: `${height}px`,
});

const backdrop = memo(({ bands, edges, width, height }) =>
  h(
    'div',
    bands.map(({ milestone, ...place }) =>
      h(
        'div.band',
        { style: box(place) },
        h(
          'h2',
          milestone
            ? [h('span.id', milestone.id), h('span.label', milestone.title), badge(milestone.status)]
            : 'On their own',
        ),
      ),
    ),
    h(
      'svg.edges',
      { width, height, 'aria-hidden': true },
      paths(
        'path',
        edges.filter((edge) => !edge.critical),
      ),
      paths(
        'path.critical',
        edges.filter((edge) => edge.critical),
      ),
    ),
  ),
);

// Tab stops at the top of each column, and the arrows do the rest.
const nodes = memo(({ columns }) =>
  h(
    'div',
    columns.map((column) =>
      h(
        'div',
        { 'data-lane': true },
        column.map(({ node, x, y }, i) =>
          h(
            'button.node',
            {
              key: node.id,
              id: `task-${node.id}`,
              type: 'button',
              tabindex: i ? -1 : 0,
              title: node.title,
              class: node.critical && 'critical',
              style: box({ x, y, ...NODE }),
              'data-stop': true,
              'data-task': node.id,
              'data-state': node.state,
              'data-tone': toneOf(node.state === 'blocked' ? 'todo' : node.state),
              onclick: () => go(here({ task: node.id })),
            },
            h(
              'span.row',
              h('span.id', node.id),
              h('span.state', node.state === 'blocked' ? icon('lock') : dot(node.state), stateName(node.state)),
            ),
            h('span.title', node.title),
            node.critical && unseen(', on the critical path'),
          ),
        ),
      ),
    ),
  ),
);
