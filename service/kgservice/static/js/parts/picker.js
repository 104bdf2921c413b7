// The box in which a class is chosen: one of the tree's, one of WordNet's, or a new one.

import { read } from "../api.js";
import { html } from "../dom.js";
import { count, idOf, layerName } from "../format.js";
import { combobox } from "./combobox.js";

const { span, strong } = html;

const OFFERED = 5;

/** The classes of the coarsest layer that still offers a real choice. */
async function commonClasses(tree) {
  const layer = Math.max(1, tree.classes.findLastIndex((classes) => classes > 2 * OFFERED) + 1);
  return (await read(tree, `layers/${layer}`, { limit: 4 * OFFERED })).items;
}

/** `choose(id, label)` is called with the chosen class. The class whose id is `except` is not offered. */
export function classPicker(tree, subject, choose, except) {
  const option = (id, label, note, isTyped) => ({
    id,
    isTyped,
    content: [strong(label), span({ class: "muted" }, note)],
    choose: () => choose(id, label),
  });
  const own = (cls, isTyped) =>
    option(idOf(cls), cls.label, `${layerName(cls.layer)} · ${count(cls.objects, "object")}`, isTyped);
  const search = async (within, q) =>
    (await read(within, "search", { q, kind: "class", limit: OFFERED })).items;

  async function candidates(text) {
    if (!text) return (await commonClasses(tree)).map((cls) => own(cls, false));
    const [here, elsewhere] = await Promise.all([
      search(tree, text),
      tree.sources.includes("wordnet") ? search({ edition: "default" }, text) : [],
    ]);
    const isWordNet = ({ place }) => idOf(place).startsWith("wn:");
    const isNew = (hit) => !here.some(({ place }) => idOf(place) === idOf(hit.place));
    const options = [
      ...here.map(({ place, match }) => own(place, match === "exact")),
      ...elsewhere
        .filter((hit) => isWordNet(hit) && isNew(hit))
        .map(({ place, label, gloss, match }) =>
          option(idOf(place), label, `From WordNet: ${gloss}`, match === "exact"),
        ),
    ];
    if (!here.some(({ label }) => label.toLowerCase() === text.toLowerCase()))
      options.push(option(`user:${text}`, text, "Make a new class", true));
    // Enter makes a change, so it takes only a class with exactly the name that was typed.
    return options.sort((first, second) => second.isTyped - first.isTyped);
  }

  return combobox({
    name: `Move ${subject} under a class`,
    placeholder: "Move under a class…",
    suggest: async (text) => (await candidates(text)).filter(({ id }) => id !== except),
  });
}
