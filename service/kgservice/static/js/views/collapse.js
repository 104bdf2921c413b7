// The mined graph's depths beside the layers that were kept of them.

import { read } from "../api.js";
import { html } from "../dom.js";
import { count, layerName, number } from "../format.js";
import { nodeLink } from "../links.js";
import { chart } from "../parts/chart.js";
import { saveButton } from "../parts/picture.js";
import { gradually } from "../parts/states.js";
import { badge, card, figures, grid } from "../parts/widgets.js";

const { a, div, p, span, td, th, tr } = html;

const UNITS = { depth: "depth from the root, deepest first", step: "steps up from each object" };

function cutTable(name, heading, cuts, start) {
  const row = (cut, i) =>
    tr(
      { class: cut.folded && "folded" },
      th({ scope: "row" }, cut.name, cut.folded && [" ", badge("folded")]),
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
  return grid(name, [heading, "#Classes", "#Entropy", "#Drop", "Largest classes"], cuts.map(row));
}

function side(title, note, heading, cuts, start) {
  const points = [start, ...cuts];
  const plot = chart({
    name: `Entropy ${title.toLowerCase()}`,
    labels: points.map((cut) => cut.name),
    series: [{ name: "Entropy in bits", values: points.map((cut) => cut.entropy) }],
    shaded: points.flatMap((cut, i) => (cut.folded ? [i] : [])),
    shadeName: "Folded",
  });
  return card(title, { note, tools: saveButton(plot, title) }, plot, cutTable(title, heading, cuts, start));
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
    folded_concepts: folded,
    largest_folded: largest,
  } = await read(tree, "layers");
  const start = { name: layerName(0), entropy };
  const before = mined.map((cut) => ({ ...cut, name: `${cut.depth}` }));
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
      p(
        { class: "muted" },
        "Entropy is what a cut keeps of an object's identity, and its drop is what the cut abstracts away. A cut with almost no drop would cost a network and merge nothing, so collapse keeps only a few.",
      ),
    ),
    div(
      { class: "halves" },
      side(
        "Before collapse",
        `${count(mined.length, "cut")} by ${UNITS[unit]}`,
        unit === "step" ? "Step" : "Depth",
        before,
        start,
      ),
      div(
        { class: "stack" },
        side(
          "After collapse",
          `The ${count(layers.length, "layer")} that a policy sees`,
          "Layer",
          after,
          start,
        ),
        folded > 0 && foldedCard(tree, largest),
      ),
    ),
  );
  return { element };
}
