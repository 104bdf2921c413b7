// The bar that lists a tree's unsaved corrections and saves them as a new tree.

import { fill, html } from "../dom.js";
import { count } from "../format.js";
import { currentRoute, goAfresh, treeLink } from "../links.js";
import { build, readOnlyNotice, submitter } from "./building.js";
import { toast } from "./widgets.js";

const { a, button, details, div, form, input, li, strong, summary, ul } = html;

/** kitchen → kitchen-2 → kitchen-3 */
function nextName(name) {
  const [, stem, version = 1] = name.match(/^(.+?)(?:-(\d+))?$/);
  return `${stem}-${Number(version) + 1}`;
}

export function draftBar(tree, writable) {
  const { draft } = tree;
  const name = input({
    type: "text",
    required: true,
    maxlength: 200,
    value: nextName(tree.name ?? "tree"),
    "aria-label": "Name of the new tree",
  });
  const [heading, list, outcome] = [summary(), ul(), div({ class: "outcome" })];

  const onsubmit = submitter(outcome, async (replace) => {
    const saved = await build({ name: name.value, base: tree.edition, replace, ...draft.spec }, outcome);
    draft.clear();
    // Objects keep their names in the new tree, but classes may be numbered differently.
    const {
      path: [, , tab],
      params,
    } = currentRoute();
    params.delete("layer");
    params.delete("class");
    if (element.isConnected) goAfresh(treeLink(saved.name, tab, Object.fromEntries(params)));
    const changes = a(
      { href: treeLink(saved.name, "compare", { with: saved.name === tree.ref ? tree.id : tree.ref }) },
      "See what changed",
    );
    toast(
      "Saved as ",
      strong(saved.name),
      ". ",
      saved.id === tree.id ? "Its classes are the same as before." : changes,
    );
  });

  const element = form(
    { class: "draft", "aria-label": "Unsaved corrections", onsubmit },
    div(
      { class: "page stack" },
      div(
        { class: "toolbar" },
        details(heading, list),
        div(
          { class: "actions" },
          button({ type: "button", class: "quiet", onclick: () => draft.clear() }, "Discard"),
          writable && [name, button({ class: "primary" }, "Save as new tree")],
        ),
      ),
      !writable && readOnlyNotice(),
      outcome,
    ),
  );

  function refresh() {
    const undo = (key) => button({ type: "button", class: "quiet", onclick: () => draft.set(key) }, "Undo");
    element.hidden = !draft.changes.size;
    fill(heading, count(draft.changes.size, "unsaved correction"));
    fill(
      list,
      [...draft.changes].map(([key, { subject, text }]) => li(strong(subject), " → ", text, " ", undo(key))),
    );
  }
  draft.addEventListener("change", refresh);
  refresh();
  return element;
}
