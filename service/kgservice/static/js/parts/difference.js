// Shows one object as each of two trees has it.

import { read } from "../api.js";
import { html } from "../dom.js";
import { layerName, treeName } from "../format.js";
import { objectLink } from "../links.js";
import { gradually, lazy } from "./states.js";
import { badge } from "./widgets.js";

const { a, code, details, div, h3, li, p, span, summary, ul } = html;

const COMPANIONS = 1000;

export const chips = (tree, names) =>
  gradually(ul({ class: "chips" }), names, (name) => li(a({ href: objectLink(tree, name) }, name)), 30);

/** The other objects in the class of `name` at `layer`. With no layer, in its lowest class that has others. */
async function companions(tree, name, layer) {
  const { classes } = await read(tree, "object", { name });
  const cls = classes[layer - 1] ?? classes.find(({ objects }) => objects > 1);
  if (!cls) return p({ class: "hint" }, "It is grouped with nothing.");
  const { items } = await read(tree, "objects", { layer: cls.layer, index: cls.index, limit: COMPANIONS });
  const names = items
    .map((object) => object.name)
    .filter((other) => other.toLowerCase() !== name.toLowerCase());
  return [
    p(
      { class: "hint" },
      `In ${treeName(tree)}, ${names.length ? "" : "alone "}under ${cls.label} at ${layerName(cls.layer)}`,
    ),
    chips(tree, names),
  ];
}

function placeView(tree, place, differs) {
  const step = (label, i) =>
    li({ class: differs(i + 1) && "differs" }, span({ class: "layer" }, layerName(i + 1)), " ", label);
  return div(
    p(
      { class: "hint" },
      treeName(tree),
      " · ",
      place.kept ? "kept as it is" : code(place.concept ?? "unknown"),
    ),
    ul({ class: "steps" }, place.labels.map(step)),
  );
}

/** `apart` are the matched layers at which it is grouped differently. */
export function changeView(other, tree, change, apart) {
  const { name, before, after } = change;
  const sides = Object.entries({ before: other, after: tree });
  const source = ({ concept }) => concept?.split(":")[0];
  const differs = (side) => (layer) =>
    apart.length
      ? apart.some((match) => match[side] === layer)
      : `${before.classes[layer - 1]}` !== `${after.classes[layer - 1]}`;
  const company = ([side, which]) => lazy(() => companions(which, name, apart[0]?.[side]));
  const ontoggle = ({ target }) =>
    target.children.length === 1 && target.append(div({ class: "sides" }, sides.map(company)));
  return li(
    { class: "change" },
    div(
      { class: "actions" },
      h3(a({ href: objectLink(tree, name) }, name)),
      before.concept !== after.concept &&
        source(before) === source(after) &&
        badge("another sense", "contested"),
    ),
    div(
      { class: "sides" },
      sides.map(([side, which]) => placeView(which, change[side], differs(side))),
    ),
    details({ ontoggle }, summary("What it is grouped with")),
  );
}
