// The frame around one tree: its name, search and tabs, the open tab, and any unsaved corrections.

import { describeTree, isWritable, read, sourceTitles } from "../api.js";
import { html } from "../dom.js";
import { Draft } from "../draft.js";
import { count, layerName, number, treeName } from "../format.js";
import { classLink, go, objectLink, treeLink } from "../links.js";
import { combobox } from "../parts/combobox.js";
import { draftBar } from "../parts/draftbar.js";
import { show } from "../parts/states.js";
import { badge } from "../parts/widgets.js";
import { Preview } from "../preview.js";
import { analysis } from "./analysis.js";
import { collapse } from "./collapse.js";
import { compare } from "./compare.js";
import { explore } from "./explore.js";
import { exports } from "./exports.js";
import { playground } from "./playground.js";
import { predict } from "./predict.js";
import { review } from "./review.js";

const { a, code, div, h1, nav, p, span, strong } = html;

/** A view resolves to its `element`, and to `update(params)` if it can follow the address without a redraw. */
const TABS = new Map([
  ["explore", ["Explore", explore]],
  ["playground", ["Playground", playground]],
  ["review", ["Review", review]],
  ["collapse", ["Collapse", collapse]],
  ["compare", ["Compare", compare]],
  ["analysis", ["Analysis", analysis]],
  ["predict", ["Predict", predict]],
  ["export", ["Export", exports]],
]);

function searchBox(tree) {
  const where = ({ kind, place }) =>
    kind === "class"
      ? ` class at ${layerName(place.layer)}`
      : place
        ? ` in ${place.label}`
        : " kept as it is";
  const remarks = { near: "near spelling", unlisted: "unlisted" };
  const option = (hit) => ({
    isTyped: hit.match !== "near",
    content: [
      span(
        strong(hit.label),
        span({ class: "muted" }, where(hit)),
        hit.match in remarks && [" ", badge(remarks[hit.match])],
      ),
      hit.gloss && span({ class: "muted" }, hit.gloss),
    ],
    choose: () => go(hit.kind === "class" ? classLink(tree, hit.place) : objectLink(tree, hit.label)),
  });
  const box = combobox({
    name: "Search objects and classes",
    placeholder: "Search objects and classes",
    suggest: async (q) => (await read(tree, "search", { q, unlisted: true, limit: 20 })).items.map(option),
    nothing: "Nothing in this tree is spelt like that.",
  });
  box.role = "search";
  return box;
}

export async function treePage(ref) {
  const [summary, writable, sourceTitle] = await Promise.all([
    describeTree(ref),
    isWritable(),
    sourceTitles(),
  ]);
  const tree = { ...summary, ref, writable, draft: Draft.of(summary.id) };
  tree.preview = writable ? new Preview(tree) : null;
  const links = new Map([...TABS].map(([tab, [title]]) => [tab, a({ href: treeLink(ref, tab) }, title)]));
  const body = div({ class: "page" });
  const facts = [
    tree.sources.map(sourceTitle).join(" + "),
    count(tree.objects, "object"),
    count(tree.depth, "layer"),
  ];
  let open = {};
  let bar;

  // If the count cannot be read, the open tab's own request fails too, and says why.
  read(tree, "review", { limit: 1 }).then(
    ({ total }) => total && links.get("review").append(badge(number(total))),
    () => {},
  );

  async function visit(asked, params) {
    const tab = TABS.has(asked) ? asked : "explore";
    const [title, view] = TABS.get(tab);
    document.title = `${title} · ${treeName(tree)} · kgcache`;
    for (const [name, link] of links) link.ariaCurrent = name === tab ? "page" : null;
    if (open.tab === tab && open.update) return open.update(params);
    const mine = (open = { tab });
    scrollTo(0, 0); // the link that led here may have been far down the last tab
    await show(body, async () => Object.assign(mine, await view(tree, params)).element);
    // It listens only while it is on the page, so it is made when the page is ready to be shown.
    bar ??= element.appendChild(draftBar(tree));
  }

  const element = div(
    { class: "tree" },
    div(
      { class: "tree-header" },
      div(
        { class: "page" },
        div(
          { class: "toolbar" },
          div(
            { class: "title" },
            h1(treeName(tree)),
            p({ class: "muted" }, facts.join(" · "), " · ", code({ title: tree.id }, tree.id.slice(0, 8))),
          ),
          searchBox(tree),
        ),
        nav({ class: "tabs", "aria-label": "Views of this tree" }, [...links.values()]),
      ),
    ),
    body,
  );
  return { ref, element, visit };
}
