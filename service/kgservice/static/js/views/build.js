// The form that builds a tree from pasted text or a file, or imports an exported one.

import { isWritable, parse, request } from "../api.js";
import { fill, html } from "../dom.js";
import { sourceName } from "../format.js";
import { goAfresh, query, treeLink } from "../links.js";
import { build, readOnlyNotice, submitter } from "../parts/building.js";
import { loading } from "../parts/states.js";
import { field, segmented } from "../parts/widgets.js";

const { a, button, div, form, h1, input, option, p, select, textarea } = html;

const KINDS = {
  objects: {
    title: "Names",
    hint: "One name a line or separated by commas, a CSV table with a name column, or a JSON list.",
    example: "apple\ndirty plate\nwashing machine",
  },
  texts: {
    title: "Game text",
    hint: "Room descriptions, inventories and commands. The objects in them are found for you.",
    example: "You are in a kitchen. On the counter you see a red apple and a can opener.",
  },
  edges: {
    title: "Edges",
    hint: "Your own tree: a child and its parent on each line, as CSV, or JSON pairs.",
    example: "child,parent\napple,fruit\nfruit,food",
  },
  exported: { title: "Exported tree" },
};

const choices = (entries) => select(entries.map(([value, text]) => option({ value }, text)));

export async function buildPage() {
  const heading = h1("New tree");
  if (!(await isWritable()))
    return div(
      { class: "page narrow stack" },
      heading,
      readOnlyNotice(),
      p(a({ href: "#/" }, "Back to the trees")),
    );

  const name = input({
    type: "text",
    required: true,
    maxlength: 200,
    placeholder: "For example, kitchen",
    autocomplete: "off",
  });
  const pasted = textarea({ rows: 9, spellcheck: "false" });
  const file = input({ type: "file", onchange: () => layOut() });
  const source = choices(["wordnet", "conceptnet", "dbpedia"].map((value) => [value, sourceName(value)]));
  const collapse = choices([
    ["auto", "By information"],
    ["none", "None: every depth"],
  ]);
  const depth = input({ type: "number", min: 1, max: 20, placeholder: "Automatic" });
  const [inputs, outcome] = [div({ class: "stack" }), div({ class: "outcome" })];
  const forget = button(
    { type: "button", class: "quiet", onclick: () => ((file.value = ""), layOut()) },
    "Remove the file",
  );
  let kind = "objects";

  function layOut() {
    const { title, hint, example } = KINDS[kind];
    const [hasFile, hadFocus] = [file.files.length > 0, document.activeElement === file];
    Object.assign(pasted, { placeholder: `For example:\n${example}`, required: true, disabled: hasFile });
    file.required = kind === "exported";
    fill(
      inputs,
      kind === "exported"
        ? field("File", file, "A tree exported as JSON. It keeps its id.")
        : [
            field(title, pasted, hasFile ? "The file is used instead." : hint),
            field("Or choose a file", file, hasFile && forget),
            div(
              { class: "fields" },
              kind !== "edges" &&
                field("Source", source, "WordNet is built in. The others need an import or a network."),
              field("Collapse", collapse, "Folds the depths that merge almost nothing."),
              field("Most layers", depth, "A policy trains a network for each."),
            ),
          ],
    );
    if (hadFocus) file.focus();
  }

  async function create(replace) {
    fill(outcome, loading());
    if (kind === "exported") {
      return request(`trees/${encodeURIComponent(name.value.trim())}${query({ replace })}`, {
        method: "PUT",
        body: file.files[0],
      });
    }
    const options = {
      source: kind === "edges" ? undefined : source.value,
      collapse: collapse.value,
      depth: depth.valueAsNumber || undefined,
    };
    return build(
      { name: name.value, replace, ...options, ...(await parse(kind, file.files[0] ?? pasted.value)) },
      outcome,
    );
  }

  const onsubmit = submitter(outcome, async (replace) => {
    const tree = await create(replace);
    if (outcome.isConnected) goAfresh(treeLink(tree.name));
  });
  const kinds = segmented(
    "Start from",
    Object.entries(KINDS).map(([value, { title }]) => [value, title]),
    kind,
    (chosen) => {
      kind = chosen;
      layOut();
    },
  );
  layOut();
  return div(
    { class: "page narrow stack" },
    div(
      heading,
      p(
        { class: "muted" },
        "Each name is linked to a concept, and the classes above them are cut into a few nested layers.",
      ),
    ),
    form(
      { class: "card stack", onsubmit },
      field("Tree name", name),
      kinds,
      inputs,
      outcome,
      div(
        { class: "actions" },
        button({ class: "primary" }, "Build tree"),
        a({ class: "button quiet", href: "#/" }, "Back to the trees"),
      ),
    ),
  );
}
