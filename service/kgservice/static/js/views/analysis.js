// What each layer is worth for predicting the labels in a user's file.

import { post } from "../api.js";
import { html } from "../dom.js";
import { fileField, reading } from "../parts/reading.js";
import { report } from "../parts/report.js";
import { show } from "../parts/states.js";
import { field } from "../parts/widgets.js";
import { forTab } from "../storage.js";

const { button, div, form, p, strong, textarea } = html;

const ADVICE =
  "Give objects or states, each with a label such as its best action or where it belongs. You will see which layer predicts the labels best.";

export async function analysis(tree) {
  // Kept for the tab, so that following a link and coming back loses nothing.
  const key = `analysis:${tree.id}`;
  const keep = (values) => forTab.set(key, { ...forTab.get(key), ...values });
  const left = forTab.get(key) ?? {};
  const view = ({ origin, result }) =>
    result && [p({ class: "muted" }, "Analysis of ", strong(origin)), report(tree, result)];
  const results = div({ class: "stack" }, view(left));
  let latest;

  function analyse(reply) {
    const origin = file.file?.name ?? "the pasted samples";
    latest = reply;
    keep({ result: null });
    show(results, async () => {
      if (!reply?.parsed) return null;
      const result = await post(`trees/${tree.id}/analysis`, { samples: reply.parsed.samples });
      if (latest === reply) keep({ origin, result });
      return view({ origin, result });
    });
  }

  const preview = reading(ADVICE, analyse);
  const read = () => preview.read("samples", file.file, names.file);
  const file = fileField(
    "Label file",
    "A table, JSON or a hierarchy. The server stores nothing.",
    () => (names.set(null), read()),
  );
  const names = fileField(
    "File of names",
    "Only if the label file numbers its nodes.",
    () => file.file && read(),
  );
  const pasted = textarea(
    {
      rows: 3,
      spellcheck: "false",
      placeholder: "For example:\napple,fridge\nshirt,wardrobe",
      oninput: () => keep({ pasted: pasted.value }),
    },
    left.pasted,
  );
  function onsubmit(event) {
    event.preventDefault();
    if (!pasted.value.trim()) return file.file ? read() : pasted.focus();
    file.set(null);
    names.set(null);
    preview.read("samples", new Blob([pasted.value]));
  }

  const element = div(
    { class: "stack" },
    form(
      { class: "card halves", onsubmit },
      div(
        { class: "stack" },
        div({ class: "fields" }, file.element, names.element),
        div({ class: "pasted" }, field("Or paste samples", pasted), button({ class: "primary" }, "Analyse")),
      ),
      preview.element,
    ),
    results,
  );
  return { element };
}
