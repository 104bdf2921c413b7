// Controls that put a correction in the tree's draft: another sense, another class, or no abstraction.
// Each control makes one correction of the thing that is shown. The server works out what that does.

import { fill, html, whileShown } from "../dom.js";
import { count, idOf, layerName, percent } from "../format.js";
import { effectOf } from "./effects.js";
import { classPicker } from "./picker.js";
import { badge } from "./widgets.js";

const { button, details, div, h3, p, span, strong, summary } = html;

const SENSES_SHOWN = 3;

/** Call `refresh(change)` now, and whenever the draft's change for `key` or its effect may have changed. */
function follow(tree, key, element, refresh) {
  const listener = () => refresh(tree.draft.changes.get(key));
  for (const source of [tree.draft, tree.preview]) whileShown(element, source, "change", listener);
  listener();
  return element;
}

/** The unsaved change for `key` and its effect. It scrolls into view while the user works in its controls. */
function pending(tree, key) {
  const element = div({ class: "pending", role: "status" });
  const withdraw = button({ class: "quiet", onclick: () => tree.draft.withdraw(key) }, "Withdraw");
  const heading = ({ text }) =>
    tree.draft.isSaving(key)
      ? p("Being saved: ", strong(text))
      : p(span("Not saved yet: ", strong(text)), withdraw);
  return follow(tree, key, element, (change) => {
    fill(element, change && [heading(change), effectOf(tree, change)]);
    // The bar of unsaved corrections takes a frame to appear and to be measured.
    if (change && element.parentElement?.matches(":focus-within, :hover"))
      requestAnimationFrame(() => requestAnimationFrame(() => element.scrollIntoView({ block: "nearest" })));
  });
}

/** A button that makes `change`, and withdraws it when pressed again. With no `change` it stands for what is saved. */
function toggle(tree, name, change, properties, ...content) {
  const isChosen = (chosen) => chosen?.text === change?.text;
  const onclick = () =>
    change && !isChosen(tree.draft.changes.get(name))
      ? tree.draft.set(name, change)
      : tree.draft.withdraw(name);
  const element = button({ ...properties, onclick }, content);
  return follow(tree, name, element, (chosen) => (element.ariaPressed = isChosen(chosen)));
}

/** A sense in words. The gloss is best, since two senses of a name often have the same label and kind. */
const senseName = ({ label, kind, gloss }) => (gloss ? `“${gloss.split(";")[0]}”` : `${label} › ${kind}`);

function senseView(tree, object, sense) {
  const { id, label, kind, gloss, confidence } = sense;
  const isCurrent = id === object.concept && object.status !== "kept";
  const content = [
    span(
      { class: "title" },
      strong(label),
      kind && span({ class: "muted" }, `› ${kind}`),
      isCurrent && badge("current"),
      confidence !== null && span({ class: "amount" }, percent(confidence)),
    ),
    span({ class: "gloss" }, gloss || id),
  ];
  if (!tree.writable) return div({ class: "sense", title: id }, content);
  const text = `${isCurrent ? "confirmed in the sense" : "in the sense"} ${senseName(sense)}`;
  const isCertain = isCurrent && !["guessed", "contested"].includes(object.status);
  const change = isCertain ? undefined : { subject: object.name, senses: [[object.name, id]], text };
  return toggle(tree, object.name, change, { class: "sense", title: id }, content);
}

function placeControls(tree, { name, concept, listed, moved, status }) {
  // A move lists an unlisted name. It is listed in the sense that is shown.
  const senses = listed || !concept ? [] : [[name, concept]];
  const move = (to, text) => ({ subject: name, senses, moves: [{ name, layer: 0, to }], text });
  return div(
    { class: "otherwise" },
    classPicker(tree, name, (id, label) => tree.draft.set(name, move(id, `under ${label}`))),
    moved && status !== "kept" && toggle(tree, name, move(null, "back at its own place"), {}, "Move back"),
    status === "kept"
      ? toggle(tree, name, { subject: name, release: [name], text: "released" }, {}, "Release")
      : toggle(tree, name, { subject: name, keep: [name], text: "kept as it is" }, {}, "Keep as is"),
  );
}

/** An object's senses. If the server takes changes, they can be chosen, and the object can be moved or kept. */
export function objectCorrector(tree, object) {
  const senses = object.senses.map((sense) => senseView(tree, object, sense));
  const others = senses.splice(SENSES_SHOWN);
  return div(
    {
      class: "corrector",
      role: "group",
      "aria-label": `${tree.writable ? "Correct" : "Senses of"} ${object.name}`,
    },
    senses.length > 0 && div({ class: "senses" }, senses),
    others.length > 0 &&
      details(summary(count(others.length, "more sense")), div({ class: "senses" }, others)),
    tree.writable && [placeControls(tree, object), pending(tree, object.name)],
  );
}

export function classCorrector(tree, cls) {
  if (!tree.writable) return null;
  const [name, layer] = [idOf(cls), cls.layer];
  const [key, subject] = [`${name} at ${layer}`, `${cls.label} at ${layerName(layer)}`];
  const move = (to, label) =>
    tree.draft.set(key, { subject, moves: [{ name, layer, to }], text: `under ${label}` });
  return [
    h3("Correct it"),
    div(
      { class: "corrector" },
      p({ class: "hint" }, `This moves the ${count(cls.objects, "object")} here, and no others.`),
      classPicker(tree, subject, move, name),
      pending(tree, key),
    ),
  ];
}
