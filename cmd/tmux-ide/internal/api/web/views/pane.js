// One pane, or an agent on another machine: its state, its screen and the means to answer it.
import { needsAnswer } from '../data/fleet.js';
import { h } from '../lib/dom.js';
import { age, capital } from '../lib/format.js';
import { here } from '../lib/route.js';
import { composer } from '../ui/composer.js';
import { icon } from '../ui/icons.js';
import { badge, chip } from '../ui/parts.js';
import { toast } from '../ui/toast.js';
import { keypad } from './keypad.js';
import { screenView } from './screen.js';

export function pane(project, id, zoomed) {
  const known = project.panes.find((one) => one.id === id);
  const agent = project.agentIn(id);
  const name = known?.title || id;
  return h(
    'section.pane',
    { 'aria-label': name, 'data-tone': needsAnswer(agent) && 'warn' },
    h(
      'header',
      h('h2', name),
      agent ? agentState(agent) : known && paneState(known),
      h(
        'a.icon-button',
        {
          id: `zoom-${id}`,
          href: project.link('panes', zoomed ? { window: project.screens.shown } : { pane: id }),
          'aria-label': zoomed ? 'Show the whole window' : `Enlarge ${name}`,
          title: zoomed ? 'Show the whole window' : 'Enlarge',
        },
        icon(zoomed ? 'shrink' : 'expand'),
      ),
    ),
    screenView(project.screens.panes.get(id), name),
    (zoomed || needsAnswer(agent)) && keypad(project, id, name, zoomed),
    sendBox(project, id, name, agent),
  );
}

function agentState(agent) {
  return [
    h(
      'span',
      { title: [capital(agent.evidence), age(agent.since)].filter(Boolean).join(', for ') },
      badge(needsAnswer(agent) ? agent.condition : agent.state),
    ),
    agent.queued > 0 && chip(`${agent.queued} queued`),
    agent.draft && chip('draft', 'warn'),
    agent.task
      ? h(
          'a.label',
          { href: here({ task: agent.task }), title: agent.taskTitle },
          h('span.id', agent.task),
          ' ',
          agent.taskTitle,
        )
      : h('span.label', agent.duty),
  ];
}

function paneState({ command: program, exitStatus, parked }) {
  return [
    exitStatus !== undefined && badge(exitStatus ? 'failed' : 'ended', `exited ${exitStatus}`),
    parked && chip('parked'),
    h('span.label', exitStatus === undefined && program),
  ];
}

export function remoteAgent(project, agent) {
  return h(
    'section.pane',
    { key: `${agent.host} ${agent.name}`, 'aria-label': agent.name, 'data-tone': needsAnswer(agent) && 'warn' },
    h('header', h('h2', agent.name), agentState(agent)),
    h('p.host', icon('host'), agent.host),
    sendBox(project, agent.name, agent.name, agent),
  );
}

function sendBox(project, target, name, agent) {
  return composer({
    key: `${project.overview.id}-${target}`,
    label: agent ? `Message ${name}` : `Type into ${name}`,
    async send(message) {
      const { status, reason } = await project.post('/send', { target, message });
      if (status === 'queued') toast(`Queued for ${name}${reason ? `: ${reason}` : ''}.`, 'warn');
      else if (status !== 'delivered')
        toast(`It was typed, but ${name} gave no receipt. Look before you send it again.`, 'warn');
      else if (agent) toast(`Delivered to ${name}.`);
    },
  });
}
