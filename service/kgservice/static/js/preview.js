// What a tree's unsaved corrections would really do, as the server works it out after each one.

import { post } from "./api.js";
import { specOf } from "./draft.js";

export class Preview extends EventTarget {
  /** The server's `effects` and `notes`, or its `error`. It is null while the server is being asked. */
  result = null;
  #asked;
  #isBusy = false;

  constructor(tree) {
    super();
    this.tree = tree;
  }

  get #spec() {
    return JSON.stringify(specOf([...this.tree.draft.changes]));
  }

  /** Only one request runs at a time, since a large tree takes seconds. Clicks made meanwhile share the next one. */
  async refresh({ again = false } = {}) {
    if (this.#asked === this.#spec && !again) return;
    this.#tell(null);
    this.#asked = this.#spec;
    if (this.#isBusy || !this.tree.draft.changes.size) return;
    this.#isBusy = true;
    const asked = this.#asked;
    const result = await post(`trees/${this.tree.edition}/preview`, JSON.parse(asked)).catch((error) => ({
      error,
    }));
    this.#isBusy = false;
    if (asked === this.#spec) this.#tell(result);
    else this.refresh({ again: true });
  }

  /** Whether the server has found that these corrections cannot be made. */
  get isRefused() {
    return this.result?.error?.status === 422;
  }

  #tell(result) {
    if (result === this.result) return;
    this.result = result;
    this.dispatchEvent(new Event("change"));
  }
}
