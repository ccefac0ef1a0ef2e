// The things that only a person can end, each with a link to where that is done.
import { refOf } from '../data/fleet.js';
import { h } from '../lib/dom.js';
import { capital } from '../lib/format.js';
import { address } from '../lib/route.js';
import { icon } from '../ui/icons.js';
import { chip, time } from '../ui/parts.js';

export const waitName = ({ subject, target }) =>
  ['task', 'goal', 'schedule'].includes(subject)
    ? `${capital(subject)} ${target}`
    : subject === 'mission'
      ? capital(target)
      : target;

export const agentLink = (ref, agent) => address(ref, 'panes', { pane: agent.paneId });

/** Where a wait is seen to, as [address, icon]. */
export function placeOf(ref, { subject, target, agent }) {
  if (agent) return [agentLink(ref, agent), 'panes'];
  if (subject === 'task') return [address(ref, 'board', { task: target }), 'board'];
  if (subject === 'mission' || subject === 'goal') return [address(ref, 'mission'), 'mission'];
  return [address(ref, 'plan'), subject === 'file' ? 'file' : 'plan'];
}

export function needRow(overview, need, tone = need.subject === 'file' ? 'bad' : 'warn') {
  const [href, symbol] = placeOf(refOf(overview), need);
  return h(
    'a.need',
    { key: `${overview.id} ${need.subject} ${need.target}`, href, 'data-tone': tone },
    h('span.emblem', icon(symbol)),
    h('span.grow', h('strong', waitName(need)), h('span.reason', capital(need.reason))),
    need.agent && time(need.agent.since),
    chip(overview.name),
  );
}
