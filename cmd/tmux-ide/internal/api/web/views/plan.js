// What the loop is about to do, what waits and why, and the errors in the project's files.
import { needsOf } from '../data/fleet.js';
import { resource } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { capital, plural } from '../lib/format.js';
import { icon } from '../ui/icons.js';
import { badge, button, command, count, panel, toneOf } from '../ui/parts.js';
import { action } from '../ui/toast.js';
import { placeOf, waitName } from './needs.js';

const MOST_ROWS = 50;
const ADDING = /^(create-|open-|dispatch|assign|remediate|research|schedule)/;
const REMOVING = /^(park|interrupt|close|remove)-/;

export function planView(project) {
  const { problems, actions } = project.plan;
  // The stream leaves out why each task waits, as that is dear to work out.
  const { waiting } = resource(`${project.path}/plan`, project.version).data ?? project.plan;
  const needs = needsOf(project.overview).filter((need) => need.subject !== 'file' || need.urgent);
  return h(
    'div.scroller',
    h(
      'div.stack.narrow',
      verdict(project),
      project.plan.held && !project.plan.paused && !project.overview.errors && approval(project),
      list('Problems in the files', problems, problem),
      list('Needs you', needs, (need) => wait(project, need), 'warn'),
      list(project.plan.running ? 'About to happen' : 'A launch would do this', actions, step),
      list(
        'Waiting',
        waiting.filter(({ urgent }) => !urgent).sort((a, b) => (a.subject === 'task') - (b.subject === 'task')),
        (one) => wait(project, one),
      ),
    ),
  );
}

function list(title, items, draw, tone) {
  return (
    items.length > 0 &&
    panel(
      title,
      count(items.length, tone),
      h('ul.rows', items.slice(0, MOST_ROWS).map(draw)),
      items.length > MOST_ROWS && h('p.nothing', `And ${items.length - MOST_ROWS} more.`),
    )
  );
}

function standing({ plan, overview }) {
  if (overview.errors)
    return [
      'bad',
      'alert',
      `The files have ${plural(overview.errors, 'error')}`,
      'The last good state stays until they are put right. Nothing is lost.',
    ];
  if (!plan.running) return ['plain', 'stop', 'The session is not running', 'Nothing happens until it is launched.'];
  if (plan.paused)
    return ['warn', 'pause', 'The loop is paused', 'Nothing is dispatched or reshaped until it is resumed.'];
  if (plan.held)
    return [
      'warn',
      'lock',
      'Git has changed ide.yml',
      'Its new commands, restarts and removals wait for your approval.',
    ];
  if (!plan.watched)
    return [
      'warn',
      'alert',
      'Nothing is watching this project',
      ['Run ', command('tmux-ide --detach'), ' in its folder.'],
    ];
  if (overview.adopted)
    return [
      'good',
      'check',
      'This session is only watched',
      'No pane of an adopted session is made, moved or restarted.',
    ];
  if (!plan.converged)
    return ['busy', 'clock', 'The session differs from ide.yml', 'What is left to do, and what holds it up, is below.'];
  return [
    'good',
    'check',
    'The session is as declared',
    'Save ide.yml or a task, and what follows from it shows here.',
  ];
}

function verdict(project) {
  const [tone, symbol, title, text] = standing(project);
  return h(
    'section.panel.verdict',
    { 'data-tone': tone },
    h('span.emblem', icon(symbol)),
    h('div.grow', h('h2', title), h('p.faint', text)),
  );
}

/** The button comes with the file, so that no command is approved unseen. */
function approval(project) {
  const { data } = resource(`${project.path}/config`, project.version);
  const approve = action('reconcile', () => project.post('/reconcile'), 'The changes are approved.');
  return (
    data &&
    panel(
      'What ide.yml now says',
      button('Approve and apply', null, { class: 'primary', ...approve }),
      h('pre.output.declared', { tabindex: 0 }, outline(data.config).join('\n')),
    )
  );
}

/** The lines of a value, laid out as YAML is. */
function outline(value) {
  if (typeof value !== 'object' || !value) return String(value).split('\n');
  if (Array.isArray(value)) return value.flatMap((item) => outline(item).map((line, i) => (i ? '  ' : '- ') + line));
  return Object.entries(value).flatMap(([key, item]) => {
    const lines = outline(item);
    return typeof item !== 'object' && lines.length === 1
      ? `${key}: ${lines[0]}`
      : [`${key}:`, ...lines.map((line) => `  ${line}`)];
  });
}

function problem({ severity, file, line, column, message, hint, source }) {
  const letters = [...(source ?? '')];
  const at = Math.max(column - 1, 0);
  const fault =
    letters
      .slice(at)
      .join('')
      .match(/^[^\s:,]*/)[0] ||
    letters[at] ||
    '';
  return h(
    'li.problem',
    { 'data-tone': toneOf(severity) },
    h('div.row', badge(severity), h('code', line ? `${file}:${line}:${column}` : file)),
    h('p', h('strong', message), hint && h('span.remedy', hint)),
    source &&
      h(
        'pre.source',
        h('span.number', line),
        letters.slice(0, at).join(''),
        h('mark', fault || ' '),
        letters.slice(at).join('').slice(fault.length),
      ),
  );
}

function step({ kind, target, reason }) {
  const [sign, tone] = ADDING.test(kind) ? ['+', 'good'] : REMOVING.test(kind) ? ['−', 'bad'] : ['~', 'warn'];
  return h(
    'li.step',
    { 'data-tone': tone },
    h('code', `${sign} ${kind}`),
    h('strong', target),
    h('span.faint', reason),
  );
}

function wait(project, one) {
  const [href, symbol] = placeOf(project.ref, one);
  return h(
    'li',
    h(
      'a.need',
      { href, 'data-tone': one.urgent || one.agent ? 'warn' : 'plain' },
      h('span.emblem', icon(symbol)),
      h(
        'span.grow',
        h('strong', waitName(one)),
        h('span.reason', capital(one.reason)),
        one.remedy && h('span.remedy', capital(one.remedy)),
      ),
    ),
  );
}
