// Calls to the server. The cookie carries the token.
import { redraw } from './draw.js';

/** Throws an Error that is worded for the user. */
export async function request(method, path, body) {
  let response;
  try {
    response = await fetch(path, { method, body: body && JSON.stringify(body) });
  } catch {
    throw new Error('The daemon does not answer.');
  }
  const answer = await response.json().catch(() => ({}));
  if (response.status === 401) throw new Error('The token has expired. Run tmux-ide dashboard for a new one.');
  if (!response.ok) throw new Error(answer.error ?? response.statusText);
  return answer;
}

const REST_MS = 400;
const RETRY_MS = 3000;
const KEPT = 24;
const resources = new Map();

/**
 * What a GET last gave, as {data, error}, for a view to call while it draws. It is asked for
 * again when `version` is another, but never twice at once, nor without a rest in between.
 */
export function resource(path, version) {
  const held = resources.get(path) ?? {};
  resources.delete(path);
  resources.set(path, held);
  if (resources.size > KEPT) resources.delete(resources.keys().next().value);
  if (held.version !== version && !held.busy && !document.hidden) load(path, held, version);
  return held;
}

async function load(path, held, version) {
  Object.assign(held, { version, busy: true });
  try {
    Object.assign(held, { data: await request('GET', path), error: null });
  } catch (error) {
    Object.assign(held, { error: error.message, version: null });
  }
  redraw();
  setTimeout(
    () => {
      held.busy = false;
      redraw();
    },
    held.error ? RETRY_MS : REST_MS,
  );
}
