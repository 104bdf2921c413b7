// Controls that put a correction in the tree's draft: another sense, another class, or no abstraction.

import { readAll } from "../api.js";
import { fill, html, whileShown } from "../dom.js";
import { count, idOf, layerName, percent } from "../format.js";
import { classLink } from "../links.js";
import { effectOf } from "./effects.js";
import { classPicker } from "./picker.js";
import { failure } from "./states.js";
import { badge } from "./widgets.js";

const { a, button, details, div, h3, p, span, strong, summary } = html;

const SENSES_SHOWN = 3;

/** Call `refresh(change)` now, and whenever the draft's change for `key` or its effect may have changed. */
function follow(tree, key, element, refresh) {
  const listener = () => refresh(tree.draft.changes.get(key));
  for (const source of [tree.draft, tree.preview])
    if (source) whileShown(element, source, "change", listener);
  listener();
  return element;
}

function pending(tree, key) {
  const element = div({ class: "pending", role: "status" });
  const withdraw = button({ class: "quiet", onclick: () => tree.draft.set(key) }, "Withdraw");
  const heading = ({ text }) =>
    tree.draft.isSaving(key)
      ? p("Being saved: ", strong(text))
      : p(span("Not saved yet: ", strong(text)), withdraw);
  return follow(tree, key, element, (change) =>
    fill(element, change && [heading(change), effectOf(tree, change)]),
  );
}

/** A button that makes `change`, and withdraws it when pressed again. With no `change` it stands for what is saved. */
function toggle(tree, name, change, properties, ...content) {
  const isChosen = (chosen) => chosen?.text === change?.text;
  const onclick = () => tree.draft.set(name, !isChosen(tree.draft.changes.get(name)) && change);
  const element = button({ ...properties, onclick }, content);
  return follow(tree, name, element, (chosen) => (element.ariaPressed = isChosen(chosen)));
}

function senseButton(tree, object, { id, label, kind, gloss, confidence }) {
  const isCurrent = id === object.concept && object.status !== "kept";
  const inDoubt = ["guessed", "contested"].includes(object.status);
  const text = isCurrent ? `${id}, confirmed` : id;
  const change =
    isCurrent && !inDoubt ? undefined : { subject: object.name, senses: [[object.name, id]], text };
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
  const { name, listed, status } = object;
  const senses = object.senses.map((sense) => senseButton(tree, object, sense));
  const others = senses.splice(SENSES_SHOWN);
  // An unlisted name is listed first, or it could be taken for the class that has it as its label.
  const move = (id, label) =>
    tree.draft.set(name, {
      subject: name,
      objects: listed ? [] : [name],
      parents: [[name, id]],
      text: `under ${label}`,
    });
  return div(
    { class: "corrector", role: "group", "aria-label": `Correct ${name}` },
    senses.length > 0 && div({ class: "senses" }, senses),
    others.length > 0 &&
      details(summary(count(others.length, "more sense")), div({ class: "senses" }, others)),
    div(
      { class: "otherwise" },
      classPicker(tree, name, move),
      status === "kept"
        ? toggle(tree, name, { subject: name, release: [name], text: "released" }, {}, "Release")
        : toggle(tree, name, { subject: name, keep: [name], text: "kept as it is" }, {}, "Keep as is"),
    ),
    pending(tree, name),
  );
}

/** The narrower classes and the objects of a remainder. Its own id would stand for the whole class. */
async function contentsOf(tree, remainder) {
  const { layer, index } = remainder;
  if (layer === 1) return (await readAll(tree, "objects", { layer, index })).map(({ name }) => name);
  const below = await readAll(tree, `layers/${layer - 1}`, { parent: index });
  const parts = below.map((cls) => (idOf(cls) === idOf(remainder) ? contentsOf(tree, cls) : idOf(cls)));
  return (await Promise.all(parts)).flat();
}

export function classCorrector(tree, cls) {
  const id = idOf(cls);
  const whole = cls.path.findLast((above) => idOf(above) === id);
  const isRemainder = whole && (whole.objects > cls.objects || whole === cls.path.at(-1));
  const [key, subject] = isRemainder
    ? [`${id} at ${cls.layer}`, `the rest of ${cls.label} at ${layerName(cls.layer)}`]
    : [id, cls.label];
  const outcome = div({ class: "outcome" });

  async function move(target, label) {
    fill(outcome);
    try {
      const moved = isRemainder ? await contentsOf(tree, cls) : [id];
      tree.draft.set(key, { subject, parents: moved.map((each) => [each, target]), text: `under ${label}` });
    } catch (error) {
      fill(outcome, failure(error));
    }
  }
  return [
    h3("Correct it"),
    div(
      { class: "corrector" },
      isRemainder &&
        p(
          { class: "hint" },
          `This moves the ${count(cls.objects, "object")} here, and no others of `,
          a({ href: classLink(tree, whole) }, `${whole.label} at ${layerName(whole.layer)}`),
          ".",
        ),
      classPicker(tree, subject, move, id),
      outcome,
      pending(tree, key),
    ),
  ];
}
