// Server-sent events, read with fetch: EventSource tells no refusal from another, and cannot
// resume under a new address.

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;
const SILENCE_MS = 70_000; // the server pings every 25 s
const REFUSALS = { 401: 'expired', 404: 'missing', 409: 'missing' }; // 409 is for a name that several have

/**
 * Follows a stream until close is called, and connects again whenever it breaks. `source` has
 * url(), hear(name, data), and report(status) for live, lost, expired and missing. If it has a
 * lastID, that is kept up to date and resumed from.
 */
export function follow(source) {
  let closed = false;
  let abort;
  let retry = () => {};
  (async () => {
    for (let pause = FIRST_RETRY_MS; !closed; pause = Math.min(2 * pause, LAST_RETRY_MS)) {
      abort = new AbortController();
      let status = 'lost';
      try {
        const response = await fetch(source.url(), {
          signal: abort.signal,
          headers: source.lastID ? { 'Last-Event-ID': source.lastID } : {},
        });
        status = REFUSALS[response.status] ?? status;
        if (response.ok) {
          pause = FIRST_RETRY_MS;
          source.report('live');
          await read(response.body, source, abort);
        }
      } catch {
        // It has broken, or was closed.
      }
      abort.abort();
      if (closed) return;
      source.report(status);
      await new Promise((resolve) => setTimeout((retry = resolve), pause));
    }
  })();
  return {
    retry: () => retry(),
    close() {
      closed = true;
      abort.abort();
    },
  };
}

async function read(body, source, abort) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let text = ''; ;) {
    const silence = setTimeout(() => abort.abort(), SILENCE_MS);
    const { value, done } = await reader.read().finally(() => clearTimeout(silence));
    if (done) return;
    const frames = (text + value).split('\n\n');
    text = frames.pop();
    for (const frame of frames) {
      if (abort.signal.aborted) return;
      const { event, data, id } = Object.fromEntries(frame.split('\n').map(field));
      try {
        if (data) source.hear(event, JSON.parse(data));
      } catch (error) {
        reportError(error); // a fault of ours, which must not pass for a broken connection
      }
      if (id && 'lastID' in source) source.lastID = id;
    }
  }
}

function field(line) {
  const colon = line.indexOf(':');
  return [line.slice(0, colon), line.slice(colon + 1).trimStart()];
}
