// The tree as an icicle: a column for each layer, and a tile for each class, as tall as its share of the objects.

import { svg } from "../dom.js";
import { clip, count, layerName, number, textWidth, wrap } from "../format.js";
import { classLink, objectLink } from "../links.js";

const { a, g, line, rect, text, title } = svg;

const HEADER = 26;
const STRIP = 30;
const LINE = 15;
const PADDING = 6;
const MIN_COLUMN = 88;
const HUES = 10;
const FONT = "12px";

export const RESOLUTION = 120;

/**
 * Draw `branch` with the classes `above` it, root first, as strips that lead back out.
 * Tiles whose link is in `marked` are outlined.
 */
export function icicle(tree, branch, above, marked, room) {
  const strips = branch.layer > 1 ? [...above, branch] : above;
  const columns = tree.depth + 1 - strips.length;
  const left = strips.length * STRIP;
  const width = Math.max(room.width, left + columns * MIN_COLUMN);
  const height = Math.min(room.height, Math.max(300, branch.objects * 36));
  const column = (width - left) / columns;
  const scale = (height - HEADER) / (branch.objects || 1);
  const x = (layer) => (layer >= columns ? (tree.depth - layer) * STRIP : left + (columns - 1 - layer) * column);
  const tiles = [];

  function tile({ layer, y, size, hue, link, tip, label, amount }) {
    const isStrip = layer >= columns;
    const box = { x: x(layer) + 2, y: y + 0.5, width: (isStrip ? STRIP : column) - 4, height: Math.max(size - 1, 0.5) };
    const kind = `tile hue-${hue} ${layer ? "" : "leaf"} ${marked.includes(link) ? "marked" : ""}`;
    const words = isStrip ? upright(box, label) : caption(box, label, amount);
    tiles.push(a({ href: link, class: kind, tabindex: -1 }, title(tip), rect({ ...box, rx: 3 }), words));
  }

  const classTile = (cls, y, size, hue) =>
    tile({
      layer: cls.layer, y, size, hue, link: classLink(tree, cls), label: cls.label, amount: number(cls.objects),
      tip: `${cls.label}: ${count(cls.objects, "object")} at ${layerName(cls.layer)}`,
    });

  function contents(cls, y, hue) {
    const link = classLink(tree, cls);
    if (cls.layer === 1 && scale >= LINE) {
      cls.names.forEach((name, i) =>
        tile({ layer: 0, y: y + i * scale, size: scale, hue, link: objectLink(tree, name), label: name, tip: name }));
    } else if (cls.layer === 1) {
      const label = cls.names.join(", ") + (cls.names.length < cls.objects ? ", …" : "");
      tile({ layer: 0, y, size: cls.objects * scale, hue, link: `${link}&`, label, tip: label });
    } else {
      let rest = cls.objects;
      cls.children.forEach((child, i) => {
        // Colours part at the first fork, and each branch keeps its own from there.
        const own = hue === "none" && child.objects < cls.objects ? i % HUES : hue;
        const top = y + (cls.objects - rest) * scale;
        classTile(child, top, child.objects * scale, own);
        contents(child, top, own);
        rest -= child.objects;
      });
      const tip = `${count(rest, "object")} in smaller classes of ${cls.label}`;
      const top = y + (cls.objects - rest) * scale;
      if (rest) tile({ layer: cls.layer - 1, y: top, size: rest * scale, hue: "rest", link: `${link}&`, label: "smaller classes", tip });
    }
  }

  for (const cls of [...above, branch]) classTile(cls, HEADER, height - HEADER, "none");
  contents(branch, HEADER, "none");

  const cuts = Array.from({ length: tree.depth + 1 }, (_, layer) => [
    text({ class: "heading", x: x(layer) + PADDING + 1, y: 16 }, layer ? layerName(layer) : "s₀ objects"),
    layer < tree.depth && line({ class: "cut", x1: x(layer), x2: x(layer), y1: 2, y2: height }),
  ]);
  const name = `Icicle picture of ${branch.label}. The outline holds the same classes.`;
  return svg.svg({ class: "icicle", width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": name }, g(cuts), tiles);
}

function caption(box, label, amount) {
  const rows = Math.floor((box.height + 2) / LINE);
  if (!rows) return null;
  const width = box.width - 2 * PADDING;
  const x = box.x + PADDING;
  const wrapped = wrap(label, width, Math.max(1, Math.floor((box.height - PADDING) / LINE)), FONT);
  const top = box.y + Math.min(PADDING - 2, (box.height - LINE) / 2) + 11.5;
  const beside = amount && textWidth(`${wrapped[0]}  ${amount}`, FONT) <= width;
  const below = amount && !beside && (wrapped.length + 1) * LINE + PADDING <= box.height;
  return [
    wrapped.map((row, i) => text({ x, y: top + i * LINE }, row)),
    beside && text({ class: "amount", x: x + width, y: top, "text-anchor": "end" }, amount),
    below && text({ class: "amount", x, y: top + wrapped.length * LINE }, amount),
  ];
}

function upright(box, label) {
  const transform = `translate(${box.x + box.width / 2 - 4} ${box.y + 8}) rotate(90)`;
  return text({ transform }, clip(label, box.height - 16, FONT));
}
