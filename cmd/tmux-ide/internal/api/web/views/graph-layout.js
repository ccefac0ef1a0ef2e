// Places the tasks of a graph in columns, so that every edge runs from left to right. The server
// has given each its layer.

export const NODE = { width: 140, height: 80 };
const GAP = { x: 40, y: 16 };
const MARGIN = 20;
const HEADING = 36;
// An edge that skips columns keeps a lane in each, to pass no task from behind. Past so many, none does.
const MOST_LANES = 3000;
const LEAST_LOOSE_COLUMNS = 6;

const left = (column) => MARGIN + column * (NODE.width + GAP.x);

/** Returns {columns of {node, x, y}, edges with their path d, bands, width, height}. */
export function layOut(nodes, edges, milestones) {
  const linked = new Set(edges.flatMap(({ from, to }) => [from, to]));
  const isLoose = (node) => !linked.has(node.id) && !node.milestone;
  const layered = nodes.filter((node) => !isLoose(node));
  const columnOf = new Map(
    [...new Set(layered.map((node) => node.layer))].sort((a, b) => a - b).map((layer, i) => [layer, i]),
  );
  const columns = Array.from(columnOf, () => []);
  const place = (column, node) => {
    const slot = { node, column, x: left(column), y: 0, height: node ? NODE.height : 0, after: [] };
    columns[column].push(slot);
    return slot;
  };
  const slots = new Map(layered.map((node) => [node.id, place(columnOf.get(node.layer), node)]));

  const skipped = ({ from, to }) => Math.max(slots.get(to).column - slots.get(from).column - 1, 0);
  const lanes = edges.reduce((n, edge) => n + skipped(edge), 0) <= MOST_LANES;
  const routes = edges.map((edge) => {
    const route = [slots.get(edge.from)];
    for (let i = lanes ? skipped(edge) : 0; i > 0; i--) route.push(place(route.at(-1).column + 1));
    route.push(slots.get(edge.to));
    route.forEach((slot, i) => i > 0 && route[i - 1].column < slot.column && slot.after.push(route[i - 1]));
    return route;
  });

  const top = MARGIN + (layered.some((node) => node.milestone) ? HEADING : 0);
  const bottom = columns.reduce((lowest, column) => Math.max(lowest, stack(column, top)), 0);
  const bands = bandsOf(milestones, [...slots.values()], bottom);
  const height = addLoose(nodes.filter(isLoose), columns, bands, bottom);
  return {
    columns: columns.map((column) => column.filter((slot) => slot.node)),
    edges: edges.map((edge, i) => ({ ...edge, d: pathOf(routes[i]) })),
    bands,
    width: left(columns.length) - GAP.x + MARGIN,
    height: height + MARGIN,
  };
}

const middle = (slot) => slot.y + slot.height / 2;

/** Puts each slot as near the middle of those before it as there is room. Returns where the column ends. */
function stack(column, top) {
  for (const slot of column) {
    slot.wish = slot.after.length
      ? slot.after.reduce((sum, before) => sum + middle(before), 0) / slot.after.length - slot.height / 2
      : null;
  }
  column.sort((a, b) => (a.wish ?? Infinity) - (b.wish ?? Infinity) || 0);
  const fill = (lift) =>
    column.reduce((free, slot) => {
      slot.y = Math.max(free, Math.round((slot.wish ?? 0) - lift));
      return slot.y + slot.height + GAP.y;
    }, top);
  // A crowd only pushes down, so it starts again higher up by as much as it was pushed.
  fill(0);
  const wishing = column.filter((slot) => slot.wish !== null);
  return fill(wishing.reduce((sum, slot) => sum + slot.y - slot.wish, 0) / (wishing.length || 1));
}

function pathOf(route) {
  return route.slice(1).reduce((d, slot, i) => {
    const [x, y] = [route[i].x + NODE.width, middle(route[i])];
    const curve = `C${x + GAP.x / 2} ${y} ${slot.x - GAP.x / 2} ${middle(slot)} ${slot.x} ${middle(slot)}`;
    return `${d}${i ? 'L' : 'M'}${x} ${y}${curve}`;
  }, '');
}

const band = (first, last, y, bottom) => ({
  x: left(first) - GAP.y,
  y,
  width: left(last) - left(first) + NODE.width + 2 * GAP.y,
  height: bottom - y,
});

/** Milestones follow each other, so each has columns of its own, unless they are in a cycle. */
function bandsOf(milestones, slots, bottom) {
  let free = 0;
  return milestones.flatMap((milestone) => {
    const used = slots.filter((slot) => slot.node.milestone === milestone.id).map((slot) => slot.column);
    const [first, last] = [used.reduce((a, b) => Math.min(a, b), Infinity), used.reduce((a, b) => Math.max(a, b), -1)];
    if (last < 0 || first < free) return [];
    free = last + 1;
    return { milestone, ...band(first, last, MARGIN - GAP.y, bottom) };
  });
}

/** Tasks with no edge and no milestone go in rows below. Returns where those end. */
function addLoose(loose, columns, bands, bottom) {
  if (!loose.length) return bottom;
  const across = Math.min(Math.max(columns.length, LEAST_LOOSE_COLUMNS), loose.length);
  const start = bottom ? bottom + MARGIN : MARGIN - GAP.y;
  const top = (row) => start + GAP.y + HEADING + row * (NODE.height + GAP.y);
  loose.forEach((node, i) =>
    (columns[i % across] ??= []).push({ node, x: left(i % across), y: top(Math.floor(i / across)) }),
  );
  const end = top(Math.ceil(loose.length / across));
  bands.push(band(0, across - 1, start, end));
  return end;
}
