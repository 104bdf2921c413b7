// The bar that lists a tree's unsaved corrections with their effects, and saves them as a new tree.

import { allTrees } from "../api.js";
import { fill, html, whileShown } from "../dom.js";
import { specOf } from "../draft.js";
import { count } from "../format.js";
import { currentRoute, goAfresh, treeLink } from "../links.js";
import { follow, start } from "./builds.js";
import { effectOf, sideEffects } from "./effects.js";
import { claim, freeName, readOnlyNotice, submitter } from "./naming.js";
import { badge, toast } from "./widgets.js";

const { a, button, details, div, form, input, li, p, strong, summary, ul } = html;

/** Open the saved tree at the same view. Objects keep their names there, but classes may be numbered differently. */
function moveOn(tree, saved) {
  const { path, params } = currentRoute();
  params.delete("layer");
  params.delete("class");
  goAfresh(treeLink(saved.name, path[2], Object.fromEntries(params)));
  const before = saved.name === tree.ref ? tree.id : tree.ref;
  const changes = a({ href: treeLink(saved.name, "compare", { with: before }) }, "See what changed");
  toast(
    "Saved as ",
    strong(saved.name),
    ". ",
    saved.id === tree.id ? "Its classes are the same as before." : changes,
  );
}

export function draftBar(tree, writable) {
  const { draft, preview } = tree;
  const name = input({ type: "text", required: true, maxlength: 200, "aria-label": "Name of the new tree" });
  const [heading, list, warnings, outcome] = [
    summary(),
    ul(),
    div({ class: "outcome" }),
    div({ class: "outcome" }),
  ];
  const quiet = (text, onclick, title) => button({ type: "button", class: "quiet", onclick, title }, text);
  const undo = quiet("Undo", () => draft.undo(), "Undo the last step (Ctrl+Z)");
  const save = button({ class: "primary" });

  function discard() {
    draft.discard();
    const notice = toast(
      "The corrections were discarded. ",
      quiet("Bring them back", () => draft.undo()),
    );
    draft.addEventListener("change", () => notice.remove(), { once: true });
  }

  const onsubmit = submitter(outcome, async () => {
    const naming = await claim(name.value);
    if (!naming) return;
    const entries = [...draft.changes];
    draft.beginSave(entries);
    try {
      follow(await start({ ...naming, base: tree.edition, ...specOf(entries) }), { draft: tree.id, entries });
    } catch (error) {
      draft.endSave();
      throw error;
    }
  });

  const element = form(
    { class: "draft", "aria-label": "Unsaved corrections", onsubmit },
    div(
      { class: "page stack" },
      // The bar grows upward, so with these first its buttons stay where the pointer is going.
      !writable && readOnlyNotice(),
      warnings,
      outcome,
      div(
        { class: "toolbar" },
        details(
          heading,
          list,
          p({ class: "hint" }, "This browser keeps them until you save or discard them."),
        ),
        div({ class: "actions" }, undo, quiet("Discard", discard), writable && [name, save]),
      ),
    ),
  );

  function draw() {
    const { changes, history, saving } = draft;
    const row = ([key, change]) =>
      li(
        strong(change.subject),
        ` → ${change.text} `,
        draft.isSaving(key) ? badge("saving") : quiet("Withdraw", () => draft.set(key)),
        effectOf(tree, change),
      );
    element.hidden = !changes.size;
    undo.disabled = !history.length;
    save.disabled = Boolean(saving || preview?.isRefused);
    fill(save, saving ? "Saving…" : "Save as new tree");
    fill(heading, count(changes.size, "unsaved correction"));
    fill(list, [...changes].map(row));
    fill(warnings, sideEffects(tree));
  }

  function refresh() {
    preview?.refresh();
    draw();
  }

  refresh();
  whileShown(element, draft, "change", refresh);
  if (preview) whileShown(element, preview, "change", draw);
  whileShown(element, draft, "saved", (event) => {
    event.preventDefault();
    moveOn(tree, event.detail);
  });
  whileShown(element, window, "keydown", (event) => {
    const isTyping = event.target.matches("input, textarea") && event.target.value;
    if (event.key !== "z" || !(event.ctrlKey || event.metaKey) || event.shiftKey || isTyping) return;
    event.preventDefault();
    draft.undo();
  });
  // The suggestion is a courtesy: without it the user types a name.
  allTrees().then(
    (trees) => (name.value ||= freeName(tree.name ?? "tree", trees)),
    () => {},
  );
  return element;
}
