// The address of every page. All state that is worth sharing lives after the #.

export function query(values = {}) {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== null);
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export const treeLink = (name, tab = "explore", values = {}) =>
  `#/trees/${encodeURIComponent(name)}/${tab}${query(values)}`;

export const classLink = (tree, { layer, index }) => treeLink(tree.ref, "explore", { layer, class: index });
export const objectLink = (tree, name) => treeLink(tree.ref, "explore", { object: name });
/** An unlisted mention goes by its sense and by the words around it, since its text alone may mean something else. */
export const mentionLink = (tree, { listed, text, concept, before, after }) =>
  listed ? objectLink(tree, listed) : treeLink(tree.ref, "explore", { object: text, concept, before, after });
export const nodeLink = (tree, id) => treeLink(tree.ref, "explore", { node: id });

export function currentRoute() {
  const { pathname, searchParams } = new URL(location.hash.slice(1), "route://host");
  return { path: pathname.split("/").filter(Boolean).map(decodeURIComponent), params: searchParams };
}

export function go(link) {
  location.hash = link;
}

/** Go to `link` and read everything again, since the stored trees have changed. */
export function goAfresh(link) {
  if (link !== location.hash) history.pushState(null, "", link);
  dispatchEvent(new CustomEvent("hashchange", { detail: "afresh" }));
}

/** Record a view's state in the address without a history entry or a redraw. It does nothing once the view is left. */
export function remember(link) {
  if (link.split("?")[0] === location.hash.split("?")[0]) history.replaceState(null, "", link);
}
