// The small parts that every view is made of.
import { h } from '../lib/dom.js';
import { ago, moment, percent, when } from '../lib/format.js';
import { adjust, route } from '../lib/route.js';
import { icon } from './icons.js';

const TONES = {
  good: ['done', 'passing', 'complete', 'running', 'idle', 'live'],
  busy: ['working', 'in-progress', 'active', 'starting'],
  review: ['review', 'validating', 'planning', 'limited'],
  warn: ['blocked', 'hung', 'paused', 'held', 'warning'],
  bad: ['dead', 'failing', 'failed', 'missing', 'error'],
};
const toneByState = new Map(Object.entries(TONES).flatMap(([tone, states]) => states.map((state) => [state, tone])));

/** The colour of a state of any kind, as a value for data-tone. */
export const toneOf = (state) => toneByState.get(state) ?? 'plain';

const STATE_NAMES = { todo: 'to do', 'in-progress': 'in progress', review: 'in review' };
export const stateName = (state) => STATE_NAMES[state] ?? state;

export const dot = (state) => h('span.dot', { 'data-tone': toneOf(state), class: state === 'working' && 'lit' });

export const badge = (state, text = stateName(state)) =>
  h('span.badge', { 'data-tone': toneOf(state) }, dot(state), text);

export const chip = (text, tone) => h('span.chip', { 'data-tone': tone, title: text }, text);

export const count = (n, tone) => h('span.count', { 'data-tone': tone }, n.toLocaleString('en'));

export const command = (text) => h('code.command', text);

export const unseen = (text) => h('span.unseen', text);

export const time = (stamp) =>
  when(stamp) > 0 && h('time', { datetime: stamp, title: moment(when(stamp)) }, ago(stamp));

export function avatar(name) {
  const hue = [...name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 7);
  return h('span.avatar', { style: { '--hue': hue }, 'aria-hidden': true }, [...name][0].toUpperCase());
}

export function button(label, onclick, { icon: name, ...props } = {}) {
  return h('button.button', { type: 'button', onclick, ...props }, icon(name), h('span', label));
}

export function iconButton(name, label, onclick, props) {
  return h('button.icon-button', { type: 'button', onclick, title: label, 'aria-label': label, ...props }, icon(name));
}

export function meter(done, total, label, tone = 'good') {
  const rate = total ? done / total : 0;
  return h(
    'div.meter',
    { role: 'img', 'aria-label': `${label}: ${percent(rate)}`, 'data-tone': tone },
    h('div', { style: { width: `${100 * rate}%` } }),
  );
}

export function panel(title, aside, ...children) {
  return h('section.panel', h('header', h('h2', title), aside), children);
}

export function empty(name, title, text, ...actions) {
  return h('div.empty', h('div.emblem', icon(name)), h('h2', title), h('p', text), h('div.row', actions));
}

export const notice = (tone, ...children) =>
  h('div.notice', { 'data-tone': tone, role: tone === 'bad' && 'alert' }, children);

/** Stands in for a resource that has not come. */
export const awaiting = (error) =>
  error ? empty('alert', 'This could not be loaded', error) : h('div.loading', { role: 'status' }, unseen('Loading'));

/** A link out of the dashboard. One to anything but the web or mail is only its text. */
export function outside(href, ...children) {
  return /^(https?:\/\/|mailto:)/i.test(href ?? '')
    ? h('a.link', { href, target: '_blank', rel: 'noopener noreferrer' }, children)
    : h('span', children);
}

/** A search whose text is ?q in the address. */
export function searchBox(label) {
  return h(
    'label.search',
    icon('search'),
    h('input', {
      id: 'search',
      type: 'search',
      placeholder: label,
      'aria-label': label,
      autocomplete: 'off',
      shows: route().params.q ?? '',
      oninput: ({ target }) => adjust({ q: target.value }),
    }),
    h('kbd', '/'),
  );
}

/** Options are [value, label]. */
export function select(props, options, chosen) {
  return h(
    'select',
    props,
    options.map(([value, label]) => h('option', { key: value, value, selected: value === chosen }, label)),
  );
}

/** A choice of one that is a parameter of the address. */
export function segments(label, param, options) {
  const chosen = route().params[param] ?? '';
  return h(
    'div.segments',
    { role: 'group', 'aria-label': label },
    options.map(([value, text]) =>
      h(
        'button',
        { type: 'button', 'aria-pressed': value === chosen, onclick: () => adjust({ [param]: value }) },
        text,
      ),
    ),
  );
}
