// A tree three ways at once: an outline, a picture, and the details of what is selected.

import { read } from "../api.js";
import { fill, html, onWidth } from "../dom.js";
import { classLink, objectLink, remember, treeLink } from "../links.js";
import { classDetails, nodeDetails, objectDetails } from "../parts/details.js";
import { icicle, RESOLUTION } from "../parts/icicle.js";
import { outline } from "../parts/outline.js";
import { saveButton } from "../parts/picture.js";
import { loading, show } from "../parts/states.js";
import { card } from "../parts/widgets.js";

const { div, section } = html;

/** Around an object, the picture shows the highest class that is still small enough to name all it holds. */
const LEGIBLE = 32;

/** The listed object that a mention was read as, which its text alone does not tell: "socks" may be "wet sock". */
async function objectOfMention(tree, text, concept) {
  const { items } = await read(tree, "search", { q: concept ?? text });
  const names = items.filter((hit) => hit.kind === "object").map((hit) => hit.label);
  const stem = text.toLowerCase().slice(0, Math.max(3, text.length - 3));
  const alike = concept ? names.filter((name) => name.toLowerCase().includes(stem)) : names;
  return alike.sort((a, b) => a.length - b.length)[0] ?? text;
}

/** What the address selects: its details, the classes from the root down to it, and the one to zoom in on. */
async function selection(tree, params) {
  if (params.has("mention")) {
    params.set("object", await objectOfMention(tree, params.get("mention"), params.get("concept")));
    remember(objectLink(tree, params.get("object")));
  }
  if (params.has("object")) {
    const object = await read(tree, "object", { name: params.get("object") });
    const path = object.classes.toReversed();
    const zoom = path.find((cls) => cls.objects <= LEGIBLE) ?? path.at(-1);
    return { details: objectDetails(tree, object), path, zoom, end: objectLink(tree, object.name) };
  }
  if (params.has("node")) return { details: nodeDetails(tree, await read(tree, "node", { id: params.get("node") })) };
  const [layer, index] = [params.get("layer") ?? tree.depth, params.get("class") ?? 0].map(Number);
  const cls = await read(tree, `layers/${layer}/${index}`);
  return { details: classDetails(tree, cls), path: [...cls.path.toReversed(), cls], zoom: cls };
}

export async function explore(tree, params) {
  const root = await read(tree, `layers/${tree.depth}/0`);
  const contents = outline(tree, root);
  const details = section({ class: "card details", "aria-label": "Details" });
  const frame = div({ class: "scroll", tabindex: 0, role: "region", "aria-label": "Picture" }, loading());
  let draw;
  let current;

  async function picture(path, zoom, marked) {
    const branch = await read(tree, `layers/${zoom.layer}/${zoom.index}/branch`, { resolution: RESOLUTION });
    const above = path.filter((cls) => cls.layer > zoom.layer);
    return (width) => fill(frame, icicle(tree, branch, above, marked, { width, height: Math.max(420, innerHeight - 305) }));
  }

  function update(params) {
    current = params;
    return show(details, async () => {
      const { path = [], zoom = root, end, details: content } = await selection(tree, params);
      const links = [...path.slice(1).map((cls) => classLink(tree, cls)), ...(end ? [end] : [])];
      const next = await picture(path, zoom, end ? links : []);
      if (current === params) {
        contents.reveal(links);
        draw = next;
        if (frame.clientWidth) draw(frame.clientWidth);
      }
      return content;
    });
  }

  await update(params);
  // A link to something that is not there still leaves the whole tree to look at.
  if (!draw) [draw] = await Promise.all([picture([], root, []), contents.reveal([])]);
  const tools = div({ class: "actions" }, html.a({ class: "button quiet", href: treeLink(tree.ref) }, "Whole tree"), saveButton(frame, tree.ref));
  const element = div(
    { class: "explore" },
    card("Outline", { class: "contents" }, contents.element),
    card("Layers", { class: "picture", tools }, onWidth(frame, (width) => draw(width))),
    details,
  );
  return { element, update };
}
