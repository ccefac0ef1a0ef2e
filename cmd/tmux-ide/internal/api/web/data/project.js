// One project, as its stream tells it. A part that changes is replaced, so views can tell.
import { request } from '../lib/api.js';
import { redraw } from '../lib/draw.js';
import { when } from '../lib/format.js';
import { address } from '../lib/route.js';
import { Chat } from './chat.js';
import { noteProject } from './fleet.js';
import { Screens } from './screens.js';

const KEPT_EVENTS = 1000;
let changes = 0;

export class Project {
  /** Null until the first snapshot, as are the other parts. */
  overview = null;
  lastID = '';
  screens = new Screens();
  chat = new Chat(this);
  /** These two are new after each change: of the tasks and the mission, and of anything. */
  boardVersion = 0;
  version = 0;

  /** ref is the name or id in the address. */
  constructor(ref) {
    this.ref = ref;
  }

  get path() {
    return `/api/project/${encodeURIComponent(this.overview?.id ?? this.ref)}`;
  }

  post(path, body) {
    return request('POST', this.path + path, body);
  }

  link(view, params) {
    return address(this.ref, view, params);
  }

  hear(name, data) {
    if (name === 'ping' || name === 'agent.changed') return;
    redraw();
    if (this.screens.hear(name, data)) return;
    this.version = ++changes;
    if (name === 'event.appended') this.append(data);
    else if (name === 'session.changed') this.setSession(data);
    else this.changeBoard(name, data);
  }

  /** After a snapshot come all the events that were missed, of which it has the latest already. */
  append(event) {
    const last = this.events.at(-1);
    if (last && event.seq <= last.seq && when(event.timestamp) <= when(last.timestamp)) return;
    this.events = [...this.events.slice(1 - KEPT_EVENTS), event];
  }

  setSession({ project, panes, plan }) {
    Object.assign(this, { overview: project, panes, plan });
    noteProject(project);
  }

  changeBoard(name, data) {
    this.boardVersion = this.version;
    switch (name) {
      case 'snapshot':
        this.setSession(data);
        Object.assign(this, { mission: data.mission, assertions: data.assertions, events: data.events });
        for (const part of ['tasks', 'holds', 'goals', 'milestones'])
          this[part] = new Map(data[part].map((record) => [record.id, record]));
        break;
      case 'task.changed':
        return change(this.tasks, data.id, data.task);
      case 'goal.changed':
        return change(this.goals, data.id, data.goal);
      case 'milestone.changed':
        return change(this.milestones, data.id, data.milestone);
      case 'hold.changed':
        return change(this.holds, data.id, data.hold);
      case 'mission.changed':
      case 'validation.changed':
        Object.assign(this, data);
    }
  }

  get stages() {
    return [...this.milestones.values()].sort((a, b) => a.order - b.order);
  }

  agentIn(paneID) {
    return this.overview.agents.find((agent) => agent.paneId === paneID);
  }

  milestoneOf(task) {
    return task.milestone ?? this.goals.get(task.goal)?.milestone ?? null;
  }

  dependents(task) {
    return [...this.tasks.values()].filter((other) => other.depends_on.includes(task.id)).map(({ id }) => id);
  }

  /** The dependencies that a task still waits for. */
  unmet(task) {
    return task.status === 'todo' ? task.depends_on.filter((id) => this.tasks.get(id)?.status !== 'done') : [];
  }
}

function change(records, id, record) {
  if (record) records.set(id, record);
  else records.delete(id);
}
