// The form for a new task, or for changing one.
import { h } from '../lib/dom.js';
import { capital } from '../lib/format.js';
import { ask, field } from '../ui/dialog.js';
import { select, stateName } from '../ui/parts.js';
import { toast } from '../ui/toast.js';
import { taskPath } from './task-actions.js';

const STATUSES = ['todo', 'in-progress', 'review', 'done'].map((status) => [status, capital(stateName(status))]);
const REVIEWS = [
  ['', 'As the project has it'],
  ['true', 'Approve the work'],
  ['plan', 'Approve a plan first'],
  ['false', 'No approval'],
];

const list = (text) =>
  text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
const READERS = {
  priority: Number,
  tags: list,
  depends_on: list,
  fulfills: list,
  review: (text) => ({ true: true, false: false })[text] ?? text,
};

/** Without a task, it creates one. */
export function editTask(project, task) {
  const from = task ?? { priority: 2 };
  const written = (name) => [from[name] ?? ''].flat().join(', ');
  const start = {}; // what each control showed at first, which a browser may have tidied
  const control = (name, props) => ({
    name,
    mounted: (element) => {
      start[name] = element.value;
    },
    ...props,
  });
  const input = (name, props) => h('input', control(name, { value: written(name), autocomplete: 'off', ...props }));
  const choice = (name, options) => {
    const known = options.some(([value]) => value === written(name));
    return select(control(name), known ? options : [...options, [written(name), written(name)]], written(name));
  };
  const records = (all) => [['', 'None'], ...all.map(({ id, title }) => [id, `${id} ${title}`])];

  ask({
    title: task ? `Edit task ${task.id}` : 'New task',
    verb: task ? 'Save' : 'Create task',
    fields: [
      field('Title', input('title', { required: true, autofocus: true, placeholder: 'What is to be done' }), 'wide'),
      field(
        'Description',
        h(
          'textarea',
          control('description', { rows: 4, placeholder: 'All that the agent needs to know' }),
          written('description'),
        ),
        'wide',
      ),
      task && field('Status', choice('status', STATUSES)),
      field('Priority, lowest first', input('priority', { type: 'number', step: 1, required: true })),
      field('Assignee', input('assignee', { list: 'agent-names', placeholder: 'Any free agent' })),
      field('Specialty', input('specialty', { placeholder: 'backend' })),
      field('Milestone', choice('milestone', records(project.stages))),
      field('Goal', choice('goal', records([...project.goals.values()]))),
      field('Review', choice('review', REVIEWS)),
      field('Depends on', input('depends_on', { placeholder: '001, 002' })),
      field('Fulfils', input('fulfills', { placeholder: 'VAL-001' })),
      field('Tags', input('tags', { placeholder: 'api, urgent' }), task && 'wide'),
      h(
        'datalist',
        { id: 'agent-names' },
        project.overview.agents.map(({ name }) => h('option', { value: name })),
      ),
    ],
    // Only what the user changed is sent, so that what an agent wrote in the meantime stays.
    async submit(values) {
      const changes = Object.entries(values)
        .filter(([name, text]) => text !== start[name])
        .map(([name, text]) => [name, (READERS[name] ?? String)(text)]);
      if (!changes.length) return;
      const answer = await project.post(task ? taskPath(task) : '/task', Object.fromEntries(changes));
      toast(`Task ${answer.task.id} is ${task ? 'saved' : 'created'}.`);
    },
  });
}
