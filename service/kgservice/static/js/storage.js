// What the browser keeps of a user's work, as JSON.

const overflows = [];

function shelf(storage) {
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

/** Outlives the tab, and is shared with the others. */
export const lasting = shelf(localStorage);
/** Outlives a reload, and Back. */
export const forTab = shelf(sessionStorage);

addEventListener("beforeunload", (event) => {
  if (overflows.some(({ size }) => size)) event.preventDefault();
});
