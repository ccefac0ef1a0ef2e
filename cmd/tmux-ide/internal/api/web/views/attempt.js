// One agent's go at a task.
import { h } from '../lib/dom.js';
import { lapse, when } from '../lib/format.js';
import { time } from '../ui/parts.js';

export function attemptTone({ outcome, ruling }) {
  return ruling?.approved === false
    ? 'bad'
    : ({ done: 'good', failed: 'bad', returned: 'warn', undefined: 'busy' }[outcome] ?? 'plain');
}

export function attempt(one) {
  const { number, agent, started, ended, outcome, ruling, git } = one;
  return h(
    'li',
    { 'data-tone': attemptTone(one) },
    h(
      'p',
      h('strong', `${number}. ${agent?.name ?? 'Someone'}`),
      agent?.host && ` on ${agent.host}`,
      `: ${outcome ?? 'open'}`,
      started && ended && ` after ${lapse(when(ended) - when(started))}`,
    ),
    ruling &&
      h(
        'p',
        `${ruling.approved ? 'Approved' : 'Rejected'} by ${ruling.by ?? 'someone'}`,
        ruling.reason && `: ${ruling.reason}`,
      ),
    h(
      'span.faint',
      time(started),
      git?.commit ? ` · landed on ${git.base} as ${git.commit.slice(0, 8)}` : git?.branch && ` · on ${git.branch}`,
    ),
  );
}
