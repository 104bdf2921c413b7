// The effect of a correction in words: which objects go from which classes to which.

import { html } from "../dom.js";
import { count, number, trail } from "../format.js";
import { failure, gradually } from "./states.js";

const { button, div, li, p, span, strong, ul } = html;

const GROUPS_SHOWN = 3;

const place = (labels) => (labels.length ? trail(labels).join(" › ") : "kept as it is");

const isMove = ({ before, after }) => `${before}` !== `${after}`;

function group({ names, objects, before, after }) {
  const others = objects > names.length && ` and ${number(objects - names.length)} more`;
  const stays = !isMove({ before, after });
  return li(
    strong(names.join(", ")),
    others,
    stays ? `: stays ${before.length ? "in " : ""}` : [": ", span({ class: "muted" }, place(before)), " → "],
    place(after),
  );
}

/** How many objects these effects take to other classes. */
export const movedBy = (effects) => effects.filter(isMove).reduce((sum, { objects }) => sum + objects, 0);

function listing(effects) {
  const total = movedBy(effects);
  return [
    p(total ? `${count(total, "object")} will change class.` : "No object will change class."),
    gradually(ul(), effects, group, GROUPS_SHOWN),
  ];
}

/** What one change will do, as the server's preview has it. */
export function effectOf({ preview }, change) {
  if (!preview) return null;
  if (!preview.result) return p({ class: "hint", "aria-busy": "true" }, "Working out its effect…");
  const { error, effects, notes } = preview.result;
  if (error) return null;
  const { name, layer } = change.moves?.[0] ?? { name: change.subject, layer: 0 };
  const isOwn = (item) => item.cause === name && item.layer === layer;
  const replaced = change.replaces && `This replaces your unsaved correction: ${change.replaces}.`;
  const warnings = [replaced, ...notes.filter(isOwn).map(({ text }) => text)].filter(Boolean);
  return div(
    { class: "effect" },
    warnings.length > 0 &&
      div(
        { class: "notice warn" },
        warnings.map((text) => p(text)),
      ),
    listing(effects.filter(isOwn)),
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
