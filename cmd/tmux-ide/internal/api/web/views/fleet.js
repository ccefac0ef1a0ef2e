// Every project at a glance, with those who need a person first.
import { byName, fleet, needsAnswer, needsOf, refOf } from '../data/fleet.js';
import { h } from '../lib/dom.js';
import { age, plural } from '../lib/format.js';
import { address } from '../lib/route.js';
import { figure } from '../ui/charts.js';
import { icon } from '../ui/icons.js';
import { awaiting, badge, chip, command, count, dot, empty, meter, panel, time } from '../ui/parts.js';
import { eventTone } from './events.js';
import { agentLink, needRow } from './needs.js';
import { sessionBadge, sessionButton } from './session.js';

const MOST_AGENTS = 6;
const MOST_NEEDS = 5; // of one project

export function fleetView() {
  const projects = byName().sort((a, b) => !needsOf(a).length - !needsOf(b).length);
  if (!projects.length) {
    return !fleet.loaded
      ? awaiting()
      : empty('fleet', 'No projects yet', [
          'In a project’s folder, ',
          command('tmux-ide init'),
          ' describes a workspace and ',
          command('tmux-ide'),
          ' launches it. It shows here at once.',
        ]);
  }
  const sum = (of) => projects.reduce((n, overview) => n + of(overview), 0);
  const needs = sum((p) => needsOf(p).length);
  return h(
    'div.scroller',
    h(
      'div.fleet',
      h(
        'div.figures',
        figure('Need you', needs, needs ? 'only you can move these' : 'nothing waits for you', needs ? 'warn' : null),
        figure(
          'Agents working',
          sum((p) => p.stats.activeAgents),
          `of ${sum((p) => p.stats.agents)}`,
        ),
        figure(
          'Tasks done',
          sum((p) => p.stats.doneTasks),
          `of ${sum((p) => p.stats.totalTasks).toLocaleString('en')}`,
        ),
        figure(
          'Projects running',
          sum((p) => p.running),
          `of ${projects.length}`,
        ),
      ),
      h(
        'div.stack',
        attention(projects, needs),
        h('div.projects.teams', projects.filter(({ agents }) => agents.length).map(projectCard)),
        h('div.projects', projects.filter(({ agents }) => !agents.length).map(projectCard)),
      ),
      activity(),
    ),
  );
}

function attention(projects, total) {
  const rows = projects.flatMap((overview) => {
    const needs = needsOf(overview);
    const more = needs.length - MOST_NEEDS;
    return [
      ...needs.slice(0, MOST_NEEDS),
      more > 0 && { subject: 'more', target: `${more} more`, reason: 'the plan lists them all' },
    ]
      .filter(Boolean)
      .map((need) => needRow(overview, need));
  });
  return panel(
    'Needs you',
    total > 0 && count(total, 'warn'),
    rows.length ? h('div.rows', rows) : h('p.calm', icon('check'), 'Nobody is waiting for you.'),
  );
}

function projectCard(overview) {
  const { stats, mission, agents } = overview;
  const ref = refOf(overview);
  return h(
    'article.project',
    { key: overview.id },
    h('header', h('h2', h('a', { href: address(ref) }, overview.name)), sessionBadge(overview)),
    h('p.mission', mission?.title ?? (overview.adopted ? 'A tmux session that is only watched' : 'No mission')),
    stats.totalTasks > 0 &&
      h(
        'a.progress',
        { href: address(ref, 'board') },
        meter(stats.doneTasks, stats.totalTasks, 'Tasks done'),
        `${stats.doneTasks} of ${plural(stats.totalTasks, 'task')}`,
      ),
    h(
      'div.agents',
      agents.slice(0, MOST_AGENTS).map((agent) => agentRow(ref, agent)),
      agents.length > MOST_AGENTS && h('a.faint', { href: address(ref) }, `and ${agents.length - MOST_AGENTS} more`),
    ),
    h(
      'footer',
      h('span.faint.label', { title: overview.adopted ? null : overview.dir }, !overview.adopted && overview.dir),
      (!overview.running || overview.paused) && sessionButton(overview),
    ),
  );
}

function agentRow(ref, agent) {
  return h(
    'a.agent',
    { key: `${agent.host} ${agent.name}`, href: agentLink(ref, agent), title: agent.evidence },
    dot(agent.state),
    h('strong', agent.name),
    agent.host && chip(agent.host),
    h('span.label', agent.taskTitle ?? agent.duty),
    needsAnswer(agent) ? badge(agent.condition) : h('span.faint', agent.condition, ' ', age(agent.since)),
  );
}

function activity() {
  const { events } = fleet;
  return panel(
    'Activity',
    null,
    events.length
      ? h(
          'ol.activity',
          events.map((event) =>
            h(
              'li',
              { key: `${event.sessionId} ${event.seq}`, 'data-tone': eventTone(event) },
              h('p', event.message),
              h('span.faint', event.session, ' · ', time(event.timestamp)),
            ),
          ),
        )
      : h('p.nothing', 'Nothing has happened yet.'),
  );
}
