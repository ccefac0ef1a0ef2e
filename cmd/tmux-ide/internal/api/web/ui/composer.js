// A box to write a message in. Its draft outlasts a change of view, a reload and a failure.
import { h } from '../lib/dom.js';
import { iconButton } from './parts.js';
import { toast } from './toast.js';

/** key names the draft. send(text) is called on Enter, unless `instead` stands in for its button. */
export function composer({ key, label, send, instead, id = `say-${key}` }) {
  const recall = () => sessionStorage.getItem(`draft ${key}`) ?? '';
  const keep = (text) =>
    text ? sessionStorage.setItem(`draft ${key}`, text) : sessionStorage.removeItem(`draft ${key}`);
  const write = (text) => {
    keep(text);
    const box = document.getElementById(id);
    if (box?.dataset.draft === key) box.value = text;
  };
  return h(
    'form.composer',
    {
      key,
      async onsubmit(event) {
        event.preventDefault();
        const text = event.target.elements.text.value;
        if (!text.trim() || instead) return;
        write('');
        try {
          await send(text);
        } catch (error) {
          write([text, recall()].filter(Boolean).join('\n'));
          toast(error.message, 'bad');
        }
      },
    },
    h('textarea', {
      id,
      name: 'text',
      rows: 1,
      placeholder: label,
      'aria-label': label,
      'data-draft': key,
      autocapitalize: 'off',
      spellcheck: 'false',
      mounted: (box) => {
        box.value = recall();
      },
      oninput: ({ target }) => keep(target.value),
      onkeydown(event) {
        if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
        event.preventDefault();
        event.target.form.requestSubmit();
      },
    }),
    instead || iconButton('send', 'Send', null, { type: 'submit' }),
  );
}
