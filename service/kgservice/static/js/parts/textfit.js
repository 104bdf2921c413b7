// Fits words into a box of a drawing, since SVG neither wraps nor clips text.

import { svg } from "../dom.js";
import { clip, flow, number, textWidth, wrap } from "../format.js";

const { a, g, text } = svg;

export const LINE = 14;
export const PADDING = 6;
const GAP = 14;
const FONT = "12px";

/** How many lines fit in a box. One that is only as tall as a line holds that line, with no padding. */
const rowsIn = ({ height }) => (height < LINE - 1.5 ? 0 : Math.max(1, Math.floor((height - PADDING) / LINE)));

const baseline = ({ y, height }, row = 0) => y + Math.min(PADDING - 2, (height - LINE) / 2) + 11 + row * LINE;

/** A label, with its amount beside or below it if there is room. */
export function caption(box, label, amount) {
  if (!rowsIn(box)) return null;
  const [x, width] = [box.x + PADDING, box.width - 2 * PADDING];
  const wrapped = wrap(label, width, rowsIn(box), FONT);
  const beside = amount && textWidth(`${wrapped[0]}  ${amount}`, FONT) <= width;
  const below = amount && !beside && wrapped.length < rowsIn(box);
  return [
    wrapped.map((words, row) => text({ x, y: baseline(box, row) }, words)),
    beside && text({ class: "amount", x: x + width, y: baseline(box), "text-anchor": "end" }, amount),
    below && text({ class: "amount", x, y: baseline(box, wrapped.length) }, amount),
  ];
}

export function upright(box, label) {
  const transform = `translate(${box.x + box.width / 2 - 4} ${box.y + 8}) rotate(90)`;
  return text({ transform }, clip(label, box.height - 16, FONT));
}

/** Shows `lead`, then as many `[name, link]` items as fit, and then how many of the `total` did not fit. */
export function nameList(box, lead, items, total, classOf) {
  const rows = rowsIn(box);
  if (!rows) return null;
  const indent = lead ? textWidth(lead, FONT) + PADDING : 0;
  const width = box.width - 2 * PADDING - indent;
  // A single line must hold the count too.
  const longest = rows === 1 && total > 1 ? width - GAP - textWidth(`+${number(total)}`, FONT) : width;
  const names = items.map(([name]) => clip(name, longest, FONT));
  const widths = names.map((name) => textWidth(name, FONT) + GAP);
  const others = (shown) => (shown < total ? `+${number(total - shown)}` : "");
  const layOut = (shown) =>
    flow([...widths.slice(0, shown), shown < total ? textWidth(others(shown), FONT) + GAP : 0], width + GAP);
  let shown = items.length;
  while (shown && layOut(shown).at(-1)[1] >= rows) shown -= 1;
  const places = layOut(shown).map(([x, row]) => ({
    x: box.x + PADDING + indent + x,
    y: baseline(box, row),
  }));
  return g(
    { class: "names" },
    text({ class: "amount", x: box.x + PADDING, y: baseline(box) }, lead),
    items
      .slice(0, shown)
      .map(([, href], i) => a({ href, class: classOf(href), tabindex: -1 }, text(places[i], names[i]))),
    text({ class: "amount", ...places[shown] }, others(shown)),
  );
}
