// Corrections that are not saved yet. They belong to a tree id, and outlive a reload but not the tab.

export class Draft extends EventTarget {
  /** `changes` maps a name or class id to `{ subject, text, sense | parent | keep }`. */
  constructor(treeId) {
    super();
    this.key = `draft:${treeId}`;
    this.changes = new Map(JSON.parse(sessionStorage.getItem(this.key) ?? "[]"));
  }

  /** Record a change, or withdraw it when there is none. */
  set(name, change) {
    if (change) this.changes.set(name, change);
    else this.changes.delete(name);
    this.#store(name);
  }

  clear() {
    this.changes.clear();
    this.#store();
  }

  #store(name) {
    sessionStorage.setItem(this.key, JSON.stringify([...this.changes]));
    this.dispatchEvent(new CustomEvent("change", { detail: name }));
  }

  /** The fields of `POST /trees` that make these changes. */
  get spec() {
    const given = (field) =>
      [...this.changes].filter(([, change]) => change[field]).map(([name, change]) => [name, change[field]]);
    return {
      senses: Object.fromEntries(given("sense")),
      parents: Object.fromEntries(given("parent")),
      keep: given("keep").map(([name]) => name),
    };
  }
}
