// The bar that lists a tree's unsaved corrections with their effects, and saves them as a new tree.

import { allTrees, describeTree } from "../api.js";
import { fill, html, whileShown } from "../dom.js";
import { specOf } from "../draft.js";
import { count } from "../format.js";
import { currentRoute, goAfresh, treeLink } from "../links.js";
import { follow, start } from "./builds.js";
import { effectOf, movedBy, sideEffects } from "./effects.js";
import { claim, freeName, readOnlyNotice, submitter } from "./naming.js";
import { failure } from "./states.js";
import { badge, toast } from "./widgets.js";

const { a, button, details, div, form, input, li, p, span, strong, summary, ul } = html;

const root = document.documentElement;

/** Open the tree `name` at the same view. Objects keep their names there, but classes may be numbered differently. */
function reopen(name) {
  const { path, params } = currentRoute();
  params.delete("layer");
  params.delete("class");
  goAfresh(treeLink(name, path[2], Object.fromEntries(params)));
}

function showSaved(tree, saved) {
  reopen(saved.name);
  const before = saved.name === tree.ref ? tree.id : tree.ref;
  const changes = a({ href: treeLink(saved.name, "compare", { with: before }) }, "See what changed");
  toast(
    "Saved as ",
    strong(saved.name),
    ". ",
    saved.id === tree.id ? "Its classes are the same as before." : changes,
  );
}

/** Why a save failed. If someone else changed the tree first, the corrections can be taken over to their version. */
function refusal(tree, { name, error }) {
  async function carryOver({ target }) {
    try {
      tree.draft.passTo(await describeTree(name));
      reopen(name);
    } catch (problem) {
      target.replaceWith(problem.message);
    }
  }
  if (error.status !== 409 || !tree.names.includes(name)) return failure({ message: error.detail });
  const message =
    `“${name}” has been changed since you opened it, so nothing was saved. ` +
    "Review your corrections on the new version, or save them under another name.";
  return failure(
    { message },
    button({ type: "button", onclick: carryOver }, "Review them on the new version"),
  );
}

/** The totals of all the corrections, once the server has worked them out. */
function totals({ effects, notes }) {
  return (
    effects && [
      span({ class: "muted" }, ` · ${count(movedBy(effects), "object")} will change class `),
      notes.some(({ kind }) => kind === "dissolved") && badge("dissolves a class", "warn"),
    ]
  );
}

export function draftBar(tree) {
  const { draft, preview, writable } = tree;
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
    draft.withdraw(...draft.changes.keys());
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
    } catch ({ message, status }) {
      draft.endSave({ name: naming.name, error: { detail: message, status } });
    }
  });

  const element = form(
    { class: "draft", "aria-label": "Unsaved corrections", onsubmit },
    div(
      { class: "page stack" },
      // The bar grows upward. With the messages first, its buttons stay where the pointer is going.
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
    const { changes, saving } = draft;
    const row = ([key, change]) =>
      li(
        strong(change.subject),
        ` → ${change.text} `,
        draft.isSaving(key) ? badge("saving") : quiet("Withdraw", () => draft.withdraw(key)),
        effectOf(tree, change),
      );
    element.hidden = !changes.size;
    undo.disabled = !draft.canUndo;
    save.disabled = Boolean(saving || preview?.isRefused);
    fill(save, saving ? "Saving…" : "Save as new tree");
    fill(heading, count(changes.size, "unsaved correction"), totals(preview?.result ?? {}));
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
  whileShown(element, draft, "ended", (event) => {
    const job = event.detail;
    if (job.result) showSaved(tree, job.result);
    else if (job.error) fill(outcome, refusal(tree, job));
    else return; // it was cancelled, which the build's own card says
    event.preventDefault();
  });
  // The rest of the page leaves room for the bar, so that it covers nothing.
  const makeRoom = () => element.isConnected && root.style.setProperty("--bar", `${element.offsetHeight}px`);
  new ResizeObserver(makeRoom).observe(element);
  whileShown(element, window, "keydown", (event) => {
    const isTyping = event.target.matches("input, textarea") && event.target.value;
    if (event.key !== "z" || !(event.ctrlKey || event.metaKey) || event.shiftKey || isTyping) return;
    event.preventDefault();
    draft.undo();
  });
  // If no name can be suggested, the user types one.
  allTrees().then(
    (trees) => (name.value ||= freeName(tree.name ?? "tree", trees)),
    () => {},
  );
  return element;
}
