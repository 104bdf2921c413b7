// The form that builds a tree from pasted text or a file, or imports an exported one.

import { get, isWritable, Problem, request } from "../api.js";
import { debounce, fill, html } from "../dom.js";
import { goAfresh, query, treeLink } from "../links.js";
import { follow, start } from "../parts/builds.js";
import { claim, readOnlyNotice, submitter } from "../parts/naming.js";
import { fileField, reading } from "../parts/reading.js";
import { field, segmented } from "../parts/widgets.js";
import { forTab } from "../storage.js";

const { a, button, div, form, h1, input, option, p, select, span, textarea } = html;

const KINDS = {
  objects: {
    title: "Names",
    hint: "A list, a table with a column of names, JSON or YAML. A file may also be an Excel workbook.",
    example: "apple\ndirty plate\nwashing machine",
  },
  texts: {
    title: "Game text",
    hint: "Room descriptions, inventories and commands. The objects in them are found for you.",
    example: "You are in a kitchen. On the counter you see a red apple and a can opener.",
  },
  edges: {
    title: "Hierarchy",
    hint: "Your own classes: an outline, a path or a child and its parent on each line, nested JSON or YAML.",
    example: "food\n  fruit\n    apple\n    pear",
  },
  exported: { title: "Exported tree" },
};

const page = (...content) => div({ class: "page medium stack" }, content);
const back = () => a({ class: "button quiet", href: "#/" }, "Back to the trees");
const choices = (entries) =>
  select(entries.map(([value, text, disabled = false]) => option({ value, disabled }, text)));

/** The encoder cannot be a tree's only source, and it has no live service to stand in for an import. */
function sourceChoice({ name, title, ready }) {
  if (name !== "encoder") return [name, ready ? title : `${title} (online)`];
  const cure = ready ? "" : " (run kgcache sources import encoder)";
  return ["wordnet,encoder", `${title}, after WordNet${cure}`, !ready];
}

export async function buildPage() {
  if (!(await isWritable())) return page(h1("New tree"), readOnlyNotice(), p(back()));
  const { sources } = await get("sources");
  const controls = {
    name: input({
      type: "text",
      required: true,
      maxlength: 200,
      placeholder: "For example, kitchen",
      autocomplete: "off",
    }),
    pasted: textarea({ rows: 7, spellcheck: "false", oninput: () => ((isRead = false), readSoon()) }),
    source: choices(sources.map(sourceChoice)),
    collapse: choices([
      ["auto", "Automatic"],
      ["none", "None: every depth"],
    ]),
    depth: input({ type: "number", min: 1, max: 20, placeholder: "Automatic" }),
  };
  const { name, pasted, source, collapse, depth } = controls;
  const file = fileField("File", "It is used in place of pasted text.", () => (names.set(null), layOut()));
  const names = fileField("File of names", "Only if the hierarchy numbers its nodes.", layOut);
  const preview = reading("Paste something or choose a file, and you will see how it is read.", offer);
  const readSoon = debounce(() => isRead || read(), 250);
  const [kinds, inputs, outcome] = [div(), div({ class: "stack" }), div({ class: "outcome" })];
  const submit = button({ class: "primary" });
  const left = forTab.get("new tree") ?? {};
  for (const [key, control] of Object.entries(controls)) control.value = left[key] ?? control.value;
  let [kind, isRead, edits] = [left.kind ?? "objects", false, 0];

  const body = () =>
    file.file ?? (kind !== "exported" && pasted.value.trim() ? new Blob([pasted.value]) : null);

  function read() {
    isRead = true;
    preview.read(kind, kind !== "exported" && body(), kind === "edges" ? names.file : null);
  }

  function keep() {
    edits += 1;
    fill(outcome);
    const values = Object.entries(controls).map(([key, { value }]) => [key, value]);
    forTab.set("new tree", { kind, ...Object.fromEntries(values) });
  }

  function become(chosen) {
    kind = chosen;
    keep();
    layOut();
  }

  function offer(reply) {
    const [text, verb, chosen] =
      {
        import: ["This is an exported tree.", "Import it instead", "exported"],
        edges: ["This has classes of its own.", "Use its own classes", "edges"],
      }[reply?.offer] ?? [];
    function accept() {
      if (chosen === "exported") file.set(body());
      become(chosen);
    }
    return text && p({ class: "notice" }, span(text), button({ type: "button", onclick: accept }, verb));
  }

  function layOut() {
    const { title, hint, example } = KINDS[kind];
    const focused = document.activeElement;
    Object.assign(pasted, {
      placeholder: `For example:\n${example}`,
      required: true,
      disabled: Boolean(file.file),
    });
    const options = div(
      { class: "fields" },
      kind !== "edges" && field("Source", source),
      field("Collapse", collapse, "Folds the depths that merge almost nothing."),
      field("Most layers", depth, "A policy trains a network for each."),
    );
    fill(
      inputs,
      example
        ? [
            field(title, pasted, hint),
            div({ class: "fields" }, file.element, kind === "edges" && names.element),
            options,
          ]
        : file.element,
    );
    fill(submit, example ? "Build tree" : "Import tree");
    preview.element.hidden = !example;
    kinds.querySelectorAll("input")[Object.keys(KINDS).indexOf(kind)].checked = true;
    focused?.focus();
    read();
  }

  /** Open the tree, unless the user has left the form or gone on to another tree in it. */
  function opener() {
    const sent = edits;
    return (tree) => {
      if (edits !== sent || !outcome.isConnected) return false;
      forTab.set("new tree", null);
      goAfresh(treeLink(tree.name));
      return true;
    };
  }

  async function importTree(ondone) {
    const exported = file.file;
    if (!exported) throw new Problem("Choose a file: a tree exported as JSON. It keeps its id.");
    const naming = await claim(name.value);
    if (!naming) return;
    const address = `trees/${encodeURIComponent(naming.name)}${query({ replace: naming.replace })}`;
    const result = await request(address, { method: "PUT", body: exported });
    follow({ id: result.id, name: result.name, state: "done", result }, { ondone });
  }

  async function buildTree(ondone) {
    const typed = name.value;
    const options = { collapse: collapse.value, depth: depth.valueAsNumber || undefined };
    if (kind !== "edges") options.source = source.value.split(",");
    if (!isRead) read();
    const { parsed, question } = (await preview.current()) ?? {};
    if (question) throw new Problem("Answer the question about your file first.");
    if (!parsed) throw new Problem("Nothing was read that a tree can be built from.");
    // The senses that a file gives are WordNet's.
    if (options.source && options.source[0] !== "wordnet") options.senses = {};
    const naming = await claim(typed);
    if (naming) follow(await start({ ...naming, ...parsed, ...options }), { ondone });
  }

  const onsubmit = submitter(outcome, () => (kind === "exported" ? importTree : buildTree)(opener()));
  const titles = Object.entries(KINDS).map(([value, { title }]) => [value, title]);
  fill(kinds, segmented("Start from", titles, kind, become));
  layOut();
  return page(
    div(
      h1("New tree"),
      p(
        { class: "muted" },
        "Each name is linked to a concept, and the classes above them are cut into a few nested layers.",
      ),
    ),
    form(
      { class: "card new-tree", onsubmit, oninput: keep },
      div({ class: "stack" }, field("Tree name", name), kinds, inputs),
      preview.element,
      div({ class: "stack" }, outcome, div({ class: "actions" }, submit, back())),
    ),
  );
}
