// Naming a new tree. Both the form that builds a tree and the bar that saves corrections use this.

import { allTrees } from "../api.js";
import { fill, html } from "../dom.js";
import { count } from "../format.js";
import { failure } from "./states.js";
import { ask } from "./widgets.js";

const { code, p, span } = html;

export const readOnlyNotice = () =>
  p(
    { class: "notice warn" },
    span(
      "This server is read-only. To save trees, start it without ",
      code("--read-only"),
      ", on loopback or with ",
      code("KGCACHE_TOKEN"),
      " set.",
    ),
  );

/** The next name that none of `trees` has: kitchen-2 after kitchen, or kitchen-3 if that is taken. */
export function freeName(name, trees) {
  const taken = new Set(trees.flatMap(({ names }) => names));
  let [, stem, version = 1] = name.match(/^(.+?)(?:-(\d+))?$/);
  while (taken.has(`${stem}-${++version}`));
  return `${stem}-${version}`;
}

/**
 * Resolves to the `name` and `replace` to send, or to null if the name is in use and the user leaves it be.
 * It asks before any work is done, and in a modal dialog, so the answer can apply to no other name.
 */
export async function claim(typed) {
  const name = typed.trim();
  const holder = (await allTrees()).find(({ names }) => names.includes(name));
  if (!holder) return { name, replace: false };
  const warning = [
    name === "default" &&
      p(
        { class: "notice warn" },
        "This is the default tree. Every request that names no tree will get other answers.",
      ),
    p(
      `“${name}” has ${count(holder.objects, "object")} in ${count(holder.depth, "layer")}. `,
      "Whatever uses that name will get the new tree. The old one stays under its id, ",
      code(holder.id.slice(0, 8)),
      ".",
    ),
  ];
  return (await ask(`Replace the tree “${name}”?`, warning, "Replace it", "danger"))
    ? { name, replace: true }
    : null;
}

/** A submit listener that runs `work` once at a time, and shows its error in `outcome`. */
export function submitter(outcome, work) {
  return async (event) => {
    event.preventDefault();
    const form = event.currentTarget;
    if (form.ariaBusy) return;
    form.ariaBusy = true;
    fill(outcome);
    await work().catch((error) => fill(outcome, failure(error)));
    form.ariaBusy = null;
  };
}
