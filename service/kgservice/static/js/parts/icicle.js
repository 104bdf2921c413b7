// The tree as an icicle: a column for each layer, and a tile for each class, as tall as its share of the objects.

import { svg } from "../dom.js";
import { count, HUES, isRemainderOf, layerName, layerRange, number } from "../format.js";
import { classLink, objectLink } from "../links.js";
import { caption, LINE, nameList, PADDING, upright } from "./textfit.js";

const { a, g, line, rect, text, title } = svg;

const HEADER = 26;
const STRIP = 28;
const MIN_COLUMN = 92;
const MIN_HEIGHT = 300;
const MAX_ROW = 40;

/** How many tiles fit in a column, each with room for its name. */
export const rowsThatFit = (room) => Math.max(1, Math.floor((room.height - HEADER) / LINE));

/** How many columns fit beside the strips of a class at `layer` and those above it. */
export const columnsThatFit = (tree, layer, room) =>
  Math.max(2, Math.floor((room.width - (tree.depth - layer + 1) * STRIP) / MIN_COLUMN));

/** A class that holds the same objects at several layers is drawn as one wide tile. */
function unchangedDownTo(cls, lowest) {
  const [child] = cls.children;
  const isSame = cls.layer > lowest && child?.label === cls.label && child.objects === cls.objects;
  return isSame ? unchangedDownTo(child, lowest) : cls;
}

/**
 * Draw `branch`, with the classes `above` it, root first, as strips that lead back out.
 * Tiles whose link is in `marked` are outlined.
 */
export function icicle(tree, branch, above, marked, room) {
  const first = Math.max(1, branch.layer - 1);
  const columns = Math.min(first + 1, columnsThatFit(tree, branch.layer, room));
  const last = first + 1 - columns;
  const left = (tree.depth - first) * STRIP;
  const width = Math.max(room.width, left + columns * MIN_COLUMN);
  const height = Math.min(room.height, Math.max(MIN_HEIGHT, branch.objects * MAX_ROW));
  const column = (width - left) / columns;
  const scale = (height - HEADER) / (branch.objects || 1);
  const x = (layer) => (layer > first ? (tree.depth - layer) * STRIP : left + (first - layer) * column);
  const mark = (link) => (marked.includes(link) ? "marked" : "");
  const drawn = [];

  /** The box that spans the layers from `from` down to `to`. */
  const boxAt = (from, to, y, size) => ({
    x: x(from) + 2,
    y: y + 0.5,
    width: x(to - 1) - x(from) - 4,
    height: Math.max(size - 1, 0.5),
  });

  function tile(box, kind, href, tip, words) {
    const faces = [rect({ ...box, class: "backing" }), rect({ ...box, class: "face", rx: 3 })];
    drawn.push(a({ href, class: `tile ${kind}`, tabindex: -1 }, title(tip), faces, words));
  }

  function classTile(cls, to, y, size, hue, isRemainder) {
    const [box, link] = [boxAt(cls.layer, to, y, size), classLink(tree, cls)];
    const tip = `${cls.label}: ${count(cls.objects, "object")} at ${layerRange(to, cls.layer)}${isRemainder ? ", those in no narrower class" : ""}`;
    const words = cls.layer > first ? upright(box, cls.label) : caption(box, cls.label, number(cls.objects));
    tile(box, `hue-${hue} ${mark(link)} ${isRemainder ? "remainder" : ""}`, link, tip, words);
  }

  /** One tile that names whatever is too small for a tile of its own. */
  function listTile(cls, y, size, hue) {
    const box = boxAt(cls.layer - 1, last, y, size);
    const items = [
      ...cls.smaller.map((child) => [child.label, classLink(tree, child)]),
      ...cls.names.map((name) => [name, objectLink(tree, name)]),
    ];
    const total = items.length + cls.more;
    const tip = `${cls.label}: ${cls.layer > 1 ? count(total, "smaller class", "smaller classes") : count(total, "object")}`;
    tile(box, `hue-${hue} leaf`, classLink(tree, cls), tip);
    drawn.push(nameList(box, cls.layer - 1 > last ? layerName(cls.layer - 1) : "", items, total, mark));
  }

  function contents(cls, top, hue) {
    if (cls.layer === last) return;
    let y = top;
    cls.children.forEach((child, i) => {
      // Each branch gets a colour at the first fork, and keeps it from there on.
      const own = hue === "none" && (child.objects < cls.objects || child.layer === 1) ? i % HUES : hue;
      const lowest = unchangedDownTo(child, last);
      classTile(child, lowest.layer, y, child.objects * scale, own, isRemainderOf(child, cls));
      contents(lowest, y, own);
      y += child.objects * scale;
    });
    if (cls.layer === 1 && scale >= LINE) {
      cls.names.forEach((name, i) => {
        const [box, link] = [boxAt(0, 0, y + i * scale, scale), objectLink(tree, name)];
        tile(box, `hue-${hue} leaf ${mark(link)}`, link, name, caption(box, name));
      });
    } else if (cls.smaller.length || cls.names.length) {
      listTile(cls, y, top + cls.objects * scale - y, hue);
    }
  }

  const hue = branch.layer > 1 ? "none" : 0;
  for (const cls of above) classTile(cls, cls.layer, HEADER, height - HEADER, "none", false);
  classTile(branch, branch.layer, HEADER, height - HEADER, hue, false);
  contents(branch, HEADER, hue);

  const cuts = Array.from({ length: tree.depth + 1 - last }, (_, i) => last + i).map((layer) => [
    text({ class: "heading", x: x(layer) + PADDING + 1, y: 16 }, layer ? layerName(layer) : "s₀ objects"),
    layer < tree.depth && line({ class: "cut", x1: x(layer), x2: x(layer), y1: 2, y2: height }),
  ]);
  const name = `Icicle picture of ${branch.label}. The outline holds the same classes.`;
  return svg.svg(
    { class: "icicle", width, height, viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": name },
    g(cuts),
    drawn,
  );
}
