// The mined graph's depths beside the layers that were kept of them.

import { read } from "../api.js";
import { html } from "../dom.js";
import { count, layerName, number } from "../format.js";
import { chart } from "../parts/chart.js";
import { badge, card, figures, grid } from "../parts/widgets.js";

const { div, p, span, td, th, tr } = html;

function cutTable(name, heading, cuts, start) {
  const row = (cut, i) =>
    tr({ class: cut.folded && "folded" },
      th({ scope: "row" }, cut.name, cut.folded && [" ", badge("folded")]),
      td({ class: "number" }, number(cut.classes)),
      td({ class: "number" }, number(cut.entropy, 2)),
      td({ class: "number" }, number(Math.max(0, (cuts[i - 1] ?? start).entropy - cut.entropy), 2)),
      td({ class: "examples" }, cut.largest.slice(0, 3).map(([label, objects]) => span(label, " ", span({ class: "muted" }, number(objects))))));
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
  return card(title, { note }, plot, cutTable(title, heading, cuts, start));
}

export async function collapse(tree) {
  const { entropy, layers, mined, objects } = await read(tree, "layers");
  const start = { name: layerName(0), entropy };
  const before = mined.map((cut) => ({ ...cut, name: `${cut.depth}` }));
  const after = layers.map((cut) => ({ ...cut, name: layerName(cut.layer) }));
  const folded = mined.filter((cut) => cut.folded).length;
  const element = div(
    { class: "stack" },
    div({ class: "card summary" },
      figures([["Objects", number(objects)], ["Entropy of s₀", `${number(entropy, 2)} bits`], ["Depths mined", mined.length], ["Depths folded", folded], ["Layers kept", layers.length]]),
      p({ class: "muted" }, "Entropy is what a cut keeps of an object's identity, and its drop is what the cut abstracts away. A cut with almost no drop costs a network and merges nothing, so it is folded.")),
    div({ class: "halves" },
      side("Before collapse", `${count(mined.length, "cut")} by depth from the root, deepest first`, "Depth", before, start),
      side("After collapse", `The ${count(layers.length, "layer")} that a policy sees`, "Layer", after, start)),
  );
  return { element };
}
