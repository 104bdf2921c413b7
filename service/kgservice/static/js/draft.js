// Corrections that are not saved yet. They belong to a tree id, and this browser keeps them until they are.

import { forTab, lasting } from "./storage.js";

const UNDO_STEPS = 50;

const drafts = new Map();
const isSame = (first, second) => JSON.stringify(first) === JSON.stringify(second);

/** The fields of `POST /trees` that make these `[key, change]` entries. */
export function specOf(entries) {
  const all = (field) => entries.flatMap(([, change]) => change[field] ?? []);
  return {
    objects: all("objects"),
    senses: Object.fromEntries(all("senses")),
    parents: Object.fromEntries(all("parents")),
    keep: all("keep"),
    release: all("release"),
  };
}

/** The names and class ids that a change corrects. */
export function subjectsOf(change) {
  const { senses, parents, keep, release } = specOf([[null, change]]);
  return [...Object.keys(senses), ...Object.keys(parents), ...keep, ...release];
}

/** A change has a `subject` and a `text` to show, and its part of the spec, with mappings as lists of pairs. */
export class Draft extends EventTarget {
  /** The changes that a running save holds, if there is one. */
  saving = null;

  static of(treeId) {
    const key = `draft:${treeId}`;
    if (!drafts.has(key)) drafts.set(key, Object.assign(new Draft(), { treeId, key }));
    return drafts.get(key);
  }

  /** Read anew each time, since another tab may correct the same tree. */
  get changes() {
    return new Map(lasting.get(this.key));
  }

  /** For each step that can be undone, what it overwrote. */
  get history() {
    return forTab.get(`undo ${this.key}`) ?? [];
  }

  isSaving(key) {
    return Boolean(this.saving?.has(key)) && isSame(this.saving.get(key), this.changes.get(key));
  }

  /** Record a change. With none, withdraw the one that is there, unless it is on its way to the server. */
  set(key, change) {
    this.#step([[key, change || this.saving?.get(key)]]);
  }

  discard() {
    this.#step([...this.changes.keys()].map((key) => [key, this.saving?.get(key)]));
  }

  undo() {
    const { history } = this;
    if (history.length) this.#write(history.pop(), history);
  }

  /** Mark these entries as being saved. What led up to them can no longer be undone. */
  beginSave(entries) {
    this.saving = new Map(entries);
    this.#write([], []);
  }

  /** End a save. If it made `tree`, the corrections made meanwhile go on there. Returns whether a page took over. */
  endSave(tree) {
    const { changes } = this;
    const later = [...changes].filter(([key]) => !this.isSaving(key));
    this.saving = null;
    if (!tree) return this.#write([], this.history);
    this.#write(
      [...changes.keys()].map((key) => [key]),
      [],
    );
    if (later.length) Draft.of(tree.id).#step(later);
    return !this.dispatchEvent(new CustomEvent("saved", { detail: tree, cancelable: true }));
  }

  #step(entries) {
    const { changes, history } = this;
    const before = entries.map(([key]) => [key, changes.get(key)]);
    if (!isSame(before, entries)) this.#write(entries, [...history, before].slice(-UNDO_STEPS));
  }

  #write(entries, history) {
    const { changes } = this;
    for (const [key, change] of entries) {
      if (change) changes.set(key, change);
      else changes.delete(key);
    }
    lasting.set(this.key, changes.size && [...changes]);
    forTab.set(`undo ${this.key}`, history.length && history);
    this.dispatchEvent(new Event("change"));
  }
}

addEventListener("storage", ({ key }) => drafts.get(key)?.dispatchEvent(new Event("change")));
