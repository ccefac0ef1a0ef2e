// Every project in brief. The fleet's page has them from its stream. For the others, and for
// the count in a hidden tab's title, they are asked for now and then.
import { request } from '../lib/api.js';
import { redraw } from '../lib/draw.js';
import { plural, when } from '../lib/format.js';

const POLL_MS = 30_000;
const KEPT_EVENTS = 12;
const ROUTINE = ['notify', 'reconcile', 'send'];

export const fleet = { projects: new Map(), events: [], loaded: false };

const heard = new Map(); // by id, when a stream last told of it

export function noteProject(overview) {
  fleet.projects.set(overview.id, overview);
  heard.set(overview.id, performance.now());
}

export function hearFleet(name, data) {
  switch (name) {
    case 'reset':
      fleet.events = [];
      poll(); // the projects come one by one, so only a list tells which are gone
      break;
    case 'session_added':
    case 'session_update':
      noteProject(data);
      break;
    case 'session_removed':
      fleet.projects.delete(data.id);
      heard.set(data.id, performance.now());
      break;
    case 'orchestrator_event':
      if (ROUTINE.includes(data.type)) return;
      fleet.events = [data, ...fleet.events]
        .sort((a, b) => when(b.timestamp) - when(a.timestamp))
        .slice(0, KEPT_EVENTS);
      break;
    default:
      return;
  }
  redraw();
}

async function poll() {
  const asked = performance.now();
  const { sessions } = await request('GET', '/api/sessions').catch(() => ({})); // the stream tells of trouble
  if (!sessions) return;
  const outdated = (id) => !(heard.get(id) > asked);
  for (const id of fleet.projects.keys()) if (outdated(id)) fleet.projects.delete(id);
  for (const overview of sessions) if (outdated(overview.id)) fleet.projects.set(overview.id, overview);
  fleet.loaded = true;
  redraw();
}

export function watchFleet() {
  poll();
  setInterval(poll, POLL_MS);
  document.addEventListener('visibilitychange', () => document.hidden || poll()); // timers sleep in a hidden tab
}

/** What an address calls a project: its name, unless another has that too. */
export function refOf({ id, name }) {
  return [...fleet.projects.values()].some((other) => other.name === name && other.id !== id) ? id : name;
}

/** It is blocked on a dialog, or has hung. */
export const needsAnswer = (agent) => agent?.need === 0;

/** What only a person can end in a project, each as {subject, target, reason, remedy, agent}. */
export function needsOf({ agents, urgent, errors, held, paused }) {
  const agentOf = (wait) => agents.find((agent) => wait.subject === 'pane' && agent.name === wait.target);
  const needs = urgent.map((wait) => ({ ...wait, agent: agentOf(wait) }));
  for (const agent of agents) {
    if (needsAnswer(agent) && !needs.some((need) => need.agent === agent)) {
      needs.push({ subject: 'pane', target: agent.name, reason: agent.evidence, agent });
    }
  }
  if (errors > 0)
    needs.push({ subject: 'file', target: 'The project', reason: `it has ${plural(errors, 'error')} in its files` });
  else if (held && !paused)
    needs.push({ subject: 'session', target: 'ide.yml', reason: 'it was changed by git, and needs your approval' });
  return needs.sort((a, b) => !a.agent - !b.agent);
}

export const countNeeds = () => [...fleet.projects.values()].reduce((n, overview) => n + needsOf(overview).length, 0);

export const byName = () =>
  [...fleet.projects.values()].sort((a, b) => b.running - a.running || a.name.localeCompare(b.name));
