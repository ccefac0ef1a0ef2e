// All about one task, in a drawer over any view.
import { resource } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { capital } from '../lib/format.js';
import { adjust, here } from '../lib/route.js';
import { dialog, dialogHeader } from '../ui/dialog.js';
import { icon } from '../ui/icons.js';
import {
  avatar,
  badge,
  button,
  chip,
  dot,
  empty,
  iconButton,
  notice,
  outside,
  stateName,
  time,
  unseen,
} from '../ui/parts.js';
import { attempt } from './attempt.js';
import { deleteTask, statusButtons } from './task-actions.js';
import { editTask } from './task-form.js';

const close = () => adjust({ task: '' });

export function taskDrawer(project, id) {
  const task = project.tasks.get(id);
  return dialog(
    { title: `Task ${id}`, close, class: 'drawer' },
    dialogHeader(close, h('span.id', id), task && badge(task.status)),
    h(
      'div.details',
      { key: id, tabindex: -1, autofocus: true },
      task
        ? details(project, task)
        : empty(
            'search',
            `There is no task ${id}`,
            'It was deleted, or its file has an error.',
            h('a.button', { href: project.link('plan') }, 'See the file errors'),
          ),
    ),
    task &&
      h(
        'footer',
        statusButtons(project, task),
        button('Edit', () => editTask(project, task), { id: 'edit-task', icon: 'edit' }),
        iconButton('trash', 'Delete', () => deleteTask(project, task), { id: 'delete-task' }),
      ),
  );
}

const part = (title, content) => content && h('section', h('h3', title), content);
const prose = (text) => text && h('p.prose', text);

function details(project, task) {
  return [
    h('h2', task.title),
    task.status !== 'done' && explanation(project, task),
    prose(task.description),
    facts(project, task),
    part('Last error', task.lastError && h('pre.output', task.lastError)),
    part('Plan', prose(task.attempts?.findLast(({ plan }) => plan)?.plan)),
    part('Summary', prose(task.salientSummary)),
    part('Proof', proof(task.proof)),
    part('Depends on', taskList(project, task.depends_on)),
    part('Needed by', taskList(project, project.dependents(task))),
    part(
      'Fulfils',
      task.fulfills.length > 0 &&
        h(
          'div.related',
          task.fulfills.map((id) => assertion(project, id)),
        ),
    ),
    part(
      'Discovered',
      task.discoveredIssues.length > 0 &&
        h(
          'ul',
          task.discoveredIssues.map((issue) => h('li', issue)),
        ),
    ),
    part('Attempts', task.attempts && h('ol.activity', task.attempts.toReversed().map(attempt))),
  ];
}

function explanation(project, task) {
  const { data } = resource(`${project.path}/explain/${encodeURIComponent(task.id)}`, project.version);
  const reasons = data ? [...data.actions, ...data.waiting] : [];
  if (data && !reasons.length && task.status === 'in-progress')
    return notice('busy', icon('play'), h('p', capital(data.state)));
  return (
    reasons.length > 0 &&
    notice(
      reasons.some(({ urgent }) => urgent) ? 'warn' : 'plain',
      icon('clock'),
      h(
        'div.explanation',
        h('strong', data.waiting.length ? 'Why it waits' : 'What happens next'),
        reasons.map(({ kind, reason, remedy }) =>
          h('p', capital(kind ? `${kind}: ${reason}` : reason), remedy && h('span.remedy', capital(remedy))),
        ),
      ),
    )
  );
}

function facts(project, task) {
  const named = (records, id) => id && `${id} ${records.get(id)?.title ?? ''}`;
  const rows = [
    ['Assignee', task.assignee && [avatar(task.assignee), task.assignee]],
    ['Priority', String(task.priority)],
    ['Milestone', named(project.milestones, project.milestoneOf(task))],
    ['Goal', named(project.goals, task.goal)],
    ['Specialty', task.specialty],
    ['Tags', task.tags.length > 0 && task.tags.map((tag) => chip(tag))],
    ['Retries', task.retryCount > 0 && `${task.retryCount} of ${task.maxRetries}`],
    ['Created', time(task.created)],
    ['Updated', time(task.updated)],
  ];
  return h(
    'dl.facts',
    rows.map(([name, value]) => value && [h('dt', name), h('dd', value)]),
  );
}

function proof(given) {
  if (!given) return null;
  const { tests, pr, ci, notes } = given;
  return [
    h(
      'div.chips',
      tests &&
        badge(tests.passed === tests.total ? 'passing' : 'failing', `${tests.passed} of ${tests.total} tests passed`),
      pr && outside(pr.url, `PR #${pr.number} ${pr.status ?? ''}`),
      ci && outside(ci.url, `CI ${ci.status}`),
    ),
    prose(notes),
  ];
}

function taskList(project, ids) {
  return (
    ids.length > 0 &&
    h(
      'div.related',
      ids.map((id) => {
        const { status = 'missing', title } = project.tasks.get(id) ?? {};
        return h(
          'a',
          { href: here({ task: id }) },
          dot(status),
          h('span.id', id),
          h('span.label', title),
          h('span.faint', stateName(status)),
        );
      }),
    )
  );
}

function assertion(project, id) {
  const { status = 'missing', text } = project.assertions.find((a) => a.id === id.toUpperCase()) ?? {};
  return h(
    'a',
    { href: project.link('mission') },
    dot(status),
    h('span.id', id),
    h('span.label', text),
    unseen(status),
  );
}
