// The dependencies between tasks, with the critical path marked.
import { resource } from '../lib/api.js';
import { h, memo } from '../lib/dom.js';
import { matcher, plural } from '../lib/format.js';
import { here, route } from '../lib/route.js';
import { icon } from '../ui/icons.js';
import { awaiting, empty, notice, searchBox, segments } from '../ui/parts.js';
import { milestoneFilter, newTaskButton } from './board.js';
import { canvas, zoomControls } from './graph-canvas.js';
import { layOut } from './graph-layout.js';

const MOST_STEPS = 8; // of the critical path that are named
const FILTERS = { '': () => true, open: (node) => node.state !== 'done', critical: (node) => node.critical };

const layoutOf = memo((graph, show, milestone, search) => {
  const matches = matcher(search);
  const nodes = graph.nodes.filter(
    (node) =>
      (FILTERS[show] ?? FILTERS[''])(node) &&
      (!milestone || node.milestone === milestone) &&
      matches(node.id, node.title),
  );
  const ids = new Set(nodes.map((node) => node.id));
  return layOut(
    nodes,
    graph.edges.filter(({ from, to }) => ids.has(from) && ids.has(to)),
    graph.milestones,
  );
});

export function graphView(project) {
  if (!project.tasks.size) {
    return empty(
      'graph',
      'No dependencies to draw',
      'Give tasks others to depend on, and this shows their order and the longest chain.',
      newTaskButton(project),
    );
  }
  const { data: graph, error } = resource(`${project.path}/graph`, project.boardVersion);
  if (!graph) return awaiting(error);
  const { show, milestone, q } = route().params;
  const layout = layoutOf(graph, show, milestone, q);
  return [
    h(
      'div.toolbar',
      searchBox('Search tasks'),
      milestoneFilter(project),
      segments('Show', 'show', [
        ['', 'All'],
        ['open', 'Unfinished'],
        ['critical', 'Critical'],
      ]),
      zoomControls(layout),
    ),
    criticalPath(graph),
    graph.cycles.map((cycle) =>
      notice('bad', icon('alert'), `These wait for each other: ${[...cycle, cycle[0]].join(' → ')}`),
    ),
    layout.columns.length ? canvas(layout) : empty('search', 'No task matches', 'Try another search or filter.'),
  ];
}

function criticalPath({ criticalPath: path }) {
  return (
    path.length > 0 &&
    h(
      'p.critical-path',
      h('strong', 'Critical path'),
      h('span.faint', plural(path.length, 'task')),
      path.slice(0, MOST_STEPS).map((id, i) => [i > 0 && '→', h('a.id', { href: here({ task: id }) }, id)]),
      path.length > MOST_STEPS && '→ …',
    )
  );
}
