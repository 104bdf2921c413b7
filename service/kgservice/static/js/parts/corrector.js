// Controls that put a correction in the tree's draft: another sense, another class, or no abstraction.

import { read } from "../api.js";
import { fill, html } from "../dom.js";
import { count, layerName, percent } from "../format.js";
import { combobox } from "./combobox.js";
import { badge } from "./widgets.js";

const { button, details, div, h3, p, span, strong, summary } = html;

const SENSES_SHOWN = 3;
const OFFERED = 5;

/** Call `refresh(change)` now, and whenever the draft's change for `name` may have changed. */
function follow(tree, name, element, refresh) {
  const listener = () =>
    element.isConnected
      ? refresh(tree.draft.changes.get(name))
      : tree.draft.removeEventListener("change", listener);
  tree.draft.addEventListener("change", listener);
  refresh(tree.draft.changes.get(name));
  return element;
}

/** The classes of the coarsest layer that still offers a real choice. */
async function commonClasses(tree) {
  const layer = Math.max(1, tree.classes.findLastIndex((classes) => classes > 2 * OFFERED) + 1);
  return (await read(tree, `layers/${layer}`, { limit: 4 * OFFERED })).items;
}

function classPicker(tree, name, subject) {
  const option = (parent, label, note) => ({
    content: [strong(label), span({ class: "muted" }, note)],
    choose: () => tree.draft.set(name, { subject, parent, text: `under ${label}` }),
  });
  const idOf = (cls) => cls.ids.join("|");
  const own = (cls) =>
    option(idOf(cls), cls.label, `${layerName(cls.layer)} · ${count(cls.objects, "object")}`);
  const search = async (within, q) =>
    (await read(within, "search", { q, kind: "class", limit: OFFERED })).items;

  async function suggest(text) {
    if (!text) return (await commonClasses(tree)).filter((cls) => idOf(cls) !== name).map(own);
    const hasWordNet = tree.sources.includes("wordnet");
    const [here, elsewhere] = await Promise.all([
      search(tree, text),
      hasWordNet ? search({ edition: "default" }, text) : [],
    ]);
    const offered = new Set([name, ...here.map(({ place }) => idOf(place))]);
    const isNew = !here.some(({ label }) => label.toLowerCase() === text.toLowerCase());
    return [
      ...here
        .map(({ place }) => place)
        .filter((cls) => idOf(cls) !== name)
        .map(own),
      ...elsewhere
        .filter(({ place }) => !offered.has(idOf(place)))
        .map(({ place, label, gloss }) => option(idOf(place), label, `From WordNet: ${gloss}`)),
      ...(isNew ? [option(`user:${text}`, text, "Make a new class")] : []),
    ];
  }
  return combobox({ name: `Move ${subject} under a class`, placeholder: "Move under a class…", suggest });
}

function pending(tree, name) {
  const element = p({ class: "pending", role: "status" });
  const undo = button({ class: "quiet", onclick: () => tree.draft.set(name) }, "Undo");
  return follow(tree, name, element, (change) =>
    fill(element, change && [span("Not saved yet: ", strong(change.text)), undo]),
  );
}

/** A button that makes `change`, and undoes it when pressed again. With no `change` it stands for what is saved. */
function toggle(tree, name, change, properties, ...content) {
  const isChosen = (chosen) => chosen?.text === change?.text;
  const onclick = () => tree.draft.set(name, !isChosen(tree.draft.changes.get(name)) && change);
  const element = button({ ...properties, onclick }, content);
  return follow(tree, name, element, (chosen) => (element.ariaPressed = isChosen(chosen)));
}

function senseButton(tree, object, { id, label, kind, gloss, confidence }) {
  const isCurrent = id === object.concept;
  const inDoubt = ["guessed", "contested"].includes(object.status);
  const text = isCurrent ? `${id}, confirmed` : id;
  const change = isCurrent && !inDoubt ? undefined : { subject: object.name, sense: id, text };
  return toggle(
    tree,
    object.name,
    change,
    { class: "sense", title: id },
    span(
      { class: "title" },
      strong(label),
      kind && span({ class: "muted" }, `› ${kind}`),
      isCurrent && badge("current"),
      confidence !== null && span({ class: "amount" }, percent(confidence)),
    ),
    span({ class: "gloss" }, gloss || id),
  );
}

export function objectCorrector(tree, object) {
  const { name } = object;
  const senses = object.senses.map((sense) => senseButton(tree, object, sense));
  const others = senses.splice(SENSES_SHOWN);
  return div(
    { class: "corrector", role: "group", "aria-label": `Correct ${name}` },
    senses.length > 0 && div({ class: "senses" }, senses),
    others.length > 0 &&
      details(summary(count(others.length, "more sense")), div({ class: "senses" }, others)),
    div(
      { class: "otherwise" },
      classPicker(tree, name, name),
      object.status !== "kept" &&
        toggle(tree, name, { subject: name, keep: true, text: "kept as it is" }, {}, "Keep as is"),
    ),
    pending(tree, name),
  );
}

export function classCorrector(tree, cls) {
  const id = cls.ids.join("|");
  return [h3("Correct it"), div({ class: "corrector" }, classPicker(tree, id, cls.label), pending(tree, id))];
}
