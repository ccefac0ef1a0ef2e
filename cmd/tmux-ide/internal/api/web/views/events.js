// The journal, newest first.
import { h, memo } from '../lib/dom.js';
import { day, exactClock, lapse, matcher, when } from '../lib/format.js';
import { here, route } from '../lib/route.js';
import { chip, empty, searchBox, segments } from '../ui/parts.js';

const TONES = [
  ['bad', /^error|failed$|rejected$/],
  ['warn', /^(attention|agent\.blocked|stall|retry|coverage_gap|remediation|work_kept|task\.returned)$/],
  ['good', /complet|passed$|approved$|finished$/],
  ['review', /^(review|validation)_|submitted$|validating$/],
  ['busy', /dispatch$|claimed$|active$/],
];

export const eventTone = ({ type }) => TONES.find(([, pattern]) => pattern.test(type))?.[0] ?? 'plain';

const FILTERS = {
  tasks: (event) => event.taskId,
  mission: (event) => /^(mission|milestone|goal|validation|check|planning|coverage|remediation)/.test(event.type),
  trouble: (event) => ['bad', 'warn'].includes(eventTone(event)),
};

export function eventsView(project) {
  if (!project.events.length)
    return empty(
      'events',
      'Nothing has happened yet',
      'Launches, dispatches, finished tasks and failures are listed here as they happen.',
    );
  return [
    h(
      'div.toolbar',
      searchBox('Search events'),
      segments('Show', 'show', [
        ['', 'All'],
        ['tasks', 'Tasks'],
        ['mission', 'Mission'],
        ['trouble', 'Trouble'],
      ]),
    ),
    h('div.scroller', journal(project.events, location.hash)),
  ];
}

const journal = memo((events) => {
  const { q, show } = route().params;
  const matches = matcher(q);
  const found = events
    .filter(
      (event) =>
        (FILTERS[show]?.(event) ?? !FILTERS[show]) && matches(event.type, event.message, event.agent, event.taskId),
    )
    .reverse();
  if (!found.length) return empty('search', 'No event matches', 'Try another search or filter.');
  return h(
    'div.stack',
    [...Map.groupBy(found, (event) => day(when(event.timestamp)))].map(([date, ofDay]) =>
      h('section.panel', { key: date }, h('header', h('h2', date)), h('ol.rows', ofDay.map(row))),
    ),
  );
});

function row(event) {
  return h(
    'li.event',
    { key: `${event.seq} ${event.timestamp}` },
    h('time', { datetime: event.timestamp }, exactClock(when(event.timestamp))),
    h('span', chip(event.type.replace(/[._]/g, ' '), eventTone(event))),
    h('p', event.message, event.durationMs > 0 && h('span.faint', ` · ${lapse(event.durationMs)}`)),
    event.taskId &&
      h('a.link.id', { href: here({ task: event.taskId }), 'aria-label': `Task ${event.taskId}` }, event.taskId),
  );
}
