// The windows of a session, and the screens of the one that is shown.

export class Screens {
  /** Null until the server has told. */
  windows = null;
  shown = '';
  /** By pane id: {width, cursor, rows}. A row that has not changed stays the same array. */
  panes = new Map();

  /** Reports whether the event was one of ours. */
  hear(name, data) {
    if (name === 'layout') {
      Object.assign(this, data);
      const present = new Set(data.windows.flatMap((window) => window.panes.map((pane) => pane.id)));
      for (const id of this.panes.keys()) if (!present.has(id)) this.panes.delete(id);
    } else if (name === 'screen') {
      const { pane, width, height, cursor, lines } = data;
      const was = this.panes.get(pane)?.rows ?? [];
      this.panes.set(pane, { width, cursor, rows: Array.from({ length: height }, (_, y) => lines[y] ?? was[y] ?? []) });
    }
    return name === 'layout' || name === 'screen';
  }
}
