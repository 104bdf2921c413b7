// The tree as an outline that loads a class's contents when it is opened, after the WAI-ARIA tree pattern.

import { read } from "../api.js";
import { html, uniqueId } from "../dom.js";
import { isRemainderOf, layerName, number } from "../format.js";
import { classLink, go, objectLink } from "../links.js";
import { statusDot } from "./coverage.js";

const { div, li, span, ul } = html;

class Item {
  constructor(parent, link, ...content) {
    Object.assign(this, { parent, link });
    this.row = div({ class: "row", id: uniqueId() }, span({ class: "twisty" }), content);
    this.element = li({ role: "treeitem", tabindex: -1, "aria-labelledby": this.row.id }, this.row);
    Item.of.set(this.element, this);
  }

  static of = new WeakMap();

  activate() {
    go(this.link);
  }
}

class ObjectItem extends Item {
  constructor(tree, parent, { name, status }) {
    super(parent, objectLink(tree, name), span({ class: "name" }, name), statusDot(status));
    this.element.classList.add("object");
  }
}

class MoreItem extends Item {
  constructor(parent, text) {
    super(parent, null, span({ class: "name" }, text));
    this.element.classList.add("rest");
  }

  async activate() {
    const position = this.parent.items.length;
    await this.parent.loadMore();
    this.parent.items[position]?.element.focus();
  }
}

class ClassItem extends Item {
  items = [];
  complete = false;

  constructor(tree, parent, cls) {
    super(
      parent,
      classLink(tree, cls),
      span({ class: "name", title: cls.label }, cls.label),
      span({ class: "layer" }, layerName(cls.layer)),
      span({ class: "amount" }, number(cls.objects), span({ class: "unseen" }, " objects")),
    );
    Object.assign(this, { tree, cls, group: ul({ role: "group" }) });
    this.element.append(this.group);
    this.element.classList.toggle("remainder", isRemainderOf(cls, parent?.cls));
    this.element.ariaExpanded = false;
  }

  get isOpen() {
    return this.element.ariaExpanded === "true";
  }

  async setOpen(isOpen) {
    this.element.ariaExpanded = isOpen;
    if (isOpen && !this.items.length) await this.loadMore();
    if (isOpen && this.items.length === 1) await this.items[0].setOpen?.(true);
  }

  activate() {
    this.setOpen(true);
    super.activate();
  }

  /** Resolves to whether it worked. Calls that overlap share one request. */
  loadMore(limit = 100) {
    return (this.request ??= this.fetchPage(limit).finally(() => (this.request = null)));
  }

  async fetchPage(limit) {
    const {
      tree,
      cls: { layer, index },
      items,
      group,
    } = this;
    const paging = { offset: items.length, limit };
    const page = await (
      layer > 1
        ? read(tree, `layers/${layer - 1}`, { parent: index, ...paging })
        : read(tree, "objects", { layer, index, ...paging })
    ).catch(() => null);
    group.querySelector(":scope > .rest")?.remove();
    const added = (page?.items ?? []).map(
      (item) => new (layer > 1 ? ClassItem : ObjectItem)(tree, this, item),
    );
    items.push(...added);
    group.append(...added.map((item) => item.element));
    this.complete = items.length >= page?.total;
    const rest = page ? `Show more (${number(page.total - items.length)} left)` : "Loading failed. Try again";
    if (!this.complete) group.append(new MoreItem(this, rest).element);
    return page !== null;
  }

  async find(link) {
    await this.setOpen(true);
    const match = () => this.items.find((item) => item.link === link);
    while (!match() && !this.complete && (await this.loadMore(1000)));
    return match();
  }
}

/** Returns the outline, and `reveal(links)`, which opens the path below the root and selects its end. */
export function outline(tree, rootClass) {
  const root = new ClassItem(tree, null, rootClass);
  const element = ul(
    { class: "outline", role: "tree", "aria-label": "Classes and objects", onclick, onkeydown },
    root.element,
  );
  const itemAt = (event) => Item.of.get(event.target.closest("[role=treeitem]"));
  const visible = () => [...element.querySelectorAll("[role=treeitem]")].filter((item) => item.offsetParent);
  let wanted;

  function makeTabStop(item) {
    element.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
    item.tabIndex = 0;
  }
  element.addEventListener("focusin", (event) => makeTabStop(event.target));
  makeTabStop(root.element);

  function onclick(event) {
    const item = itemAt(event);
    if (item instanceof ClassItem && event.target.matches(".twisty")) item.setOpen(!item.isOpen);
    else item?.activate();
  }

  function onkeydown(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const item = itemAt(event);
    const rows = visible();
    const at = rows.indexOf(item.element);
    const initial = (row) => row.textContent.toLowerCase().startsWith(event.key.toLowerCase());
    const action = {
      ArrowDown: () => rows[at + 1]?.focus(),
      ArrowUp: () => rows[at - 1]?.focus(),
      ArrowRight: () => (item.isOpen ? item.items[0]?.element.focus() : item.setOpen?.(true)),
      ArrowLeft: () => (item.isOpen ? item.setOpen(false) : item.parent?.element.focus()),
      Home: () => rows[0].focus(),
      End: () => rows.at(-1).focus(),
      Enter: () => item.activate(),
      " ": () => item.activate(),
    }[event.key];
    if (action) {
      event.preventDefault();
      action();
    } else if (/^[\p{L}\p{N}]$/u.test(event.key)) {
      [...rows.slice(at + 1), ...rows].find(initial)?.focus();
    }
  }

  async function reveal(links) {
    wanted = links;
    let item = root;
    for (const link of links) item = (await item.find(link)) ?? item;
    await item.setOpen?.(true);
    if (wanted !== links) return;
    element.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    item.element.ariaSelected = true;
    makeTabStop(item.element);
    // scrollIntoView would move the whole page too.
    const top = item.row.getBoundingClientRect().top - element.getBoundingClientRect().top;
    if (top < 0 || top > element.clientHeight - item.row.offsetHeight)
      element.scrollTop += top - element.clientHeight / 2;
  }

  return { element, reveal };
}
