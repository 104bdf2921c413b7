// All that is known of one object, class or concept.

import { read } from "../api.js";
import { html } from "../dom.js";
import { count, layerName, layerRange, number, percent } from "../format.js";
import { classLink, nodeLink, objectLink, treeLink } from "../links.js";
import { classCorrector, objectCorrector } from "./corrector.js";
import { lazy, paged } from "./states.js";
import { STATUSES, statusBadge, statusDot } from "./coverage.js";
import { badge } from "./widgets.js";

const { a, code, div, h2, h3, header, li, ol, p, span, ul } = html;

const CHIPS = 18;

const heading = (kind, name, ...badges) =>
  header(div(p({ class: "eyebrow" }, kind), h2(name)), div({ class: "actions" }, badges));

const meaning = (tree, { id, gloss }) =>
  div({ class: "meaning" }, a({ href: nodeLink(tree, id) }, code(id)), gloss && p(gloss));

const classPath = (tree, classes) => [
  h3("Path to the root"),
  ol(
    { class: "path" },
    classes.map((cls) =>
      li(
        span({ class: "layer" }, layerName(cls.layer)),
        a({ href: classLink(tree, cls) }, cls.label),
        span({ class: "amount" }, number(cls.objects)),
      ),
    ),
  ),
];

/** A heading over a paged list of links, or nothing when the listing has no more than `least` items. */
function related(title, fetchPage, render, least = 0) {
  return lazy(async () => {
    const first = await fetchPage({ limit: CHIPS });
    const next = (offset) => fetchPage({ offset, limit: 5 * CHIPS });
    return first.total > least && [h3(title), paged(ul({ class: "chips" }), first, next, render)];
  });
}

const chip = (href, isCurrent, ...content) => li(a({ href, "aria-current": isCurrent && "true" }, content));

const objectsUnder = (tree, title, { layer, index }, self) =>
  related(
    title,
    (paging) => read(tree, "objects", { layer, index, ...paging }),
    ({ name, status }) => chip(objectLink(tree, name), name === self, name, statusDot(status)),
  );

export function objectDetails(tree, object) {
  const { name, status, classes, senses } = object;
  const shared = classes.slice(0, -1).find((cls) => cls.objects > (object.listed ? 1 : 0));
  const playground = treeLink(tree.ref, "playground", { text: `You see the ${name}.` });
  return [
    heading("Object", name, !object.listed && badge("unlisted"), statusBadge(status)),
    object.concept && meaning(tree, senses[0]),
    h3("Why this sense"),
    p(explanation(object), !object.listed && " It is not listed, so it was placed on the fly."),
    object.under &&
      p(
        "It was put under ",
        a({ href: nodeLink(tree, object.under.id) }, object.under.label),
        ", which decides its classes.",
      ),
    objectCorrector(tree, object),
    classes.length > 0 && classPath(tree, classes),
    shared && objectsUnder(tree, `Siblings in ${shared.label}`, shared, name),
    p({ class: "closing" }, a({ href: playground }, "Try it in the playground")),
  ];
}

/** Why an object has its place, as a sentence. */
export const explanation = ({ status, reason }) =>
  status === "kept" || !reason
    ? STATUSES[status]
    : reason.replace(/^[a-z]/, (letter) => letter.toUpperCase()).replace(/[^.]$/, "$&.");

export function classDetails(tree, cls) {
  const [parent] = cls.path;
  const share = parent && `, ${percent(cls.objects / (cls.path.at(-1).objects || 1), 1)} of the tree`;
  return [
    heading(`${parent ? "Class" : "Root"} at ${layerName(cls.layer)}`, cls.label),
    cls.concepts.map((concept) => meaning(tree, concept)),
    p({ class: "muted" }, count(cls.objects, "object"), share),
    parent
      ? [
          classCorrector(tree, cls),
          classPath(tree, cls.path),
          related(
            `Siblings in ${parent.label}`,
            (paging) => read(tree, `layers/${cls.layer}`, { parent: parent.index, ...paging }),
            (other) => chip(classLink(tree, other), other.index === cls.index, other.label),
            1,
          ),
          objectsUnder(tree, "Objects", cls),
        ]
      : overview(tree),
  ];
}

const overview = (tree) => [
  lazy(async () => {
    const { layers } = await read(tree, "layers");
    const row = ({ layer, classes, entropy }) =>
      li(
        span({ class: "layer" }, layerName(layer)),
        span(count(classes, "class", "classes")),
        span({ class: "amount" }, `${number(entropy, 1)} bits`),
      );
    return [h3("Layers"), ol({ class: "path" }, layers.map(row))];
  }),
  h3("Getting around"),
  p(
    { class: "muted" },
    "Click a tile to zoom in, and a strip on its left to zoom out. A class in italics holds what no narrower class took. Press ",
    html.kbd("/"),
    " to search. In the outline, the arrow keys move and open, and ",
    html.kbd("Enter"),
    " selects.",
  ),
  tree.licences.length > 0 && [
    h3("Licence"),
    tree.licences.map((licence) => p({ class: "muted small" }, licence)),
  ],
];

export function nodeDetails(tree, node) {
  const fate = ({ layers }) => (layers.length ? layerRange(layers[0], layers.at(-1)) : "folded");
  const link = ({ id, label }) => a({ href: nodeLink(tree, id) }, label);
  return [
    heading("Concept", node.label),
    meaning(tree, node),
    related(
      "In this tree",
      (paging) => read(tree, "search", { q: node.id, ...paging }),
      ({ kind, label, place }) =>
        kind === "object"
          ? chip(objectLink(tree, label), false, label)
          : chip(classLink(tree, place), false, span({ class: "layer" }, layerName(place.layer)), label),
    ),
    node.parents.length > 0 && [
      h3(node.parents.length > 1 ? "Parents" : "Parent"),
      ul(
        { class: "path" },
        node.parents.map((parent) =>
          li(
            link(parent),
            parent.followed && !node.parents.at(-1).followed && badge("followed"),
            span({ class: "amount origin" }, parent.origin),
          ),
        ),
      ),
      h3("Path before collapse"),
      ol(
        { class: "path" },
        node.path.map((above) => li(link(above), span({ class: "amount" }, fate(above)))),
      ),
    ],
    related(
      "Narrower concepts",
      (paging) => read(tree, "nodes", { parent: node.id, ...paging }),
      ({ id, label }) => chip(nodeLink(tree, id), false, label),
    ),
  ];
}
