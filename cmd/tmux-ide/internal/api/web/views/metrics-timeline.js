// Who worked on what, and when: the latest attempts, a row for each agent.
import { h } from '../lib/dom.js';
import { clock, day, exactClock, lapse, when } from '../lib/format.js';
import { here } from '../lib/route.js';
import { axis, legend } from '../ui/charts.js';
import { panel } from '../ui/parts.js';
import { attemptTone } from './attempt.js';

const MOST_ATTEMPTS = 120;
const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;
const OUTCOMES = [
  { label: 'Done', tone: 'good' },
  { label: 'Open', tone: 'busy' },
  { label: 'Failed', tone: 'bad' },
];

/** How to word the times between two. */
export function timeLabel(from, to) {
  if (to - from > DAY_MS) return (at) => `${day(at)} ${clock(at)}`;
  return to > from && to - from < 5 * MINUTE_MS ? exactClock : clock;
}

export function timeline(project) {
  const spans = [...project.tasks.values()]
    .flatMap((task) =>
      (task.attempts ?? [])
        .filter((attempt) => when(attempt.started))
        .map((attempt) => ({
          task,
          attempt,
          from: when(attempt.started),
          to: when(attempt.ended) || (task.status === 'in-progress' ? Date.now() : when(attempt.started)),
        })),
    )
    .sort((a, b) => a.to - b.to)
    .slice(-MOST_ATTEMPTS);
  if (!spans.length) return panel('Timeline', null, h('p.nothing', 'No task has been started yet.'));
  const start = Math.min(...spans.map((span) => span.from));
  const length = Math.max(spans.at(-1).to - start, 1000);
  const label = timeLabel(start, start + length);
  const rows = [...Map.groupBy(spans, ({ attempt }) => attempt.agent?.name ?? 'Someone')].sort(([a], [b]) =>
    a.localeCompare(b),
  );
  return panel(
    'Timeline',
    legend(OUTCOMES),
    h(
      'div.timeline',
      rows.map(([name, own]) => [
        h('span.label', name),
        h(
          'div.track',
          own.map(({ task, attempt, from, to }) => {
            const text = `${task.id} ${task.title}: ${attempt.outcome ?? 'open'}, ${lapse(to - from)}`;
            return h(
              'a',
              {
                key: `${task.id} ${attempt.number}`,
                href: here({ task: task.id }),
                title: text,
                'aria-label': text,
                'data-tone': attemptTone(attempt),
                style: { left: `${(100 * (from - start)) / length}%`, width: `${(100 * (to - from)) / length}%` },
              },
              h('span', task.id, ' ', task.title),
            );
          }),
        ),
      ]),
      axis([0, 0.25, 0.5, 0.75, 1].map((part) => label(start + part * length))),
    ),
  );
}
