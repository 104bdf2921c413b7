// Another tree beside this one: which objects are grouped differently, whatever their classes are called.

import { allTrees, describeTree, read } from "../api.js";
import { fill, html } from "../dom.js";
import { count, layerName, named, number, percent, treeName } from "../format.js";
import { remember, treeLink } from "../links.js";
import { changeView, chips } from "../parts/difference.js";
import { empty, gradually, show } from "../parts/states.js";
import { card, field, figures, grid } from "../parts/widgets.js";

const { a, div, input, option, p, select, td, th, tr, ul } = html;

/** `filters` are `[text, test]` choices of which changes to list. */
function changeList(title, note, changes, render, filters = []) {
  const list = div();
  const name = input({
    type: "text",
    placeholder: "Filter by name",
    "aria-label": "Filter by name",
    oninput: draw,
  });
  const layer = select(
    { "aria-label": "Layer", onchange: draw },
    filters.map(([text]) => option(text)),
  );
  function draw() {
    const passes = filters[layer.selectedIndex]?.[1] ?? (() => true);
    const text = name.value.trim().toLowerCase();
    const shown = changes.filter((change) => passes(change) && change.name.toLowerCase().includes(text));
    fill(
      list,
      shown.length ? gradually(ul(), shown, render) : empty("No such object here", "Try fewer letters."),
    );
  }
  draw();
  return card(title, { note, tools: div({ class: "filters" }, filters.length > 2 && layer, name) }, list);
}

function agreement(other, tree, layers) {
  const row = ({ before, after, agreement, regrouped }) =>
    tr(
      th({ scope: "row" }, layerName(before)),
      td(layerName(after)),
      td({ class: "number" }, percent(agreement)),
      td({ class: "number" }, number(regrouped.size)),
    );
  const note =
    "Each layer stands beside its counterpart. Agreement is the share of pairs in one class that the other tree also puts in one. Kept names are left out.";
  const headings = [treeName(other), treeName(tree), "#Agreement", "#Regrouped"];
  return card("Layer by layer", { note }, grid("Agreement", headings, layers.map(row)));
}

async function comparison(tree, ref) {
  const other = { ...(await describeTree(ref)), ref };
  if (other.id === tree.id)
    return empty("They give the same answers", "Both names point at one id. Choose another tree.");
  const diff = await read(other, `diff/${tree.id}`);
  const layers = diff.layers.map((match) => ({ ...match, regrouped: new Set(match.regrouped) }));
  const apartAt = ({ name }) => layers.filter(({ regrouped }) => regrouped.has(name));
  const { regrouped = [], renamed = [] } = Object.groupBy(diff.changed, (change) =>
    apartAt(change).length || change.before.kept !== change.after.kept ? "regrouped" : "renamed",
  );
  regrouped.sort((first, second) => apartAt(second).length - apartAt(first).length);
  const render = (change) => changeView(other, tree, change, apartAt(change));
  const filters = [
    ["At any layer", () => true],
    ...layers.map((match) => [`At ${layerName(match.after)}`, ({ name }) => match.regrouped.has(name)]),
  ];
  const only = (side, names) =>
    names.length > 0 &&
    card(`Only in ${treeName(side)}`, { note: count(names.length, "object") }, chips(side, names));
  const shared = diff.changed.length + diff.unchanged;
  const notes = [
    !shared && "They list no object in common. ",
    diff.depth[0] !== diff.depth[1] &&
      `${treeName(other)} has ${count(diff.depth[0], "layer")} and ${treeName(tree)} has ${diff.depth[1]}. `,
    diff.anchors_changed > 0 &&
      `Unlisted objects get other classes under ${count(diff.anchors_changed, "WordNet concept")}.`,
  ];
  const tallies = [
    ["Grouped differently", regrouped.length],
    ["Grouped alike", shared - regrouped.length],
    ["Only here", diff.added.length],
    ["Only there", diff.removed.length],
  ];
  return [
    div(
      { class: "card summary" },
      figures(tallies.map(([name, amount]) => [name, number(amount)])),
      p({ class: "muted" }, notes),
    ),
    layers.length > 0 && agreement(other, tree, layers),
    regrouped.length > 0 &&
      changeList(
        "Grouped differently",
        "Tinted where an object has left the others of its class",
        regrouped,
        render,
        filters,
      ),
    renamed.length > 0 &&
      changeList(
        "Grouped alike, but with another sense or class",
        count(renamed.length, "object"),
        renamed,
        render,
      ),
    div({ class: "halves" }, only(other, diff.removed), only(tree, diff.added)),
  ];
}

export async function compare(tree, params) {
  const asked = params.get("with");
  const others = (await allTrees())
    .flatMap((other) => (other.names.length ? other.names.map((name) => ({ ...other, name })) : other))
    .filter(({ name, id }) => name !== tree.name || id !== tree.id);
  if (!others.length && !asked) {
    const advice =
      "Correct a sense and save it as a new tree, or build one. Then come back to see what changed.";
    return {
      element: empty(
        "No other tree to compare with",
        advice,
        tree.writable && a({ class: "button", href: "#/new" }, "New tree"),
      ),
    };
  }
  const results = div({ class: "stack" });
  const choose = (ref) =>
    show(results, () =>
      ref
        ? comparison(tree, ref)
        : empty("Choose a tree above", "You will see which objects it groups differently from this one."),
    );
  const onchange = ({ target }) => {
    remember(treeLink(tree.ref, "compare", { with: target.value || null }));
    choose(target.value);
  };
  const chosen = named(others, asked);
  const choice = (other) =>
    option({ value: other.name ?? other.id, selected: other === chosen }, treeName(other));
  await choose(asked);
  const picker = field(
    "Compare with",
    select({ onchange }, option({ value: "" }, "Choose a tree…"), others.map(choice)),
  );
  return { element: div({ class: "stack" }, div({ class: "picker" }, picker), results) };
}
