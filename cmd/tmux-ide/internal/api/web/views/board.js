// The tasks in four columns. A column draws its first cards, and more as it is scrolled.
import { needsAnswer } from '../data/fleet.js';
import { h, memo } from '../lib/dom.js';
import { redraw } from '../lib/draw.js';
import { capital, compareIDs, matcher, plural, when } from '../lib/format.js';
import { adjust, here, route } from '../lib/route.js';
import { moveInLanes } from '../ui/focus.js';
import { icon } from '../ui/icons.js';
import { avatar, button, chip, command, count, dot, empty, searchBox, select, stateName } from '../ui/parts.js';
import { verdictButtons } from './task-actions.js';
import { editTask } from './task-form.js';

const PAGE = 30;
const NEAR_END_PX = 800;
const NOTHING = {
  todo: 'Nothing is queued',
  'in-progress': 'Nobody has a task',
  review: 'Nothing to review',
  done: 'Nothing is done yet',
};

// How many cards each column draws. That starts again with another filter.
const limitsFor = memo(() => ({}));

const columnsOf = memo((project, _version, search, milestone) => {
  const matches = matcher(search);
  const columns = Object.fromEntries(Object.keys(NOTHING).map((status) => [status, []]));
  for (const task of project.tasks.values()) {
    const inMilestone = !milestone || project.milestoneOf(task) === milestone;
    if (
      inMilestone &&
      matches(task.id, task.title, task.description, task.assignee, task.specialty, task.tags, task.fulfills)
    )
      columns[task.status].push(task);
  }
  for (const [status, tasks] of Object.entries(columns)) {
    tasks.sort(
      (a, b) =>
        (status === 'done' ? when(b.updated) - when(a.updated) : a.priority - b.priority) || compareIDs(a.id, b.id),
    );
  }
  return columns;
});

export const newTaskButton = (project) =>
  button('New task', () => editTask(project), { id: 'new-task', icon: 'plus', class: 'primary' });

export function milestoneFilter(project) {
  const chosen = route().params.milestone ?? '';
  return (
    project.stages.length > 0 &&
    select(
      { 'aria-label': 'Milestone', shows: chosen, onchange: ({ target }) => adjust({ milestone: target.value }) },
      [['', 'All milestones'], ...project.stages.map(({ id, title }) => [id, `${id} ${title}`])],
      chosen,
    )
  );
}

export function boardView(project) {
  if (!project.tasks.size) {
    return empty(
      'board',
      'No tasks yet',
      [
        'Each task is a file that goes to the next free agent. Write one here, or run ',
        command('tmux-ide task create'),
        '.',
      ],
      newTaskButton(project),
    );
  }
  const { q, milestone } = route().params;
  const columns = columnsOf(project, project.boardVersion, q, milestone);
  const limits = limitsFor(project, q, milestone);
  const found = Object.values(columns).reduce((n, tasks) => n + tasks.length, 0);
  const filtered = found < project.tasks.size;
  return [
    h(
      'div.toolbar',
      searchBox('Search tasks'),
      milestoneFilter(project),
      h('span.faint.grow', { role: 'status' }, filtered && `${found} of ${plural(project.tasks.size, 'task')}`),
      newTaskButton(project),
    ),
    h(
      'div.board',
      { onkeydown: moveInLanes },
      Object.entries(columns).map(([status, tasks]) => column(project, status, tasks, limits, filtered)),
    ),
  ];
}

function column(project, status, tasks, limits, filtered) {
  const limit = limits[status] ?? PAGE;
  const more = () => {
    limits[status] = limit + PAGE;
    redraw();
  };
  return h(
    'section.column',
    { 'data-status': status, 'aria-label': capital(stateName(status)) },
    h('header', dot(status), h('h2', capital(stateName(status))), count(tasks.length)),
    h(
      'div.cards',
      {
        'data-lane': true,
        onscroll: ({ target }) =>
          tasks.length > limit && target.scrollHeight - target.scrollTop - target.clientHeight < NEAR_END_PX && more(),
      },
      tasks.slice(0, limit).map((task) => card(project, task)),
      tasks.length > limit && button(`Show more of ${tasks.length - limit}`, more),
      !tasks.length && h('p.nothing', filtered ? 'No match' : NOTHING[status]),
    ),
  );
}

/** Why a task is not moving, as far as the files tell, as [tone, icon, text]. */
function hindrance(project, task) {
  const unmet = project.unmet(task);
  const milestone = project.milestones.get(project.milestoneOf(task));
  const hold = project.holds.get(task.id);
  if (hold) return ['warn', 'pause', `On hold: ${hold.reason}`];
  if (task.waitingFor === 'human') return ['bad', 'alert', task.lastError ?? 'Out of retries'];
  if (task.waitingFor)
    return [
      'review',
      'clock',
      task.attempts?.at(-1).submits === 'plan' ? 'Its plan waits for approval' : `Waits for ${task.waitingFor}`,
    ];
  if (unmet.length) return ['plain', 'lock', `After ${unmet.join(', ')}`];
  if (task.status === 'todo' && task.lastError) return ['warn', 'retry', task.lastError];
  if (task.status === 'todo' && milestone?.status === 'locked') return ['plain', 'lock', `${milestone.id} is locked`];
  const agent =
    task.status === 'in-progress' && project.overview.agents.find((a) => a.task === task.id && needsAnswer(a));
  return agent ? ['warn', 'alert', `${agent.name} needs you`] : [];
}

function card(project, task) {
  const [tone, symbol, why] = hindrance(project, task);
  const milestone = project.milestoneOf(task);
  const verdicts = verdictButtons(project, task);
  return h(
    'article.card',
    { key: task.id },
    h(
      'div.row',
      h('span.id', task.id),
      task.priority < 2 && task.status !== 'done' && chip(`P${task.priority}`, 'bad'),
      task.assignee && h('span.assignee', h('span.label', task.assignee), avatar(task.assignee)),
    ),
    h('a.title', { id: `task-${task.id}`, href: here({ task: task.id }), 'data-stop': true }, task.title),
    (milestone || task.specialty || task.tags.length > 0) &&
      h(
        'div.chips',
        [milestone, task.specialty, ...task.tags].filter(Boolean).map((text) => chip(text)),
      ),
    why && h('p.why', { 'data-tone': tone, title: why }, icon(symbol), h('span.label', why)),
    verdicts && h('div.row.verdicts', verdicts),
  );
}
