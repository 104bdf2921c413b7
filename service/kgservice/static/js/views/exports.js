// Ways to take a tree elsewhere.

import { accepted } from "../api.js";
import { download, fill, html } from "../dom.js";
import { fileStem } from "../format.js";
import { query, treeLink } from "../links.js";
import { failure } from "../parts/states.js";
import { card } from "../parts/widgets.js";

const { a, div, h2, li, p, pre, ul } = html;

const FORMATS = [
  ["JSON", "export", "json", ".json", "The whole tree with its evidence. It imports again with the same id."],
  ["Table", "export", "table", "-table.csv", "CSV with a row for each object, and its class at every layer."],
  ["Edges", "export", "csv", ".csv", "CSV of child and parent, to edit and build a tree from."],
  ["GraphML", "export", "graphml", ".graphml", "For networkx, Gephi and Cytoscape."],
  ["DOT", "export", "dot", ".dot", "For Graphviz."],
  ["SKOS", "export", "skos", ".ttl", "A concept scheme in Turtle, for ontology tools."],
  [
    "Vocabulary",
    "vocabulary",
    undefined,
    "-vocabulary.json",
    "Each layer's classes in a fixed order, for embedding tables.",
  ],
];

export async function exports(tree) {
  const file = ([title, route, format, ending, use]) => {
    const href = `trees/${tree.edition}/${route}${query({ format })}`;
    const outcome = div({ class: "outcome" });
    // Fetched here, so that the file takes the name by which the tree was opened, and an error is shown.
    async function onclick(event) {
      event.preventDefault();
      fill(outcome);
      try {
        download(fileStem(tree) + ending, await (await accepted(href)).blob());
      } catch (error) {
        fill(outcome, failure(error));
      }
    }
    return li(
      { class: "card" },
      div(h2(title), p({ class: "muted" }, use), outcome),
      a({ class: "button", href, onclick, "aria-label": `Download ${title}` }, "Download"),
    );
  };
  const body = JSON.stringify({ tree: tree.id, text: "Put the apple in the fridge." });
  const element = div(
    { class: "stack" },
    ul({ class: "exports" }, FORMATS.map(file)),
    div(
      { class: "halves" },
      card(
        "From your agent",
        { note: "The id always gives these classes. A name can be pointed at another tree." },
        pre(
          { class: "snippet" },
          `curl ${new URL("abstract", location)} \\\n  -H 'Content-Type: application/json' \\\n  -d '${body}'`,
        ),
      ),
      card(
        "Picture and licence",
        {},
        div(
          { class: "stack" },
          p("For a figure, zoom in ", a({ href: treeLink(tree.ref) }, "Explore"), " and choose Save as SVG."),
          tree.licences.map((licence) => p({ class: "muted" }, licence)),
        ),
      ),
    ),
  );
  return { element };
}
