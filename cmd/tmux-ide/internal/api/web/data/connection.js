// The one stream that a tab holds, for what its address shows. A hidden tab holds none, as a
// browser has only six connections for all its tabs.
import { redraw } from '../lib/draw.js';
import { address, route } from '../lib/route.js';
import { follow } from '../lib/stream.js';
import { hearFleet } from './fleet.js';
import { Project } from './project.js';

/** Its status is connecting, live, lost, expired or missing. */
export const connection = { status: 'connecting', retry: () => stream?.retry() };

let project = null;
let stream = null;
let following = '';

export const currentProject = () => project;

/** Brings the stream in line with the address, and returns the project that is shown, if any. */
export function connect() {
  const { project: name, view, params } = route();
  if (name !== project?.ref) {
    project?.chat.show(null);
    project = name ? new Project(name) : null;
  }
  if (project?.overview && ![project.overview.name, project.overview.id].includes(name)) {
    project.ref = project.overview.id; // it has been renamed
    history.replaceState(null, '', address(project.ref, view, params));
  }
  const screens = new URLSearchParams({ project: 1, target: params.pane ?? params.window ?? '' });
  const path = view === 'panes' ? `/screens?${screens}` : '/stream';
  const wanted = document.hidden ? '' : `${name}${path}`;
  if (wanted !== following) {
    stream?.close();
    following = wanted;
    if (connection.status === 'missing') connection.status = 'connecting';
    stream = wanted ? follow(project ? projectSource(project, path) : fleetSource) : null;
  }
  const chatting = view === 'chat' && !document.hidden && connection.status === 'live' && project?.overview;
  project?.chat.show(chatting ? (params.thread ?? '') : null);
  return project;
}

function report(status) {
  connection.status = status;
  redraw();
}

const fleetSource = { url: () => '/api/events', hear: hearFleet, report };

const projectSource = (p, path) => ({
  url: () => p.path + path,
  hear: (name, data) => p.hear(name, data),
  report,
  get lastID() {
    return p.lastID;
  },
  set lastID(id) {
    p.lastID = id;
  },
});
