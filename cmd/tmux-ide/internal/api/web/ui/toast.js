// Short news of what an action came to.
import { h, patch } from '../lib/dom.js';
import { redraw } from '../lib/draw.js';
import { capital } from '../lib/format.js';
import { icon } from './icons.js';

const SHOWN_MS = { good: 3000, warn: 8000, bad: 10_000 };
const MOST = 3;
let toasts = [];
let made = 0;

export function toast(text, tone = 'good') {
  const one = h(
    'div.toast',
    { key: ++made, 'data-tone': tone },
    icon(tone === 'good' ? 'check' : 'alert'),
    capital(text),
  );
  const region = document.getElementById('toasts');
  if (document.querySelector('dialog[open]')) region.togglePopover(false); // to come out above it
  region.togglePopover(true);
  patch(region, (toasts = [...toasts, one].slice(-MOST)));
  setTimeout(() => patch(region, (toasts = toasts.filter((other) => other !== one))), SHOWN_MS[tone]);
}

/** The second half of a double click falls on what has come since the first: the next task, or the next dialog. */
export const doubled = (click) => click.detail > 1;

const running = new Set();

/** The props of a button that runs an action, once at a time, and tells what came of it. */
export function action(key, run, success) {
  return {
    'aria-busy': running.has(key),
    async onclick(click) {
      if (running.has(key) || doubled(click)) return;
      running.add(key);
      redraw();
      try {
        await run();
        if (success) toast(success);
      } catch (error) {
        toast(error.message, 'bad');
      }
      running.delete(key);
      redraw();
    },
  };
}

document.getElementById('toasts').togglePopover(true); // a screen reader follows only a region that is shown
