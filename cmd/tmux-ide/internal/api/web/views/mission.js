// The mission: its milestones, its goals, and the assertions that judge it, with their evidence.
import { h } from '../lib/dom.js';
import { capital, percent, plural } from '../lib/format.js';
import { here } from '../lib/route.js';
import { icon } from '../ui/icons.js';
import { badge, button, command, count, empty, meter, notice, panel, time, toneOf } from '../ui/parts.js';
import { action } from '../ui/toast.js';
import { waitName } from './needs.js';

const MARKS = {
  done: 'check',
  passing: 'check',
  locked: 'lock',
  active: 'play',
  validating: 'search',
  failing: 'close',
  blocked: 'alert',
  pending: 'clock',
};
const FINDINGS = ['failing', 'blocked', 'pending', 'passing'];

const mark = (status) =>
  h('span.emblem', { 'data-tone': toneOf(status), role: 'img', 'aria-label': status }, icon(MARKS[status]));

export function missionView(project) {
  const { mission, assertions, goals, stages } = project;
  if (!mission && !assertions.length && !goals.size) {
    return empty('mission', 'No mission yet', [
      'A mission gives the team milestones, and assertions that must pass before it is complete. Start one with ',
      command('tmux-ide mission set'),
      '.',
    ]);
  }
  return h(
    'div.scroller',
    h(
      'div.stack',
      mission && heading(project),
      stages.length > 0 &&
        h(
          'ol.milestones',
          { 'aria-label': 'Milestones' },
          stages.map((stage) => milestone(project, stage)),
        ),
      h('div.split', contract(assertions), goals.size > 0 && goalList(project)),
    ),
  );
}

function heading(project) {
  const {
    mission,
    overview: { stats },
    plan,
  } = project;
  const rate = stats.doneTasks / (stats.totalTasks || 1);
  return h(
    'section.panel.mission-heading',
    h(
      'div.ring',
      { style: { '--share': `${100 * rate}%` }, role: 'img', 'aria-label': `${percent(rate)} of the tasks are done` },
      percent(rate),
    ),
    h(
      'div.grow',
      h('div.row', h('h2', mission.title), badge(mission.status)),
      h('p.prose', mission.description),
      plan.waiting
        .filter((wait) => wait.subject === 'mission')
        .map((wait) =>
          notice(
            wait.urgent ? 'warn' : 'plain',
            icon('clock'),
            h(
              'p',
              h('strong', waitName(wait)),
              ': ',
              wait.reason,
              wait.remedy && h('span.remedy', capital(wait.remedy)),
            ),
          ),
        ),
    ),
    mission.status === 'planning' &&
      button('End the planning', null, {
        class: 'primary',
        ...action('plan-complete', () => project.post('/mission/plan-complete'), 'The mission is active.'),
      }),
  );
}

function milestone(project, { id, title, description, status, taskCount, tasksDone }) {
  return h(
    'li',
    { key: id },
    h(
      'a.milestone',
      { href: project.link('board', { milestone: id }), title: description, 'data-status': status },
      h('div.row', mark(status), h('div.grow', h('span.id', id), h('h3.label', title)), badge(status)),
      meter(tasksDone, taskCount, 'Tasks done', status === 'done' ? 'good' : 'busy'),
      h('span.faint', `${tasksDone} of ${plural(taskCount, 'task')}`),
    ),
  );
}

function contract(assertions) {
  const tally = FINDINGS.map((status) => [status, assertions.filter((a) => a.status === status).length]).filter(
    ([, n]) => n,
  );
  return panel(
    'Assertions',
    h(
      'div.chips',
      tally.map(([status, n]) => badge(status, `${n} ${status}`)),
    ),
    assertions.length
      ? h('ul.rows', assertions.map(assertion))
      : h('p.nothing', 'List what must hold in ', command('.tasks/validation-contract.md'), '.'),
  );
}

function assertion({ id, text, check, status, doubt, verdict, tasks }) {
  const evidence = verdict.blockedBy ?? verdict.evidence;
  return h(
    'li.assertion',
    { key: id },
    mark(status),
    h(
      'div.grow',
      h('p', h('span.id', id), ' ', h('strong', capital(text))),
      check && h('code.check', check),
      evidence &&
        h('pre.output', { 'data-tone': toneOf(status), tabindex: 0, 'aria-label': `Evidence for ${id}` }, evidence),
      h(
        'p.faint',
        doubt
          ? `Its verdict does not count: ${doubt}`
          : verdict.verifiedBy
            ? [
                `${capital(status)} by ${verdict.verifiedBy === 'check' ? 'its check' : verdict.verifiedBy} `,
                time(verdict.verifiedAt),
              ]
            : capital(status),
        ' · ',
        tasks.length
          ? ['claimed by', tasks.map((task) => [' ', h('a.link', { href: here({ task }) }, task)])]
          : 'no task claims it',
      ),
    ),
  );
}

function goalList({ goals, overview }) {
  return panel(
    'Goals',
    count(goals.size),
    h(
      'ul.rows',
      [...goals.values()].map((goal) => {
        const progress = overview.goals.find(({ id }) => id === goal.id)?.progress ?? 0;
        return h(
          'li.goal',
          { key: goal.id },
          h('div.row', h('strong.grow', goal.title), h('span.faint', goal.status === 'done' ? 'done' : `${progress}%`)),
          goal.acceptance && h('p.faint', goal.acceptance),
          meter(progress, 100, goal.title),
        );
      }),
    ),
  );
}
