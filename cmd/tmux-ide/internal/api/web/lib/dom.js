// Views describe elements with h, and patch makes the page match. An element that stays is
// kept, with its focus, its scroll position and what is typed in it. A string only ever
// becomes a text node or an attribute's value.

const SVG = 'http://www.w3.org/2000/svg';
const KEY = Symbol('key');
const DRAWN = Symbol('drawn');
const OUR_PROPS = new Set(['key', 'class', 'mounted', 'shows']);

class Description {
  constructor(selector, props, children) {
    Object.assign(this, { selector, props, children });
  }
}

/**
 * h('a.card.wide', {href}, ...children). The props may be left out. Besides attributes they take
 * `key`, `class`, `style` as an object, handlers such as `onclick`, `mounted(element)`, and
 * `shows` for a control whose value is kept elsewhere.
 * A description that is given again is skipped, so keep one to save work.
 */
export function h(selector, ...children) {
  const props = children[0]?.constructor === Object ? children.shift() : {};
  return new Description(selector, props, children);
}

export function patch(parent, children) {
  const made = [];
  patchChildren(parent, [children], made);
  for (const element of made) element[DRAWN].props.mounted(element);
}

// A child without a key is known by its place, which one that is left out keeps too.
function flatten(children, place, into) {
  children.forEach((child, i) => {
    if (Array.isArray(child)) flatten(child, `${place}${i}.`, into);
    else if (child instanceof Description)
      into.push([`${child.selector} ${child.props.key ?? `#${place}${i}`}`, child]);
    else if (child || child === 0) into.push([place + i, String(child)]);
  });
  return into;
}

function patchChildren(parent, children, made) {
  const old = new Map();
  for (const node of parent.childNodes) old.set(node[KEY], node);
  const nodes = flatten(children, '', []).map(([key, child]) => {
    const node = old.get(key) ?? create(parent, child, made);
    old.delete(key);
    node[KEY] = key;
    if (node[DRAWN] !== child) update(node, child, made);
    return node;
  });
  const kept = new Set(nodes);
  for (const node of [...parent.childNodes]) if (!kept.has(node)) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else if (node.isConnected && parent.moveBefore)
      parent.moveBefore(node, next); // which keeps its state
    else parent.insertBefore(node, next);
  }
}

function create(parent, child, made) {
  if (typeof child === 'string') return document.createTextNode('');
  const tag = child.selector.split('.')[0];
  const element =
    tag === 'svg' || parent.namespaceURI === SVG ? document.createElementNS(SVG, tag) : document.createElement(tag);
  if (child.props.mounted) made.push(element);
  return element;
}

function update(node, child, made) {
  const was = node[DRAWN]?.props;
  node[DRAWN] = child;
  if (typeof child === 'string') {
    node.data = child;
    return;
  }
  const { props, selector } = child;
  if (!was || was.class !== props.class) {
    set(node, 'class', [...selector.split('.').slice(1), props.class].filter(Boolean).join(' ') || null);
  }
  for (const name in { ...was, ...props }) {
    if (name === 'style') restyle(node, was?.style, props.style);
    else if (props[name] !== was?.[name] && !OUR_PROPS.has(name)) set(node, name, props[name]);
  }
  patchChildren(node, child.children, made);
  if ('shows' in props && node.value !== props.shows) node.value = props.shows;
}

function restyle(element, was = {}, now = {}) {
  for (const name in { ...was, ...now }) if (was[name] !== now[name]) element.style.setProperty(name, now[name] ?? '');
}

function set(element, name, value) {
  const spelt = name.startsWith('aria-');
  if (name.startsWith('on')) element[name] = value ?? null;
  else if (value == null || (value === false && !spelt)) element.removeAttribute(name);
  else element.setAttribute(name, value === true && !spelt ? '' : value);
}

/** Wraps a function so that it runs again only when an argument is another. */
export function memo(compute) {
  let last, result;
  return (...args) => {
    if (!last || args.some((arg, i) => arg !== last[i])) [result, last] = [compute(...args), args];
    return result;
  };
}
