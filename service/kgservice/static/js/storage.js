// What the browser keeps of a user's work, as JSON.

const overflows = [];

function jsonStore(storage) {
  // What does not fit is held in memory, and leaving the page then asks first.
  const overflow = new Map();
  overflows.push(overflow);
  return {
    get: (key) => overflow.get(key) ?? JSON.parse(storage.getItem(key)),
    set(key, value) {
      try {
        if (value) storage.setItem(key, JSON.stringify(value));
        else storage.removeItem(key);
        overflow.delete(key);
      } catch {
        overflow.set(key, value);
      }
    },
  };
}

/** What is kept here outlives the tab, and is shared with other tabs. */
export const lasting = jsonStore(localStorage);
/** What is kept here outlives a reload and the Back button, but not the tab. */
export const forTab = jsonStore(sessionStorage);

addEventListener("beforeunload", (event) => {
  if (overflows.some(({ size }) => size)) event.preventDefault();
});
