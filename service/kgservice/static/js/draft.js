// Corrections that are not saved yet. They belong to a tree's id, and this browser keeps them until they are saved.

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
    moves: all("moves"),
    parents: Object.fromEntries(all("parents")), // the last release stored its unsaved moves in this form
    keep: all("keep"),
    release: all("release"),
  };
}

/**
 * The unsaved changes of one tree, at most one for each object or class.
 * A change has a `subject` and a `text` to show, and its part of the spec, with mappings as lists of pairs.
 */
export class Draft extends EventTarget {
  /** The changes that a running save holds, if there is one. */
  saving = null;

  static of(treeId) {
    const key = `draft:${treeId}`;
    if (!drafts.has(key)) drafts.set(key, Object.assign(new Draft(), { treeId, key }));
    return drafts.get(key);
  }

  /** They are read anew each time, since another tab may correct the same tree. */
  get changes() {
    return new Map(lasting.get(this.key));
  }

  /** For each step that can be undone, the entries that it overwrote. */
  get history() {
    return forTab.get(`undo ${this.key}`) ?? [];
  }

  /** A step that is being saved cannot be undone, unless the save fails. */
  get canUndo() {
    return this.history.at(-1)?.every(([key]) => !this.isSaving(key)) ?? false;
  }

  isSaving(key) {
    return Boolean(this.saving?.has(key)) && isSame(this.saving.get(key), this.changes.get(key));
  }

  /** Record a change, noting the one that it `replaces`. */
  set(key, change) {
    const replaces = this.changes.get(key)?.text;
    if (replaces !== change.text) this.#step([[key, { ...change, replaces }]]);
  }

  /** Take back a change, unless it is on its way to the server. */
  withdraw(...keys) {
    this.#step(keys.map((key) => [key, this.saving?.get(key)]));
  }

  undo() {
    const { history } = this;
    if (this.canUndo) this.#write(history.pop(), history);
  }

  beginSave(entries) {
    this.saving = new Map(entries);
    this.dispatchEvent(new Event("change"));
  }

  /**
   * End a save with its job. If that made a tree, the corrections made in the meantime pass to that tree.
   * Returns whether an open page has shown the outcome.
   */
  endSave(job) {
    const later = [...this.changes].filter(([key]) => !this.isSaving(key));
    this.saving = null;
    if (job.result) this.passTo(job.result, later);
    else this.dispatchEvent(new Event("change"));
    return !this.dispatchEvent(new CustomEvent("ended", { detail: job, cancelable: true }));
  }

  /** Empty this draft, and add `entries` to the draft of another tree. */
  passTo(tree, entries = [...this.changes]) {
    const removals = [...this.changes.keys()].map((key) => [key]);
    this.#write(removals, []);
    for (const [key, change] of entries) Draft.of(tree.id).set(key, change);
  }

  #step(entries) {
    const { changes, history } = this;
    const real = entries.filter(([key, change]) => !isSame(change, changes.get(key)));
    const before = real.map(([key]) => [key, changes.get(key)]);
    if (real.length) this.#write(real, [...history, before].slice(-UNDO_STEPS));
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
