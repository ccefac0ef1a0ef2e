// What can be done to a task, besides editing it.
import { request } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { adjust } from '../lib/route.js';
import { ask, field } from '../ui/dialog.js';
import { button } from '../ui/parts.js';
import { action, toast } from '../ui/toast.js';

export const taskPath = (task) => `/task/${encodeURIComponent(task.id)}`;

// A verdict names the attempt that the user saw, so that it cannot fall on a later one.
const seen = (task) => ({ attempt: task.attempts?.at(-1).number });

function verb(project, task, name, label, outcome, props, body) {
  const run = () => project.post(`${taskPath(task)}/${name}`, body);
  return button(label, null, {
    key: name,
    'data-verb': name,
    ...props,
    ...action(`${name} ${task.id}`, run, `Task ${task.id} ${outcome}.`),
  });
}

const rewound = (project, task) => project.holds.get(task.id)?.kind === 'rewound';

/** The buttons for a task that is in review, and otherwise null. */
export function verdictButtons(project, task) {
  if (task.status !== 'review' || task.waitingFor === 'landing' || rewound(project, task)) return null;
  const spent = task.waitingFor === 'human';
  const approve = verb(
    project,
    task,
    'approve',
    spent ? 'Accept as is' : 'Approve',
    'is approved',
    { icon: 'check', class: !spent && 'primary' },
    seen(task),
  );
  if (spent)
    return [verb(project, task, 'retry', 'Retry', 'starts afresh', { icon: 'retry', class: 'primary' }), approve];
  return [approve, button('Reject', () => reject(project, task), { 'data-verb': 'reject', icon: 'close' })];
}

export function statusButtons(project, task) {
  if (task.status === 'done' || rewound(project, task))
    return verb(project, task, 'retry', 'Reopen', 'is to do again', { icon: 'retry' });
  if (task.status === 'review') return verdictButtons(project, task);
  return [
    task.status === 'todo' &&
      task.nextRetryAt &&
      verb(project, task, 'retry', 'Retry now', 'starts afresh', { icon: 'retry' }),
    verb(project, task, 'done', 'Finish', 'is finished', { icon: 'check' }),
  ];
}

function reject(project, task) {
  ask({
    title: `Reject task ${task.id}`,
    verb: 'Send it back',
    fields: field(
      'What must change? Its next agent is told.',
      h('textarea', { name: 'reason', rows: 4, required: true, autofocus: true }),
      'wide',
    ),
    async submit({ reason }) {
      await project.post(`${taskPath(task)}/reject`, { reason, ...seen(task) });
      toast(`Task ${task.id} is sent back.`);
    },
  });
}

export function deleteTask(project, task) {
  const dependents = project.dependents(task);
  ask({
    title: `Delete task ${task.id}?`,
    verb: 'Delete',
    danger: true,
    fields: h(
      'p.wide',
      `This removes the file of “${task.title}”.`,
      dependents.length > 0 && ` These depend on it: ${dependents.join(', ')}.`,
    ),
    async submit() {
      await request('DELETE', project.path + taskPath(task));
      adjust({ task: '' });
      toast(`Task ${task.id} is deleted.`);
    },
  });
}
