// Whether a project runs, and the button that changes that.
import { request } from '../lib/api.js';
import { badge, button } from '../ui/parts.js';
import { action } from '../ui/toast.js';

export const sessionState = ({ running, paused }) => (!running ? 'stopped' : paused ? 'paused' : 'running');

export const sessionBadge = (overview) =>
  badge(sessionState(overview), overview.adopted && overview.running ? 'adopted' : undefined);

const VERBS = {
  stopped: ['launch', 'Launch', 'play', 'is running'],
  paused: ['resume', 'Resume', 'play', 'is resumed'],
  running: ['pause', 'Pause', 'pause', 'is paused: nothing is dispatched or reshaped'],
};

export function sessionButton(overview) {
  if (overview.adopted) return null;
  const [verb, label, icon, outcome] = VERBS[sessionState(overview)];
  const run = action(
    `session ${overview.id}`,
    () => request('POST', `/api/project/${overview.id}/${verb}`),
    `Project ${overview.name} ${outcome}.`,
  );
  return button(label, null, { icon, class: verb !== 'pause' && 'primary', ...run });
}
