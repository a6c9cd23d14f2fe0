// Everything on the page is built from text nodes, so nobody's words can become markup.

export const $ = (id) => document.getElementById(id);
export const titled = (word) => word[0].toUpperCase() + word.slice(1);

export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value || value === 0) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

const drawn = new WeakMap();

/** Redraws only when `data` has changed, so that focus and half-typed words stay where they are. */
export function draw(node, data, build) {
  const key = JSON.stringify(data);
  if (drawn.get(node) === key) return false;
  drawn.set(node, key);
  node.replaceChildren(...[build()].flat(Infinity).filter(Boolean));
  return true;
}

/** For screen readers. An open sheet silences everything behind it, so it has a log of its own. */
export function speak(text) {
  const log = $($("sheet").open ? "sheet-spoken" : "spoken");
  log.append(el("p", {}, text));
  while (log.childElementCount > 20) log.firstElementChild.remove();
}

/** Private browsing may refuse storage. The page then works until it is reloaded. */
export function recall(store, key) {
  try {
    return JSON.parse(window[store].getItem(`stones.${key}`));
  } catch {
    return null;
  }
}

export function remember(store, key, value) {
  try {
    window[store].setItem(`stones.${key}`, JSON.stringify(value));
  } catch {
    // See `recall`.
  }
}
