// The address says all that is shown: #/ is the fleet, and #/PROJECT/VIEW?task=003 a project.
import { drawNow } from './draw.js';

export function route() {
  const [path, query] = location.hash.slice(2).split('?');
  const [project, view] = path.split('/').map(decoded);
  return { project, view: view || 'panes', params: Object.fromEntries(new URLSearchParams(query)) };
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function address(project, view = 'panes', params = {}) {
  const query = String(new URLSearchParams(Object.entries(params).filter(([, value]) => value)));
  return `#/${encodeURIComponent(project)}/${view}${query && '?'}${query}`;
}

/** This address with some parameters changed. An empty one is dropped. */
export function here(changes) {
  const { project, view, params } = route();
  return address(project, view, { ...params, ...changes });
}

export function go(to) {
  if (to !== location.hash) history.pushState(null, '', to);
  drawNow();
}

/** Changes parameters, such as a filter's, without a step for the Back button. */
export function adjust(changes) {
  history.replaceState(null, '', here(changes));
  drawNow();
}
