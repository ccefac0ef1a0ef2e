// Where the focus goes when a patch removes the element that had it.

const openers = new Map(); // by open dialog

/** The element or, if that has gone, the one that now has its id, as a card in another column. */
const surviving = (element) => (element?.isConnected ? element : element?.id && document.getElementById(element.id));

export function keepingFocus(change) {
  let had = document.activeElement;
  const stop = had.closest('.card')?.querySelector('[data-stop]'); // for a button that its card loses
  change();
  for (const [dialog, opener] of [...openers].reverse()) {
    if (dialog.isConnected) continue;
    openers.delete(dialog);
    if (dialog.contains(had) || had === document.body) had = opener;
  }
  for (const dialog of document.querySelectorAll('dialog:not([open])')) {
    if (!openers.has(dialog)) openers.set(dialog, had);
    dialog.showModal();
  }
  if (document.activeElement === document.body && had !== document.body) {
    const fallback = [...openers.keys()].at(-1) ?? document.querySelector('main');
    (surviving(had) || surviving(stop) || fallback)?.focus({ preventScroll: true });
  }
}

const STEPS = {
  ArrowUp: [0, -1],
  k: [0, -1],
  ArrowDown: [0, 1],
  j: [0, 1],
  ArrowLeft: [-1, 0],
  h: [-1, 0],
  ArrowRight: [1, 0],
  l: [1, 0],
};

/** A handler of keydown for an element that holds [data-lane]s side by side, with [data-stop]s in them. */
export function moveInLanes(event) {
  const step = STEPS[event.key];
  const from = event.target.closest('[data-stop]');
  if (!step || !from || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  const lanes = [...event.currentTarget.querySelectorAll('[data-lane]')]
    .map((lane) => [...lane.querySelectorAll('[data-stop]')])
    .filter((stops) => stops.length);
  const x = lanes.findIndex((stops) => stops.includes(from));
  const distance = (stop) => Math.abs(stop.getBoundingClientRect().top - from.getBoundingClientRect().top);
  const to = step[1]
    ? lanes[x][lanes[x].indexOf(from) + step[1]]
    : lanes[x + step[0]]?.reduce((a, b) => (distance(b) < distance(a) ? b : a));
  to?.focus();
}
