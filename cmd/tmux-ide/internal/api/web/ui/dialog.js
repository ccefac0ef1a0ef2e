// Modal dialogs. One is open for as long as it is drawn; focus.js shows it, and returns the focus.
import { h } from '../lib/dom.js';
import { drawNow, redraw } from '../lib/draw.js';
import { button, iconButton, notice } from './parts.js';

export function dialog({ title, close, class: kind, key }, ...children) {
  return h(
    'dialog',
    {
      key,
      class: kind,
      'aria-label': title,
      tabindex: -1,
      oncancel(event) {
        event.preventDefault();
        close();
      },
      onclose: close,
      onmousedown({ target, currentTarget }) {
        if (target === currentTarget && !target.querySelector('form')) close(); // its backdrop
      },
    },
    h('div.sheet', children),
  );
}

export const dialogHeader = (close, ...children) => h('header', children, iconButton('close', 'Close', close));

let opened = null;

/** Opens one that is no part of the address. draw(close) describes it. */
export function open(draw) {
  const close = () => {
    if (opened?.close === close) opened = null;
    drawNow();
  };
  opened = { draw, close };
  drawNow();
}

export const openDialog = () => opened?.draw(opened.close);

/** Opens a form. It closes when submit(values) succeeds, and otherwise stays, with the cause. */
export function ask({ title, verb, danger, fields, submit }) {
  let busy = false;
  let trouble = '';
  let written = false;
  open((close) =>
    dialog(
      { title, close, key: title, class: 'asking' },
      h(
        'form',
        {
          async onsubmit(event) {
            event.preventDefault();
            if (busy) return;
            [busy, trouble] = [true, ''];
            redraw();
            try {
              await submit(Object.fromEntries(new FormData(event.target)));
              close();
            } catch (error) {
              [busy, trouble] = [false, error.message];
              redraw();
            }
          },
          oninput: () => (written = true),
          onkeydown(event) {
            if (event.key === 'Escape' && written && event.target.closest('.fields')) {
              event.preventDefault(); // it takes a second one to throw the text away
              event.currentTarget.querySelector('footer .button').focus();
            }
            if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) event.currentTarget.requestSubmit();
          },
        },
        dialogHeader(close, h('h2', title)),
        h('div.fields', fields),
        h(
          'footer',
          trouble && notice('bad', trouble),
          button('Cancel', close, { autofocus: danger }),
          button(verb, null, { type: 'submit', class: danger ? 'danger' : 'primary', 'aria-busy': busy }),
        ),
      ),
    ),
  );
}

export const field = (label, control, kind) => h('label.field', { class: kind }, h('span', label), control);
