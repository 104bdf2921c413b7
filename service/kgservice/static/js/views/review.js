// The names whose link is in doubt, each with the controls that correct it.

import { read } from "../api.js";
import { html } from "../dom.js";
import { number } from "../format.js";
import { classLink, objectLink, remember, treeLink } from "../links.js";
import { objectCorrector } from "../parts/corrector.js";
import { explanation } from "../parts/details.js";
import { empty, paged, show } from "../parts/states.js";
import { statusBadge } from "../parts/coverage.js";
import { segmented } from "../parts/widgets.js";

const { a, div, h2, li, p, ul } = html;

const DOUBTS = ["unknown", "guessed", "contested"];
const LISTS = [...DOUBTS, "kept"];

function row(tree, object) {
  const classes = object.classes.slice(0, -1).filter((cls, i, all) => cls.label !== all[i - 1]?.label);
  return li(
    { class: "card doubt" },
    div(
      div(
        { class: "actions" },
        h2(a({ href: objectLink(tree, object.name) }, object.name)),
        statusBadge(object.status),
      ),
      p({ class: "muted" }, explanation(object)),
      object.concept &&
        p(
          { class: "trail" },
          classes.map((cls) => a({ href: classLink(tree, cls) }, cls.label)),
        ),
    ),
    objectCorrector(tree, object),
  );
}

export async function review(tree, params) {
  const { coverage } = await read(tree, "layers");
  const total = DOUBTS.reduce((sum, doubt) => sum + coverage[doubt], 0);
  const nothing = (status) =>
    status
      ? empty(`No ${status} names`, "Choose another list above.")
      : empty(
          "Nothing to review",
          [
            "No name is unknown, guessed or closely contested.",
            tree.writable && " You can still correct any object from its details.",
          ],
          a({ class: "button", href: treeLink(tree.ref) }, "Explore the tree"),
        );

  const results = div();
  const choose = (status) =>
    show(results, async () => {
      const fetchPage = (offset) => read(tree, "review", { status, offset, limit: 20 });
      const first = await fetchPage(0);
      if (!first.total) return nothing(status);
      return paged(ul({ class: "stack" }), first, fetchPage, (object) => row(tree, object));
    });

  const chosen = LISTS.find((status) => status === params.get("status"));
  const options = [
    [undefined, `In doubt ${number(total)}`],
    ...LISTS.map((status) => [status, `${status} ${number(coverage[status])}`]),
  ];
  const filter = segmented("Show", options, chosen, (status) => {
    remember(treeLink(tree.ref, "review", { status }));
    choose(status);
  });
  await choose(chosen);
  const advice = p(
    { class: "muted" },
    tree.writable
      ? "Click the right sense, or move the name under a class. Then save your corrections as a new tree."
      : "This server is read-only, so these names cannot be corrected here.",
  );
  return { element: div({ class: "stack" }, div({ class: "toolbar" }, filter, advice), results) };
}
