// The list of a project's chats, where they are started, renamed and deleted.
import { h } from '../lib/dom.js';
import { drawNow } from '../lib/draw.js';
import { go } from '../lib/route.js';
import { ask } from '../ui/dialog.js';
import { button, iconButton, time, unseen } from '../ui/parts.js';
import { toast } from '../ui/toast.js';

export const providerName = (name) => ({ claude: 'Claude Code', codex: 'Codex' })[name] ?? name;

let renaming = '';

export function threadList(project) {
  const { chat } = project;
  const start = () => {
    go(project.link('chat'));
    document.getElementById('question')?.focus();
  };
  return h(
    'nav.threads',
    { 'aria-label': 'Chats' },
    button('New chat', start, { id: 'new-chat', icon: 'plus' }),
    h(
      'ul',
      chat.threads.map((thread) =>
        h(
          'li',
          { key: thread.id, class: thread.id === chat.open.id && 'open' },
          thread.id === renaming ? nameBox(chat, thread) : entry(project, thread),
        ),
      ),
    ),
    !chat.threads.length && h('p.nothing.wide-only', 'Your chats are kept here.'),
  );
}

function entry(project, thread) {
  const { id, title, provider, updated, busy } = thread;
  const rename = () => {
    renaming = id;
    drawNow();
  };
  return [
    h(
      'a',
      {
        id: `thread-${id}`,
        href: project.link('chat', { thread: id }),
        'aria-current': id === project.chat.open.id ? 'true' : null,
        ondblclick: rename,
      },
      h('span.label', title),
      h('span.faint', busy && [h('span.spinner'), unseen('Writing. ')], providerName(provider), ' · ', time(updated)),
    ),
    iconButton('edit', `Rename ${title}`, rename, { 'data-verb': 'rename' }),
    iconButton('trash', `Delete ${title}`, () => remove(project, thread), {
      id: `delete-${id}`,
      'data-verb': 'delete',
    }),
  ];
}

// It has the link's id, so the focus goes back to that.
function nameBox(chat, { id, title }) {
  const end = (text) => {
    if (renaming !== id) return;
    renaming = '';
    if (text.trim() && text !== title) chat.change(id, { title: text }).catch((error) => toast(error.message, 'bad'));
    queueMicrotask(drawNow); // a patch that removes it also blurs it
  };
  return h('input', {
    id: `thread-${id}`,
    value: title,
    'aria-label': 'Name of the chat',
    mounted(input) {
      input.focus();
      input.select();
    },
    onblur: ({ target }) => document.hasFocus() && end(target.value),
    onkeydown(event) {
      if (event.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return;
      event.preventDefault();
      end(event.key === 'Enter' ? event.target.value : '');
    },
  });
}

function remove(project, { id, title }) {
  ask({
    title: 'Delete this chat?',
    verb: 'Delete',
    danger: true,
    fields: h('p.wide', `“${title}” and its messages will be gone.`),
    async submit() {
      await project.chat.remove(id);
      if (id === project.chat.open.id) go(project.link('chat'));
    },
  });
}
