// Words for figures and times.

export const plural = (n, noun, many = `${noun}s`) => `${n.toLocaleString('en')} ${n === 1 ? noun : many}`;

/** Leaves a first word alone that is a name, such as ide.yml. */
export const capital = (text) => text.replace(/^[a-z](?=[a-z-]*(?:[ ,;:]|$))/, (letter) => letter.toUpperCase());

/** Says 100% only of the whole. */
export const percent = (rate) => `${Math.min(Math.round(100 * rate), rate < 1 ? 99 : 100)}%`;

/** Milliseconds in their two largest units. */
export function lapse(ms) {
  const s = Math.round(ms / 1000);
  const units = [
    [Math.floor(s / 86400), 'd'],
    [Math.floor(s / 3600) % 24, 'h'],
    [Math.floor(s / 60) % 60, 'm'],
    [s % 60, 's'],
  ];
  const first = units.findIndex(([n]) => n > 0);
  return first < 0
    ? '0s'
    : units
        .slice(first, first + 2)
        .filter(([n]) => n)
        .map((unit) => unit.join(''))
        .join(' ');
}

export const when = (stamp) => (stamp ? Math.max(Date.parse(stamp), 0) : 0);

/** How long it has been, in one unit, and nothing for less than a minute. */
export function age(stamp) {
  const ms = Date.now() - when(stamp);
  return when(stamp) && ms >= 60_000 ? lapse(ms).split(' ')[0] : '';
}

export const ago = (stamp) => (age(stamp) ? `${age(stamp)} ago` : 'just now');

const formatter = (options) => new Intl.DateTimeFormat(undefined, options).format;
export const clock = formatter({ hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });
export const exactClock = formatter({ timeStyle: 'medium', hourCycle: 'h23' });
export const day = formatter({ month: 'short', day: 'numeric' });
export const moment = formatter({ dateStyle: 'medium', timeStyle: 'medium' });

export const amount = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 }).format;

export const dollars = (usd) => `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;

export const compareIDs = new Intl.Collator('en', { numeric: true }).compare;

/** A test of whether some texts hold every word of a search. */
export function matcher(search = '') {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (...texts) => {
    const text = words.length ? texts.flat().join(' ').toLowerCase() : '';
    return words.every((word) => text.includes(word));
  };
}
