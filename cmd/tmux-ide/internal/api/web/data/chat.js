// A project's side chats. The open one has a stream only while a reply is being written.
import { request } from '../lib/api.js';
import { redraw } from '../lib/draw.js';
import { follow } from '../lib/stream.js';

const RELIST_MS = 3000; // while a thread that is not open is busy

export class Chat {
  /** Null until they are loaded. */
  threads = null;
  providers = null;
  /** The thread that was last opened, as {id, messages, error}. */
  open = { id: '', messages: [] };

  #shown = null;
  #stream = null;
  #relist = 0;

  constructor(project) {
    this.project = project;
  }

  #call(method, path, body) {
    return request(method, `${this.project.path}/chat${path}`, body);
  }

  #thread(method, id, rest = '', body = undefined) {
    return this.#call(method, `/threads/${encodeURIComponent(id)}${rest}`, body);
  }

  /** Says which thread is in sight: its id, nothing for a new one, or null for no chat at all. */
  show(id) {
    if (id === this.#shown) return;
    this.#shown = id;
    this.#stream?.close();
    if (id === null) return;
    if (id !== this.open.id) this.open = { id, messages: id ? null : [] };
    this.#load(this.open);
  }

  async #load(open) {
    try {
      const [{ providers }, thread] = await Promise.all([
        this.#call('GET', '/providers'),
        open.id && this.#thread('GET', open.id),
        this.#list(),
      ]);
      this.providers = providers;
      open.error = null;
      if (thread) this.#add(open, thread.messages);
    } catch (error) {
      open.error = error.message;
    }
    redraw();
  }

  async #list() {
    ({ threads: this.threads } = await this.#call('GET', '/threads'));
    clearTimeout(this.#relist);
    if (this.threads.some(({ id, busy }) => busy && id !== this.open.id))
      this.#relist = setTimeout(() => this.#shown !== null && this.#refresh(), RELIST_MS);
    redraw();
  }

  #refresh() {
    return this.#list().catch(() => {}); // the page tells of a daemon that is gone
  }

  /** Adds or replaces messages, and follows a reply that is being written. */
  #add(open, messages) {
    merge(open, messages);
    if (open.id !== this.#shown || open.messages.at(-1)?.state !== 'streaming') return;
    this.#stream?.close();
    const stream = follow({
      url: () => `${this.project.path}/chat/threads/${encodeURIComponent(open.id)}/stream`,
      report: (status) => status === 'missing' && stream.close(),
      hear: (name, message) => {
        if (name === 'message') return merge(open, [message]);
        stream.close();
        this.#refresh();
      },
    });
    this.#stream = stream;
  }

  /** Without an id it starts a thread. Returns the thread's id. */
  async send(id, provider, text) {
    const starting = !id;
    id ||= (await this.#call('POST', '/threads', { provider })).thread.id;
    const { messages } = await this.#thread('POST', id, '/messages', { text }).catch(async (refusal) => {
      if (starting) await this.remove(id); // or each try would leave an empty one
      throw refusal;
    });
    if (starting && this.#shown === '') this.open = { id, messages: [] }; // so that the box stays, with the focus
    if (id === this.open.id) this.#add(this.open, messages);
    await this.#refresh();
    return id;
  }

  cancel(id) {
    return this.#thread('POST', id, '/cancel');
  }

  async change(id, fields) {
    await this.#thread('POST', id, '', fields);
    await this.#refresh();
  }

  async remove(id) {
    await this.#thread('DELETE', id);
    await this.#refresh();
  }
}

// A reply that is over stays so, whichever answer comes last.
function merge(open, messages) {
  const all = new Map(open.messages?.map((message) => [message.id, message]));
  for (const message of messages)
    if (message.state !== 'streaming' || (all.get(message.id) ?? message).state === 'streaming')
      all.set(message.id, message);
  open.messages = [...all.values()].sort((a, b) => a.id - b.id);
  redraw();
}
