// Another tree beside this one: which objects took another sense, and which are grouped differently.

import { get, read } from "../api.js";
import { fill, html } from "../dom.js";
import { count, layerName, number, treeName } from "../format.js";
import { objectLink, remember, treeLink } from "../links.js";
import { empty, gradually, lazy, show } from "../parts/states.js";
import { badge, card, field, figures } from "../parts/widgets.js";

const { a, code, details, div, h3, input, li, option, p, select, span, summary, ul } = html;

const COMPANIONS = 1000;

const chips = (tree, names) =>
  gradually(ul({ class: "chips" }), names, (name) => li(a({ href: objectLink(tree, name) }, name)), 30);

/** The other objects in the first class above `name` that holds any. */
async function companions(tree, name) {
  const { classes } = await read(tree, "object", { name });
  const cls = classes.find(({ objects }) => objects > 1);
  if (!cls) return p({ class: "hint" }, "It is grouped with nothing.");
  const { items } = await read(tree, "objects", { layer: cls.layer, index: cls.index, limit: COMPANIONS });
  const names = items.map((object) => object.name).filter((other) => other !== name);
  return [
    p({ class: "hint" }, `In ${treeName(tree)}, under ${cls.label} at ${layerName(cls.layer)}`),
    chips(tree, names),
  ];
}

function placeView(tree, place, opposite) {
  const step = (label, i) =>
    li(
      { class: `${place.classes[i]}` !== `${opposite.classes[i]}` && "differs" },
      span({ class: "layer" }, layerName(i + 1)),
      " ",
      label,
    );
  return div(
    p(
      { class: "hint" },
      treeName(tree),
      " · ",
      place.kept ? "kept as it is" : code(place.concept ?? "unknown"),
    ),
    ul({ class: "steps" }, place.labels.map(step)),
  );
}

function changeView(other, tree, { name, before, after }) {
  const ontoggle = ({ target }) =>
    target.children.length === 1 &&
    target.append(
      div(
        { class: "sides" },
        [other, tree].map((side) => lazy(() => companions(side, name))),
      ),
    );
  return li(
    { class: "change" },
    div(
      { class: "actions" },
      h3(a({ href: objectLink(tree, name) }, name)),
      before.concept !== after.concept && badge("another sense", "contested"),
    ),
    div({ class: "sides" }, placeView(other, before, after), placeView(tree, after, before)),
    details({ ontoggle }, summary("What it is grouped with")),
  );
}

function changes(other, tree, changed) {
  const hasOtherSense = ({ before, after }) => before.concept !== after.concept;
  const ordered = changed.toSorted((first, second) => hasOtherSense(second) - hasOtherSense(first));
  const list = div();
  const draw = (text = "") => {
    const shown = ordered.filter(({ name }) => name.toLowerCase().includes(text.trim().toLowerCase()));
    fill(
      list,
      shown.length
        ? gradually(ul(), shown, (change) => changeView(other, tree, change))
        : empty("No such name here", "Try fewer letters."),
    );
  };
  draw();
  const tools = div(
    input({
      type: "text",
      placeholder: "Filter by name",
      "aria-label": "Filter by name",
      oninput: ({ target }) => draw(target.value),
    }),
  );
  return card("Grouped differently", { note: "Classes that differ are tinted", tools }, list);
}

async function comparison(tree, ref) {
  const other = { ...(await get(`trees/${encodeURIComponent(ref)}`)), ref };
  if (other.id === tree.id)
    return empty("They are the same tree", "Both names point at one id. Choose another tree.");
  const diff = await read(other, `diff/${tree.id}`);
  const only = (side, names) =>
    names.length > 0 &&
    card(`Only in ${treeName(side)}`, { note: count(names.length, "object") }, chips(side, names));
  const notes = [
    diff.depth[0] !== diff.depth[1] &&
      `${treeName(other)} has ${count(diff.depth[0], "layer")} and ${treeName(tree)} has ${diff.depth[1]}. `,
    diff.anchors_changed > 0 &&
      `Unlisted objects are placed differently under ${count(diff.anchors_changed, "WordNet concept")}.`,
  ];
  const tallies = [
    ["Grouped differently", diff.changed.length],
    ["The same", diff.unchanged],
    ["Only here", diff.added.length],
    ["Only there", diff.removed.length],
  ];
  return [
    div(
      { class: "card summary" },
      figures(tallies.map(([name, amount]) => [name, number(amount)])),
      p({ class: "muted" }, notes),
    ),
    diff.changed.length
      ? changes(other, tree, diff.changed)
      : div(
          { class: "card" },
          empty("No shared object differs", "Every object in both trees has the same sense and classes."),
        ),
    div({ class: "halves" }, only(other, diff.removed), only(tree, diff.added)),
  ];
}

export async function compare(tree, params) {
  const others = (await get("trees", { limit: 1000 })).trees.filter(({ id }) => id !== tree.id);
  if (!others.length && !params.has("with")) {
    const advice =
      "Correct a sense and save it as a new tree, or build one. Then come back to see what changed.";
    return {
      element: empty(
        "No other tree to compare with",
        advice,
        a({ class: "button", href: "#/new" }, "New tree"),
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
  const choice = (other) =>
    option(
      { value: other.name ?? other.id, selected: [other.id, ...other.names].includes(params.get("with")) },
      treeName(other),
    );
  await choose(params.get("with"));
  const picker = field(
    "Compare with",
    select({ onchange }, option({ value: "" }, "Choose a tree…"), others.map(choice)),
  );
  return { element: div({ class: "stack" }, div({ class: "picker" }, picker), results) };
}
