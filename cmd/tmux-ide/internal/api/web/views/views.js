// The views of a project, in the order of their number keys.
import { boardView } from './board.js';
import { chatView } from './chat.js';
import { eventsView } from './events.js';
import { graphView } from './graph.js';
import { metricsView } from './metrics.js';
import { missionView } from './mission.js';
import { panesView } from './panes.js';
import { planView } from './plan.js';

const openTasks = ({ overview: { stats } }) => [stats.totalTasks - stats.doneTasks];
const troubles = ({ overview, plan }) =>
  overview.errors ? [overview.errors, 'bad'] : [plan.held ? plan.waiting.length : 0, 'warn'];

const VIEWS = [
  { name: 'panes', label: 'Panes', draw: panesView },
  { name: 'board', label: 'Board', draw: boardView, files: true, tally: openTasks },
  { name: 'graph', label: 'Graph', draw: graphView, files: true },
  { name: 'mission', label: 'Mission', draw: missionView, files: true },
  { name: 'metrics', label: 'Metrics', draw: metricsView, files: true },
  { name: 'plan', label: 'Plan', draw: planView, tally: troubles },
  { name: 'events', label: 'Events', draw: eventsView },
  { name: 'chat', label: 'Chat', draw: chatView, files: true },
];

/** An adopted session has no folder, and so no tasks and nothing to chat about. */
export const viewsOf = (project) => VIEWS.filter((view) => !view.files || !project.overview?.adopted);
