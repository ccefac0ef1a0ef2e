// When the page is drawn: at most once a frame, however much has changed.

let draw;
let frame = 0;
let timer = 0;

export function drawWith(how) {
  draw = how;
}

export function redraw() {
  frame ||= requestAnimationFrame(drawNow);
  if (document.hidden) timer ||= setTimeout(drawNow); // it gets no frames
}

/** For a handler that needs the new page at once, as to focus a part of it. */
export function drawNow() {
  cancelAnimationFrame(frame);
  clearTimeout(timer);
  frame = timer = 0;
  draw();
}
