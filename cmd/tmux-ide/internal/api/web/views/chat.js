// Side questions about a project, which never enter an agent's context.
import { h } from '../lib/dom.js';
import { redraw } from '../lib/draw.js';
import { capital } from '../lib/format.js';
import { go, route } from '../lib/route.js';
import { composer } from '../ui/composer.js';
import { icon } from '../ui/icons.js';
import { markdown } from '../ui/markdown.js';
import { awaiting, button, empty, iconButton, notice, time, unseen } from '../ui/parts.js';
import { action } from '../ui/toast.js';
import { providerName, threadList } from './chat-threads.js';

const STARTERS = [
  'What is left to do, and in what order?',
  'Why did the last task fail?',
  'How is this project laid out?',
];
const NEAR_END_PX = 40;

let preferred = ''; // the provider for a new chat

export function chatView(project) {
  const { chat } = project;
  const { id, messages, error } = chat.open;
  if (!chat.threads) return awaiting(error);
  const thread = chat.threads.find((one) => one.id === id);
  return h(
    'div.chat',
    threadList(project),
    h(
      'section.conversation',
      { 'aria-label': thread?.title ?? 'New chat' },
      messages && chat.providers ? conversation(project, thread, messages) : awaiting(error),
    ),
  );
}

function conversation(project, thread, messages) {
  const { chat } = project;
  const { id } = chat.open;
  const provider =
    chat.providers.find(({ name }) => name === (thread?.provider ?? preferred)) ??
    chat.providers.find(({ available }) => available) ??
    chat.providers[0];
  const busy = messages.at(-1)?.state === 'streaming';
  const send = async (text) => {
    const sentTo = await chat.send(id, provider.name, text);
    const { view, params } = route();
    if (!id && view === 'chat' && !params.thread) go(project.link('chat', { thread: sentTo }));
    const log = document.querySelector('.messages');
    log?.scrollTo(0, log.scrollHeight);
  };
  const stop = () => {
    document.getElementById('question').focus();
    return chat.cancel(id);
  };
  return [
    h('header', h('h2.label', thread?.title ?? 'New chat'), providerSwitch(chat, thread, provider)),
    messages.length
      ? h(
          'div.messages',
          { key: id, role: 'log', 'aria-busy': busy, tabindex: 0, 'aria-label': 'Messages', mounted: stayAtEnd },
          h('div', messages.map(messageView)),
        )
      : empty(
          'chat',
          'Ask about this project',
          'The answer comes from a run of its own that can read the files and change nothing. No agent’s context is touched.',
          provider.available &&
            STARTERS.map((text) =>
              button(
                text,
                null,
                action('starter', () => send(text)),
              ),
            ),
        ),
    h(
      'footer',
      !provider.available && notice('warn', icon('alert'), h('p', capital(provider.trouble))),
      composer({
        key: `${project.overview.id}-chat-${id}`,
        id: 'question',
        label: `Ask ${providerName(provider.name)}`,
        send,
        instead: busy && iconButton('stop', 'Stop the reply', null, { id: 'stop', ...action('cancel', stop) }),
      }),
    ),
  ];
}

function providerSwitch(chat, thread, chosen) {
  const choose = async (provider) => {
    preferred = provider;
    if (thread) await chat.change(thread.id, { provider });
    redraw();
  };
  return h(
    'div.segments',
    { role: 'group', 'aria-label': 'Who answers' },
    chat.providers.map(({ name, available, trouble }) =>
      h(
        'button',
        {
          type: 'button',
          'data-provider': name,
          'aria-pressed': name === chosen.name,
          title: trouble || null,
          ...action(`provider ${name}`, () => choose(name)),
        },
        providerName(name),
        !available && [icon('alert'), unseen(', not available')],
      ),
    ),
  );
}

/** Follows a reply as it grows, unless the user has scrolled up to read. */
function stayAtEnd(log) {
  let height = 0;
  new ResizeObserver(() => {
    if (log.scrollTop + log.clientHeight >= height - NEAR_END_PX) log.scrollTop = log.scrollHeight;
    height = log.scrollHeight;
  }).observe(log.firstChild);
}

const bodies = new WeakMap(); // by message

function messageView(message) {
  const { id, role, provider, text, nodes, state, error, at } = message;
  if (role === 'user') return h('article.question', { key: id }, unseen('You: '), text);
  if (!bodies.has(message)) bodies.set(message, h('div.markdown', markdown(nodes)));
  return h(
    'article.reply',
    { key: id, 'data-state': state },
    h('header', h('span.emblem', icon('chat')), h('strong', providerName(provider)), time(at)),
    bodies.get(message),
    state === 'streaming' &&
      h('p.faint.row', h('span.spinner'), error ? capital(error) : text ? 'Writing' : 'Reading the project'),
    state === 'cancelled' && h('p.faint', 'You stopped this reply.'),
    state !== 'streaming' &&
      error &&
      notice(
        'bad',
        icon('alert'),
        h('p.prose', h('strong', state === 'failed' ? 'It failed. ' : 'It was interrupted. '), capital(error)),
      ),
  );
}
