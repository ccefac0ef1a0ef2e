// Charts of progress, of how busy the agents are, and of the tokens that they use.
import { resource } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { amount, dollars, lapse, percent, plural, when } from '../lib/format.js';
import { here } from '../lib/route.js';
import { areaChart, barChart, columnChart, figure, legend } from '../ui/charts.js';
import { awaiting, empty, panel } from '../ui/parts.js';
import { timeline, timeLabel } from './metrics-timeline.js';

const REFRESH_MS = 30_000; // time and tokens move with no event
const MOST_TASKS = 6;
const MOST_LABELS = 5;
const COST_SOURCES = { prices: 'at your prices', reported: 'as agents report it', mixed: 'your prices and theirs' };
const AGENTS = [
  { label: 'On a task', tone: 'busy' },
  { label: 'Idle', tone: 'faint' },
];
const TOKENS = [
  { label: 'Input', tone: 'busy', kind: 'input' },
  { label: 'Output', tone: 'good', kind: 'output' },
  { label: 'Cache write', tone: 'warn', kind: 'cacheWrite' },
  { label: 'Cache read', tone: 'review', kind: 'cacheRead' },
];

export function metricsView(project) {
  const version = `${project.boardVersion} ${Math.floor(Date.now() / REFRESH_MS)}`;
  const { data, error } = resource(`${project.path}/metrics`, version);
  if (!data) return awaiting(error);
  const { tasks, agents, usage, timeline: samples } = data;
  if (!tasks.total && !usage.total) {
    return empty(
      'metrics',
      'Nothing to measure yet',
      'Once agents take tasks, this charts their progress, how busy they are and the tokens that they use.',
    );
  }
  const costliest = usage.total ? (resource(`${project.path}/metrics/tasks`, version).data?.tasks ?? []) : [];
  return h(
    'div.scroller',
    h(
      'div.stack',
      figures(data),
      samples.length > 0 && h('div.pair', progress(project, samples), occupancy(samples)),
      timeline(project),
      h('div.pair', utilisation(agents), tokensByAgent(agents, usage)),
      usage.total > 0 &&
        h(
          'div.pair',
          tokensByTask(costliest),
          panel('Tokens by model', null, tokenBars(usage.byModel.map((model) => [model.model, model]))),
        ),
    ),
  );
}

function figures({ tasks, agents, usage }) {
  const sum = (field) => agents.reduce((n, agent) => n + agent[field], 0);
  return h(
    'div.figures',
    figure('Tasks done', tasks.completed, `of ${tasks.total.toLocaleString('en')}, ${tasks.inProgress} in progress`),
    figure(
      'Median task',
      tasks.timed ? lapse(tasks.medianDurationMs) : '–',
      tasks.timed ? `9 in 10 within ${lapse(tasks.p90DurationMs)}` : 'none is timed yet',
    ),
    figure('Utilisation', percent(sum('activeTimeMs') / (sum('totalTimeMs') || 1)), plural(agents.length, 'agent')),
    figure('Retried', percent(tasks.retryRate), `${plural(tasks.retried, 'task')}, ${tasks.failed} given up`),
    figure(
      'Tokens',
      usage.total ? amount(usage.total) + (usage.partial ? '+' : '') : '–',
      plural(usage.replies, 'reply', 'replies'),
    ),
    figure(
      'Cost',
      usage.costUsd === null ? '–' : dollars(usage.costUsd) + (usage.costPartial ? '+' : ''),
      COST_SOURCES[usage.costSource] ?? 'no prices are set',
    ),
  );
}

function overTime(samples, pointOf) {
  const label = timeLabel(when(samples[0].timestamp), when(samples.at(-1).timestamp));
  const edges = [
    ...samples.map((sample) => when(sample.timestamp)),
    when(samples.at(-1).timestamp) + samples.at(-1).durationMs,
  ];
  const steps = Math.min(MOST_LABELS - 1, samples.length);
  return {
    labels: Array.from({ length: steps + 1 }, (_, i) => label(edges[Math.round((i * samples.length) / steps)])),
    points: samples.map((sample) => pointOf(sample, label(when(sample.timestamp)))),
  };
}

function progress({ tasks }, samples) {
  return panel(
    'Tasks done',
    null,
    areaChart({
      summary: `Tasks done over time, up to ${samples.at(-1).completedTasks}`,
      start: [...tasks.values()].filter((task) => task.status === 'done' && !when(task.updated)).length,
      ...overTime(samples, ({ completedTasks }, at) => ({
        value: completedTasks,
        tip: `${at} · ${completedTasks} done`,
      })),
    }),
  );
}

function occupancy(samples) {
  return panel(
    'Agents',
    legend(AGENTS),
    columnChart(
      {
        summary: `Busy agents over time, ${Math.max(...samples.map((sample) => sample.busyAgents))} at most`,
        ...overTime(samples, ({ busyAgents, idleAgents }, at) => ({
          values: [busyAgents, idleAgents],
          tip: `${at} · ${busyAgents} on a task, ${idleAgents} idle`,
        })),
      },
      AGENTS,
    ),
  );
}

function utilisation(agents) {
  const rows = agents.map(({ name, utilization, taskCount }) => ({
    label: name,
    values: [utilization, 1 - utilization],
    text: [percent(utilization), h('span.faint', ` · ${plural(taskCount, 'task')}`)],
  }));
  return panel(
    'Utilisation',
    legend(AGENTS),
    rows.length ? barChart(rows, AGENTS, percent, 1) : h('p.nothing', 'This project has no agents.'),
  );
}

function tokenBars(named) {
  return barChart(
    named.map(([label, usage]) => ({
      label,
      values: TOKENS.map(({ kind }) => usage[kind]),
      text: [amount(usage.total), usage.costUsd !== null && h('span.faint', ` · ${dollars(usage.costUsd)}`)],
    })),
    TOKENS,
    amount,
  );
}

function tokensByAgent(agents, usage) {
  if (!usage.total)
    return panel(
      'Tokens',
      null,
      h('p.nothing', 'Tokens are read from the transcripts of Claude Code and Codex. There are none yet.'),
    );
  return panel(
    'Tokens',
    legend(TOKENS),
    tokenBars(agents.filter((agent) => agent.usage.total).map((agent) => [agent.name, agent.usage])),
  );
}

function tokensByTask(tasks) {
  const most = tasks
    .filter((task) => task.usage.total)
    .sort((a, b) => b.usage.total - a.usage.total)
    .slice(0, MOST_TASKS);
  return panel(
    'Tasks with the most tokens',
    null,
    most.length
      ? tokenBars(
          most.map(({ id, title, usage }) => [
            h('a', { href: here({ task: id }), title }, h('span.id', id), ' ', title),
            usage,
          ]),
        )
      : h('p.nothing', 'None went to a task.'),
  );
}
