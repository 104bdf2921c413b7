// Numbers, layer names and text that must fit a width.

import { visible } from "./dom.js";

/** How many `.hue-N` colours the style sheet has. */
export const HUES = 10;

export const number = (value, digits = 0) =>
  value
    .toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits })
    .replace("-", "−");

export const percent = (share, digits = 0) => `${number(100 * share, digits)}%`;

export const count = (amount, one, many = `${one}s`) => `${number(amount)} ${amount === 1 ? one : many}`;

/** s₀ for the state itself, φ₁, φ₂, … above it. */
export const layerName = (layer) =>
  (layer ? "φ" : "s") + [...`${layer}`].map((digit) => "₀₁₂₃₄₅₆₇₈₉"[digit]).join("");

export const layerRange = (low, high) =>
  low === high ? layerName(low) : `${layerName(low)}–${layerName(high)}`;

export const lines = (text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** A tree with no name is called after the policies that use it. */
export const treeName = ({ name, id, policies }) =>
  name ?? (policies?.length ? `${policies.join(", ")}’s tree` : `Unnamed ${id.slice(0, 8)}`);

/** The tree or policy that `ref` stands for, as on the server: a name first, and then an id or the start of one. */
export const named = (all, ref) =>
  all.find(({ name }) => name && name === ref) ??
  all.find(({ names, id }) => names.includes(ref) || (ref?.length >= 8 && id.startsWith(ref)));

/** What the names of a tree's files start with. */
export const fileStem = ({ name, id, policies }) => name ?? policies?.[0] ?? id.slice(0, 8);

/** A class's id. For a ConceptNet set, that is the ids of its terms, joined. */
export const idOf = (cls) => cls.ids.join("|");

/** An object's labels from φ₁ up, without repeats. The root's label is left out unless it is the only one. */
export function trail(labels) {
  const distinct = labels.filter((label, i) => label !== labels[i - 1]);
  return distinct.slice(0, Math.max(1, distinct.length - 1));
}

/** Whether a class holds what is left of its namesake one layer up, once the narrower classes have theirs. */
export const isRemainderOf = (cls, parent) => cls.label === parent?.label && cls.objects < parent.objects;

const ruler = new OffscreenCanvas(1, 1).getContext("2d");
const FAMILY = getComputedStyle(document.documentElement).fontFamily;

export function textWidth(text, font) {
  ruler.font = `${font} ${FAMILY}`;
  return ruler.measureText(visible(text)).width;
}

/** The text, cut short with an ellipsis if it is wider than `width`. */
export function clip(text, width, font) {
  if (textWidth(text, font) <= width) return text;
  const letters = [...text].slice(0, width / 3);
  while (letters.length && textWidth(`${letters.join("")}…`, font) > width) letters.pop();
  return letters.length ? `${letters.join("")}…` : "";
}

/** Lays out items of these widths like words, in lines as wide as `room`. Returns `[x, row]` for each. */
export function flow(widths, room) {
  let [x, row] = [0, 0];
  return widths.map((width) => {
    if (x > 0 && x + width > room) [x, row] = [0, row + 1];
    x += width;
    return [x - width, row];
  });
}

/** The text broken at spaces into at most `rows` lines. */
export function wrap(text, width, rows, font) {
  const wrapped = [];
  for (const word of text.split(" ")) {
    const longer = `${wrapped.at(-1)} ${word}`;
    const joins = wrapped.length >= rows || (wrapped.length && textWidth(longer, font) <= width);
    if (joins) wrapped[wrapped.length - 1] = longer;
    else wrapped.push(word);
  }
  return wrapped.map((line) => clip(line, width, font));
}
