// What stands in for content: loading, empty and error states, and lists that load a page at a time.

import { fill, html } from "../dom.js";
import { number } from "../format.js";

const { button, div, h2, p, span, strong } = html;

const loading = () => p({ class: "loading", role: "status" }, "Loading…");

export const empty = (title, advice, ...actions) =>
  div({ class: "empty" }, h2(title), p(advice), actions.length > 0 && div({ class: "actions" }, actions));

export const failure = (error, ...actions) =>
  div(
    { class: "notice error", role: "alert" },
    span(error.title && [strong(error.title), ". "], error.message),
    actions,
  );

const latest = new WeakMap();

/** Fill `element` with what `render` resolves to, or with its error. If calls overlap, the last one wins. */
export async function show(element, render) {
  const turn = Symbol();
  latest.set(element, turn);
  if (!element.firstChild) fill(element, loading());
  element.ariaBusy = true;
  let content;
  try {
    content = await render();
  } catch (error) {
    content = failure(error, button({ onclick: () => show(element, render) }, "Try again"));
  }
  if (latest.get(element) !== turn) return;
  // Putting back what is already there would lose its focus and scrolling.
  if (content !== element.firstChild) fill(element, content);
  element.ariaBusy = null;
}

/** An element that shows a loading state and then what `render` resolves to. */
export function lazy(render, properties = {}) {
  const element = div(properties);
  show(element, render);
  return element;
}

/** Puts the items of the page `first` in the list or table `content`, with a button that fetches the next page. */
export function paged(content, first, fetchPage, render) {
  const list = content.querySelector("tbody") ?? content;
  const footer = div({ class: "more" });
  const add = ({ items, offset, total }) => {
    list.append(...items.flatMap(render));
    const shown = offset + items.length;
    const more = () => show(footer, async () => add(await fetchPage(shown)));
    return (
      shown < total && button({ class: "quiet", onclick: more }, `Show more (${number(total - shown)} left)`)
    );
  };
  return [content, fill(footer, add(first))];
}

/** As `paged`, for items that are all at hand but too many to draw at once. */
export function gradually(content, all, render, size = 50) {
  const slice = (offset) => ({ items: all.slice(offset, offset + size), offset, total: all.length });
  return paged(content, slice(0), slice, render);
}
