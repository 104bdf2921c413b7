// The stored trees.

import { describeTree, get, isWritable, request, sourceTitles } from "../api.js";
import { fill, html } from "../dom.js";
import { Draft } from "../draft.js";
import { count, number, percent, treeName } from "../format.js";
import { goAfresh, treeLink } from "../links.js";
import { readOnlyNotice } from "../parts/naming.js";
import { empty, failure, paged } from "../parts/states.js";
import { coverageBar } from "../parts/coverage.js";
import { ask, badge, figures } from "../parts/widgets.js";

const { a, button, code, div, footer, h1, h2, header, li, p, span, time, ul } = html;

async function remove(tree, outcome) {
  const others = tree.names.filter((name) => name !== tree.name);
  const unsaved = Draft.of(tree.id).changes.size;
  const warning = others.length
    ? p(`Only this name is deleted. The tree stays as ${others.join(", ")}.`)
    : p(
        "This cannot be undone. To keep a copy, export the tree as JSON first.",
        unsaved > 0 && ` It has ${count(unsaved, "unsaved correction")}.`,
      );
  if (!(await ask(`Delete ${treeName(tree)}?`, warning, "Delete", "danger"))) return;
  try {
    await request(`trees/${encodeURIComponent(tree.name ?? tree.id)}`, { method: "DELETE" });
    goAfresh("#/");
  } catch (error) {
    fill(outcome, failure(error));
  }
}

/** The card of one name, or of a tree that has none. */
function treeCard(tree, sourceTitle, writable) {
  const { placed, guessed, unknown } = tree.coverage;
  const others = tree.names.filter((name) => name !== tree.name);
  const users = tree.policies;
  const unsaved = Draft.of(tree.id).changes.size;
  const notes = [
    others.length > 0 && `Gives the same answers as ${others.join(", ")}`,
    users.length > 0 && `Used by the policy ${users.join(", ")}`,
  ];
  const outcome = div({ class: "outcome" });
  const licence = tree.licences.join(" ");
  const created = new Date(tree.created).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  // Rounding up would let one unknown name among a thousand read as 100%.
  const coverage = percent(Math.floor((100 * placed) / (tree.objects || 1)) / 100);
  return li(
    { class: "card tree-card" },
    header(
      div(
        h2(a({ href: treeLink(tree.name ?? tree.id) }, treeName(tree))),
        notes.map((note) => note && p({ class: "hint" }, note)),
        unsaved > 0 && badge(count(unsaved, "unsaved correction"), "warn"),
      ),
      div(
        { class: "actions" },
        tree.sources.map((source) => badge(sourceTitle(source))),
      ),
    ),
    figures([
      ["Objects", number(tree.objects)],
      ["Layers", tree.depth],
      ["Coverage", coverage],
    ]),
    div(
      coverageBar({ linked: placed - guessed, guessed, unknown }),
      p({ class: "hint" }, `${number(guessed)} guessed · ${number(unknown)} unknown`),
    ),
    p({ class: "hint licence" }, licence || "Your own classes, under your own terms."),
    outcome,
    footer(
      span({ class: "hint" }, code(tree.id.slice(0, 8)), " · ", time({ datetime: tree.created }, created)),
      writable &&
        tree.name !== "default" &&
        (others.length > 0 || !users.length) &&
        button(
          { class: "quiet", "aria-label": `Delete ${treeName(tree)}`, onclick: () => remove(tree, outcome) },
          "Delete",
        ),
    ),
  );
}

/** Each item holds a summary for every name of one tree, since two names may differ in what is confirmed. */
async function fetchPage(offset) {
  const { trees, total } = await get("trees", { offset, limit: 60 });
  const byName = (tree) =>
    Promise.all([tree, ...tree.names.filter((name) => name !== tree.name).map(describeTree)]);
  return { items: await Promise.all(trees.map(byName)), total, offset };
}

export async function treesPage() {
  const [first, sourceTitle, writable] = await Promise.all([fetchPage(0), sourceTitles(), isWritable()]);
  const isShipped = ({ name, policies }) => name === "default" || (!name && policies.length > 0);
  const advice =
    "The default tree covers every tangible thing in WordNet. One built from your game's own objects picks senses and layers that suit them.";
  return div(
    { class: "page medium stack" },
    div(
      { class: "toolbar" },
      div(
        h1("Trees"),
        p(
          { class: "muted" },
          "Each one sorts objects into nested classes, so that states that differ by an apple or a pear become one.",
        ),
      ),
      writable && a({ class: "button primary", href: "#/new" }, "New tree"),
    ),
    !writable && readOnlyNotice(),
    paged(ul({ class: "tree-cards" }), first, fetchPage, (names) =>
      names.map((tree) => treeCard(tree, sourceTitle, writable)),
    ),
    writable &&
      first.items.flat().every(isShipped) &&
      empty(
        "No trees of your own yet",
        advice,
        a({ class: "button", href: "#/new" }, "Build your first tree"),
      ),
  );
}
