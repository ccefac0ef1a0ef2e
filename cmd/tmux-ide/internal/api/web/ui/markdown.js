// Elements for the tree that the server makes of Markdown. A tag that is not listed leaves only its text.
import { h } from '../lib/dom.js';
import { outside } from './parts.js';

const TAGS = new Set(
  'p h1 h2 h3 h4 h5 h6 blockquote ul ol li pre code em strong del br hr table thead tbody tr th td'.split(' '),
);

export function markdown(nodes) {
  return (nodes ?? []).map(({ tag, text, href, start, children }) => {
    const content = text ?? markdown(children);
    if (tag === 'a') return outside(href, content);
    return TAGS.has(tag) ? h(tag, { start }, content) : content;
  });
}
