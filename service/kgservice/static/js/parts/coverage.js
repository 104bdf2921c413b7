// Badges, dots and bars that show how certain the link from a name to its concept is.

import { html } from "../dom.js";
import { number } from "../format.js";
import { badge } from "./widgets.js";

const { span } = html;

export const STATUSES = {
  linked: "The source has this name, and one sense clearly won.",
  contested: "Another sense is plausible too.",
  guessed: "The source lacks this name, so it was placed by its parts or its nearest spelling.",
  unknown: "No source knows this name, so it is the root at every layer.",
  kept: "This name stays as it is at every layer.",
};

export const statusBadge = (status) => span({ title: STATUSES[status] }, badge(status, status));

export const statusDot = (status) =>
  status !== "linked" && span({ class: `dot ${status}`, role: "img", "aria-label": status, title: status });

/** A bar divided by `{ status: objects }`. */
export function coverageBar(coverage) {
  const parts = Object.entries(coverage).filter(([, objects]) => objects);
  const text = parts.map(([status, objects]) => `${number(objects)} ${status}`).join(", ");
  return span(
    { class: "coverage", role: "img", "aria-label": text, title: text },
    parts.map(([status, objects]) => span({ class: status, style: { "flex-grow": objects } })),
  );
}
