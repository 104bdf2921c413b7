// Controls that put a correction in the tree's draft: another sense, another class, or no abstraction.

import { read } from "../api.js";
import { fill, html } from "../dom.js";
import { count, layerName, percent } from "../format.js";
import { combobox } from "./combobox.js";
import { badge } from "./widgets.js";

const { button, details, div, h3, p, span, strong, summary } = html;

const SENSES_SHOWN = 3;

/** Call `refresh(change)` now, and whenever the draft's change for `name` may have changed. */
function follow(tree, name, element, refresh) {
  const listener = () =>
    element.isConnected ? refresh(tree.draft.changes.get(name)) : tree.draft.removeEventListener("change", listener);
  tree.draft.addEventListener("change", listener);
  refresh(tree.draft.changes.get(name));
  return element;
}

function classPicker(tree, name, subject) {
  const option = (parent, label, note) => ({
    content: [strong(label), span({ class: "muted" }, note)],
    choose: () => tree.draft.set(name, { subject, parent, text: `under ${label}` }),
  });
  const suggest = async (text) => {
    const { items } = await read(tree, "search", { q: text, kind: "class", limit: 6 });
    const classes = items.map(({ place }) => place).filter((cls) => cls.ids[0] !== name);
    const isNew = !classes.some((cls) => cls.label.toLowerCase() === text.toLowerCase());
    return [
      ...classes.map((cls) => option(cls.ids.join("|"), cls.label, `${layerName(cls.layer)} · ${count(cls.objects, "object")}`)),
      ...(isNew ? [option(text, text, "A class that this tree lacks")] : []),
    ];
  };
  return combobox({ name: `Move ${subject} under a class`, placeholder: "Move under a class…", suggest });
}

function pending(tree, name) {
  const element = p({ class: "pending", role: "status" });
  const undo = button({ class: "quiet", onclick: () => tree.draft.set(name) }, "Undo");
  return follow(tree, name, element, (change) => fill(element, change && [span("Not saved yet: ", strong(change.text)), undo]));
}

function toggle(tree, name, change, properties, ...content) {
  const isChosen = (chosen) => chosen?.text === change.text;
  const onclick = () => tree.draft.set(name, !isChosen(tree.draft.changes.get(name)) && change);
  const element = button({ ...properties, onclick }, content);
  return follow(tree, name, element, (chosen) => (element.ariaPressed = isChosen(chosen)));
}

function senseButton(tree, object, { id, label, kind, gloss, confidence }) {
  return toggle(
    tree, object.name, { subject: object.name, sense: id, text: id }, { class: "sense", title: id },
    span({ class: "title" },
      strong(label), kind && span({ class: "muted" }, `› ${kind}`),
      id === object.concept && badge("current"),
      confidence !== null && span({ class: "amount" }, percent(confidence))),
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
    others.length > 0 && details(summary(count(others.length, "more sense")), div({ class: "senses" }, others)),
    div({ class: "otherwise" },
      classPicker(tree, name, name),
      object.status !== "kept" && toggle(tree, name, { subject: name, keep: true, text: "kept as it is" }, {}, "Keep as is")),
    pending(tree, name),
  );
}

export function classCorrector(tree, cls) {
  const id = cls.ids.join("|");
  return [h3("Correct it"), div({ class: "corrector" }, classPicker(tree, id, cls.label), pending(tree, id))];
}
