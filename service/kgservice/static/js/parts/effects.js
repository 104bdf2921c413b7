// The real effect of a correction, in words: which objects go from which classes to which.

import { html } from "../dom.js";
import { subjectsOf } from "../draft.js";
import { count, number, trail } from "../format.js";
import { failure, gradually } from "./states.js";

const { button, div, li, p, span, strong, ul } = html;

const GROUPS_SHOWN = 3;

const place = (labels) => (labels.length ? trail(labels).join(" › ") : "kept as it is");

function group({ names, objects, before, after }) {
  const others = objects > names.length && ` and ${number(objects - names.length)} more`;
  const stays = `${before}` === `${after}`;
  return li(
    strong(names.join(", ")),
    others,
    stays ? `: stays ${before.length ? "in " : ""}` : [": ", span({ class: "muted" }, place(before)), " → "],
    place(after),
  );
}

/** Effects with one way from class to class are told together, whichever subject caused them. */
function together(effects) {
  const ways = Map.groupBy(effects, ({ before, after }) => JSON.stringify([before, after]));
  return [...ways.values()].map((same) => ({
    ...same[0],
    names: same.flatMap(({ names }) => names).slice(0, 12),
    objects: same.reduce((sum, { objects }) => sum + objects, 0),
  }));
}

function listing(effects) {
  const moved = effects.filter(({ before, after }) => `${before}` !== `${after}`);
  const total = moved.reduce((sum, { objects }) => sum + objects, 0);
  return [
    p(total ? `${count(total, "object")} will change class.` : "No object will change class."),
    gradually(ul(), together(effects), group, GROUPS_SHOWN),
  ];
}

/** What one change will do. */
export function effectOf({ preview }, change) {
  if (!preview) return null;
  if (!preview.result) return p({ class: "hint", "aria-busy": "true" }, "Working out its effect…");
  const { error, effects, folded } = preview.result;
  if (error) return null;
  const subjects = new Set(subjectsOf(change));
  const target = folded.find(([subject]) => subjects.has(subject))?.[1];
  return div(
    { class: "effect" },
    target &&
      p(
        { class: "notice warn" },
        `“${target}” is folded away in this tree, so the nearest class above it is used. ` +
          "Choose one of the tree’s classes, or make a new one.",
      ),
    listing(effects.filter(({ cause }) => subjects.has(cause))),
  );
}

/** What the corrections will do to objects that none of them names, or why that is not known. */
export function sideEffects({ preview }) {
  const { error, effects = [] } = preview?.result ?? {};
  if (error) {
    const again = button({ type: "button", onclick: () => preview.refresh({ again: true }) }, "Try again");
    return preview.isRefused
      ? failure({ title: "This cannot be saved", message: `${error.message} Undo it to go on.` })
      : failure({ title: "The effect is not known", message: error.message }, again);
  }
  const others = effects.filter(({ cause }) => cause === null);
  return (
    others.length > 0 &&
    div({ class: "effect notice warn" }, strong("Other objects change too."), listing(others))
  );
}
