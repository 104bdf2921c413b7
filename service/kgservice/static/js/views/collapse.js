// The mined graph's depths beside the layers that were kept of them.

import { read } from "../api.js";
import { html } from "../dom.js";
import { count, layerName, number, percent } from "../format.js";
import { nodeLink } from "../links.js";
import { chart } from "../parts/chart.js";
import { saveButton } from "../parts/picture.js";
import { gradually } from "../parts/states.js";
import { badge, card, figures, grid } from "../parts/widgets.js";

const { a, div, li, p, span, strong, td, th, tr, ul } = html;

const UNITS = { depth: "Depth from the root, deepest first", step: "Steps up from each object" };
const GLOSS =
  "Entropy counts the yes-or-no questions, or bits, that it takes to tell the classes apart. " +
  "A cut that differs little from the one below or above it would cost a policy a network for nothing, so it is folded.";

function cutTable(name, heading, cuts, start) {
  const row = (cut, i) =>
    tr(
      { class: cut.folded && "folded" },
      th({ scope: "row" }, cut.name, cut.remark && [" ", badge(cut.remark)]),
      td({ class: "number" }, number(cut.classes)),
      td({ class: "number" }, number(cut.entropy, 2)),
      td({ class: "number" }, number(Math.max(0, (cuts[i - 1] ?? start).entropy - cut.entropy), 2)),
      td(
        { class: "examples" },
        cut.largest
          .slice(0, 3)
          .map(([label, objects]) => span(label, " ", span({ class: "muted" }, number(objects)))),
      ),
    );
  return grid(
    name,
    [heading, "#Classes", "#Entropy (bits)", "#Drop (bits)", "Largest classes"],
    cuts.map(row),
  );
}

function side(tree, { title, note, heading, axis }, cuts, start) {
  const points = [start, ...cuts];
  const plot = chart({
    name: `Entropy ${title.toLowerCase()}`,
    axes: [axis, "Entropy (bits)"],
    labels: points.map((cut) => cut.name),
    series: [{ name: "Entropy", values: points.map((cut) => cut.entropy) }],
    shaded: points.flatMap((cut, i) => (cut.folded ? [i] : [])),
    shadeName: "Folded",
  });
  return card(
    title,
    { note, tools: saveButton(plot, tree, `Entropy ${title.toLowerCase()}`) },
    plot,
    cutTable(title, heading, cuts, start),
  );
}

function inPlainWords(tree, objects, entropy, mined, layers) {
  const line = ({ name, classes, entropy: kept, largest: [[label, size] = []] }) =>
    li(
      strong(name),
      classes > 1
        ? ` sorts them into ${count(classes, "class", "classes")}, and keeps ${percent(kept / entropy)} of those bits. ` +
            `The largest is ${label}, with ${count(size, "object")}.`
        : " puts them all in one class, and keeps nothing.",
    );
  return card(
    "In plain words",
    {},
    div(
      { class: "stack" },
      p(
        `Telling ${count(objects, "object")} apart takes ${number(entropy, 1)} bits. `,
        `The classes above them can be cut at ${count(mined.length, "level")}, and the tree has ${count(tree.depth, "layer")}.`,
      ),
      ul({ class: "notes" }, layers.map(line)),
      p({ class: "muted" }, GLOSS),
    ),
  );
}

function foldedCard(tree, concepts) {
  const row = ({ id, label, objects, into }) =>
    tr(td(a({ href: nodeLink(tree, id) }, label)), td(into), td({ class: "number" }, number(objects)));
  return card(
    "What was folded",
    { note: "The largest concepts that are no class at any layer" },
    gradually(grid("Folded concepts", ["Concept", "Folded into", "#Objects"]), concepts, row, 6),
  );
}

export async function collapse(tree) {
  const {
    entropy,
    layers,
    mined,
    mined_by: unit,
    objects,
    coverage,
    folded_concepts: folded,
    largest_folded: largest,
  } = await read(tree, "layers");
  const start = { name: layerName(0), entropy };
  // The finest cut leaves each object its own concept, so it is neither a layer nor folded.
  const remark = ({ folded }, i) => (folded ? "folded" : i === 0 && mined.length > 1 && "objects");
  const before = mined.map((cut, i) => ({ ...cut, name: `${cut.depth}`, remark: remark(cut, i) }));
  const after = layers.map((cut) => ({ ...cut, name: layerName(cut.layer) }));
  const element = div(
    { class: "stack" },
    div(
      { class: "card summary" },
      figures([
        ["Objects", number(objects)],
        ["Entropy of s₀", `${number(entropy, 2)} bits`],
        ["Cuts mined", mined.length],
        ["Layers kept", layers.length],
        ["Concepts folded", number(folded)],
      ]),
    ),
    inPlainWords(tree, objects - coverage.kept, entropy, mined, after),
    div(
      { class: "halves" },
      side(
        tree,
        {
          title: "Before collapse",
          note: `${count(mined.length, "cut")} of the mined graph`,
          heading: unit === "step" ? "Step" : "Depth",
          axis: UNITS[unit],
        },
        before,
        start,
      ),
      div(
        { class: "stack" },
        side(
          tree,
          {
            title: "After collapse",
            note: `The ${count(layers.length, "layer")} that a policy sees`,
            heading: "Layer",
            axis: "Layer",
          },
          after,
          start,
        ),
        folded > 0 && foldedCard(tree, largest),
      ),
    ),
  );
  return { element };
}
