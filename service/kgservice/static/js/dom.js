// Every element is made here, and strings only ever become text nodes, so a user's words cannot be markup.

// Every control character but tabs and line ends, the marks that reorder the text around them, and what XML forbids.
const CONTROL = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]/g;

/** The text with its control characters spelt out, as the command line and the exports do. */
export const visible = (text) =>
  text.replace(CONTROL, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);

function assemble(element, properties, children) {
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const rule of Object.entries(value)) element.style.setProperty(...rule);
    else if (["title", "aria-label"].includes(name)) element.setAttribute(name, visible(`${value}`));
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** Replace an element's children. Arrays are flattened, and false, null and undefined are left out. */
export function fill(element, ...children) {
  const content = new DocumentFragment();
  // The text of these is sent back to the server, so it must stay as it is.
  const isValue = element.matches("textarea, option:not([value])");
  for (const child of children.flat(Infinity)) {
    if (child === false || child === null || child === undefined) continue;
    content.append(typeof child === "string" && !isValue ? visible(child) : child);
  }
  element.replaceChildren(content);
  return element;
}

const builders = (create) =>
  new Proxy(
    {},
    {
      get:
        (_, tag) =>
        (...content) => {
          const properties = content[0]?.constructor === Object ? content.shift() : {};
          return assemble(create(tag), properties, content);
        },
    },
  );

/** `html.a({ href }, "text")`: optional attributes and `on…` listeners, then children. */
export const html = builders((tag) => document.createElement(tag));
export const svg = builders((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

let ids = 0;
export const uniqueId = () => `id-${++ids}`;

export function debounce(action, milliseconds) {
  let timer;
  return (...values) => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds, ...values);
  };
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Listen to `source` until `element` has left the page. */
export function whileShown(element, source, type, listener) {
  const guarded = (event) =>
    element.isConnected ? listener(event) : source.removeEventListener(type, guarded);
  source.addEventListener(type, guarded);
}

/** Call `draw(size)` once the element is laid out, and again whenever `sizeOf(element)` changes. */
export function onResize(element, sizeOf, draw) {
  let last;
  new ResizeObserver(() => {
    const size = sizeOf(element);
    if (element.clientWidth && size !== last) requestAnimationFrame(() => draw(size));
    last = size;
  }).observe(element);
  return element;
}

export const onWidth = (element, draw) => onResize(element, () => element.clientWidth, draw);

export function download(name, blob) {
  const url = URL.createObjectURL(blob);
  html.a({ href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
