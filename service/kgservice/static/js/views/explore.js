// Shows a tree in three ways at once: an outline, a picture, and the details of what is selected.

import { read } from "../api.js";
import { fill, html, onResize } from "../dom.js";
import { classLink, objectLink, remember, treeLink } from "../links.js";
import { classDetails, nodeDetails, objectDetails } from "../parts/details.js";
import { columnsThatFit, icicle, rowsThatFit } from "../parts/icicle.js";
import { outline } from "../parts/outline.js";
import { saveButton } from "../parts/picture.js";
import { show } from "../parts/states.js";
import { card } from "../parts/widgets.js";

const { a, div, p, section } = html;

const SCROLLBAR = 12;

/** What the address selects: its name, its details, the classes from the root down to it, and an object's link. */
async function selection(tree, params) {
  if (params.has("object")) {
    const [name, concept, before, after] = ["object", "concept", "before", "after"].map((key) =>
      params.get(key),
    );
    const address = location.hash;
    const object = await read(tree, "object", { name, concept, before, after });
    // The address takes the name that the server chose, which still means this object once it is corrected.
    if (before !== null && location.hash === address)
      remember(treeLink(tree.ref, "explore", { object: object.name, concept }));
    return {
      name: object.name,
      content: objectDetails(tree, object),
      path: object.classes.toReversed(),
      end: objectLink(tree, object.name),
    };
  }
  if (params.has("node")) {
    const node = await read(tree, "node", { id: params.get("node") });
    return { name: node.label, content: nodeDetails(tree, node), path: [] };
  }
  const [layer, index] = [params.get("layer") ?? tree.depth, params.get("class") ?? 0].map(Number);
  const cls = await read(tree, `layers/${layer}/${index}`);
  return { name: cls.label, content: classDetails(tree, cls), path: [...cls.path.toReversed(), cls] };
}

/** The class that fills the picture. For an object, it is the highest class whose objects all have room for a name. */
function zoomFor(tree, { path, end }, room) {
  const isLegible = (cls) =>
    cls.objects <= rowsThatFit(room) && cls.layer <= columnsThatFit(tree, cls.layer, room);
  return (end && path.find(isLegible)) || path.findLast((cls) => cls.objects) || path[0];
}

export async function explore(tree, params) {
  const root = await read(tree, `layers/${tree.depth}/0`);
  const contents = outline(tree, root);
  const details = section({ class: "card details", "aria-label": "Details" });
  const frame = div({ class: "scroll", tabindex: 0, role: "region", "aria-label": "Picture" });
  const announcement = p({ class: "unseen", role: "status" });
  let pictured = { path: [root], links: [] };
  let current;

  const draw = () =>
    show(frame, async () => {
      const { path, end, links } = pictured;
      const room = { width: frame.clientWidth, height: frame.offsetHeight - SCROLLBAR };
      const { layer, index } = zoomFor(tree, pictured, room);
      const branch = await read(tree, `layers/${layer}/${index}/branch`, { resolution: rowsThatFit(room) });
      return icicle(
        tree,
        branch,
        path.filter((cls) => cls.layer > layer),
        end ? links : [],
        room,
      );
    });

  function update(params) {
    current = params;
    return show(details, async () => {
      const { name, content, path, end } = await selection(tree, params);
      if (current !== params) return null;
      // A concept or a kept name has no place in the layers, so the outline and the picture stay as they are.
      if (path.length) {
        pictured = {
          path,
          end,
          links: [...path.slice(1).map((cls) => classLink(tree, cls)), ...(end ? [end] : [])],
        };
        contents.reveal(pictured.links);
        if (frame.isConnected) draw();
      }
      fill(announcement, `Showing ${name}`);
      details.scrollTop = 0;
      if (end) details.scrollIntoView({ block: "nearest" });
      return content;
    });
  }

  contents.reveal([]);
  await update(params);
  const tools = div(
    { class: "actions" },
    a({ class: "button quiet", href: treeLink(tree.ref) }, "Whole tree"),
    saveButton(frame, tree, "Layers"),
  );
  const element = div(
    { class: "explore" },
    card("Outline", { class: "contents" }, contents.element),
    card(
      "Layers",
      { class: "picture", tools },
      onResize(frame, () => `${frame.clientWidth} ${frame.offsetHeight}`, draw),
    ),
    details,
    announcement,
  );
  return { element, update };
}
