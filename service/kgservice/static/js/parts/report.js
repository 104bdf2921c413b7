// A layer analysis, plotted and tabled.

import { html } from "../dom.js";
import { count, layerName, number, percent } from "../format.js";
import { treeLink } from "../links.js";
import { chart } from "./chart.js";
import { saveButton } from "./picture.js";
import { gradually } from "./states.js";
import { badge, card, figures, grid } from "./widgets.js";

const { a, div, li, p, td, th, tr, ul } = html;

function plots(tree, { layers, best_layer: best, baseline_error: baseline, label_entropy: labelEntropy }) {
  const of = (name, key, most = Infinity) => ({
    name,
    values: layers.map((layer) => Math.min(layer[key], most)),
  });
  const level = (name, value) => ({ name, values: layers.map(() => value), isLevel: true });
  const plot = (name, note, axis, series, format) => {
    const figure = chart({
      name,
      axes: ["Layer", axis],
      series,
      format,
      labels: layers.map(({ layer }) => layerName(layer)),
      shaded: [best],
      shadeName: "Layer to use",
    });
    return card(name, { note, tools: saveButton(figure, tree, name) }, figure);
  };
  return div(
    { class: "thirds" },
    plot("Information", "Bits that each layer keeps", "Information (bits)", [
      of("Entropy", "entropy"),
      of("About the label", "mutual_information"),
      level("Label entropy", labelEntropy),
    ]),
    plot("Code length", "Shorter generalises better", "Code length (bits)", [
      of("Prequential bits", "prequential_bits"),
    ]),
    plot(
      "Error",
      "Above the dashes, a bound says nothing",
      "Error rate (%)",
      // No error rate passes 100%, so a higher bound is drawn there.
      [
        of("Occam bound", "occam_bound", 1),
        of("Fano floor", "fano_floor"),
        level("Commonest label", baseline),
      ],
      percent,
    ),
  );
}

function layerTable({ layers, best_layer: best }) {
  const row = (layer) =>
    tr(
      { class: layer.layer === best && "chosen" },
      th({ scope: "row" }, layerName(layer.layer), layer.layer === best && [" ", badge("use", "good")]),
      [
        number(layer.classes),
        number(layer.entropy, 2),
        number(layer.mutual_information, 2),
        percent(layer.fano_floor, 1),
        number(layer.prequential_bits, 1),
        number(layer.exceptions),
        layer.vacuous ? "says nothing" : percent(layer.occam_bound, 1),
      ].map((text) => td({ class: "number" }, text)),
    );
  const headings = [
    "Layer",
    "#Classes",
    "#Entropy",
    "#Mutual information",
    "#Fano floor",
    "#Prequential bits",
    "#Exceptions",
    "#Occam bound",
  ];
  return grid("Figures by layer", headings, layers.map(row));
}

export function report(tree, result) {
  const { disagreements, unabstracted } = result;
  const best = layerName(result.best_layer);
  const link = (text) => a({ href: treeLink(tree.ref, "playground", { text }) }, text);
  const row = (item) =>
    tr(
      td(link(item.sample)),
      td(item.label),
      td(item.phi),
      td(item.expected),
      td({ class: "number" }, number(item.count)),
    );
  return [
    div(
      { class: "card summary" },
      figures([
        ["Layer to use", best],
        ["Samples", number(result.samples)],
        ["Labels", number(result.labels)],
        ["Label entropy", `${number(result.label_entropy, 2)} bits`],
      ]),
      p(
        { class: "muted" },
        `The layer to use has the shortest prequential code. Occam bounds hold with probability ${percent(1 - result.delta)}, and only for independent samples, which an episode's steps are not.`,
      ),
    ),
    plots(tree, result),
    card("Figures by layer", {}, layerTable(result)),
    disagreements.length > 0 &&
      card(
        "Labels that disagree with their class",
        {
          note: `${count(disagreements.length, "sample")} at ${best}. Each is a true exception, or an object in the wrong class.`,
        },
        gradually(
          grid("Disagreements", ["Sample", "Its label", `At ${best}`, "The class's label", "#Times"]),
          disagreements,
          row,
          20,
        ),
      ),
    unabstracted.length > 0 &&
      card(
        "Samples with no object",
        { note: "No layer changes these. List their objects in a new tree to abstract them." },
        gradually(ul({ class: "chips" }), unabstracted, (text) => li(link(text))),
      ),
  ];
}
