// Paste labelled examples and some objects, and watch the predictions change as either is edited.

import { get, post } from "../api.js";
import { debounce, html } from "../dom.js";
import { layerName, lines, number, percent } from "../format.js";
import { fileField, reading } from "../parts/reading.js";
import { empty, show } from "../parts/states.js";
import { badge, card, field, grid, meter } from "../parts/widgets.js";
import { forTab } from "../storage.js";

const { code, details, div, input, label, li, p, span, strong, summary, td, textarea, th, tr, ul } = html;

const EXAMPLE = {
  samples: "apple,fridge\ncheese,fridge\nclean shirt,wardrobe\nclean jeans,wardrobe\ndirty socks,hamper\ndirty dress,hamper",
  objects: "pear\ndirty jeans\nclean scarf\nhammer",
};
const SHOWN = 200;

/** The parts of a label's score that are large enough to print, the largest first. */
function shares({ classes, reason }) {
  const layers = classes.map((name, i) => [`${layerName(i + 1)} ${name}`, reason.layers[i]]);
  const others = [
    ["WordNet", reason.wordnet],
    ["words", reason.words],
    ["encoder", reason.encoder],
    ["the label’s name", reason.label_name],
  ];
  const share = ([name, value]) => li(`${name} ${value > 0 ? "+" : ""}${number(value, 2)}`);
  const parts = [...layers, ...others].filter(([, value]) => Math.abs(value) >= 0.005);
  return ul({ class: "steps" }, parts.sort((a, b) => b[1] - a[1]).map(share));
}

function why({ novel, reason }) {
  if (reason.times_seen) return badge("is an example");
  if (novel) return badge("resembles no example", "warn");
  return reason.examples.length > 0 && `like ${reason.examples.map(({ object }) => object).join(", ")}`;
}

function row(prediction) {
  const { object, label: best, probabilities } = prediction;
  // Labels that look like numbers do not keep their order as keys.
  const others = Object.entries(probabilities).filter(([name]) => name !== best);
  const [next, chance] = others.sort((a, b) => b[1] - a[1])[0] ?? [];
  const runnerUp = chance >= 0.005 && span({ class: "muted" }, ` or ${next} (${percent(chance)})`);
  const isRoundedUp = probabilities[best] >= 0.995 && others.length > 0;
  return tr(
    th({ scope: "row" }, object),
    td(p(strong(best), runnerUp), p({ class: "muted" }, why(prediction)), shares(prediction)),
    td({ class: "number" }, isRoundedUp ? ">99%" : percent(probabilities[best]), meter(probabilities[best])),
  );
}

function answers({ predictions, rules: [shortest, ...longer] }) {
  const rule = ({ text, bits }) => p(strong(text), " ", span({ class: "muted" }, `${number(bits, 1)} bits`));
  const headings = ["Object", "Label, and why", "#Probability"];
  const note = predictions.length > SHOWN && `The first ${SHOWN} are shown. kgcache trees predict prints all.`;
  return [
    card(
      "Rule",
      { note: "The shortest summary of the examples. The first clause that fits an object decides." },
      rule(shortest),
      longer.length > 0 && details(summary("Longer rules"), longer.map(rule)),
    ),
    predictions.length > 0
      ? card("Predictions", { note }, grid("Predictions", headings, predictions.slice(0, SHOWN).map(row)))
      : empty("Nothing to predict", "Type some objects, one on each line."),
  ];
}

export async function predict(tree) {
  const { sources } = await get("sources");
  const hasEncoder = sources.some(({ name, ready }) => name === "encoder" && ready);
  // The inputs are kept for the tab, so that following a link and coming back loses nothing.
  const inputs = { ...EXAMPLE, ...forTab.get("predict") };
  const keep = (values) => forTab.set("predict", Object.assign(inputs, values));
  const results = div({ class: "stack" });
  let samples;

  const refresh = () =>
    show(results, async () => {
      if (!samples) return null;
      const question = { samples, objects: lines(inputs.objects), encoder: encoder.checked };
      return answers(await post(`trees/${tree.id}/predict`, question));
    });

  const preview = reading("Give objects, each with a label such as where it belongs.", (reply) => {
    samples = reply?.parsed?.samples;
    refresh();
  });
  const read = () => preview.read("samples", file.file ?? (inputs.samples.trim() && new Blob([inputs.samples])));
  const file = fileField("Or a file of examples", "The server stores nothing.", read);

  function box(name, onchange) {
    const later = debounce(onchange, 200);
    const oninput = ({ target }) => (keep({ [name]: target.value }), later());
    return textarea({ rows: 7, spellcheck: "false", oninput }, inputs[name]);
  }

  const encoder = input({
    type: "checkbox",
    disabled: !hasEncoder,
    checked: hasEncoder && inputs.encoder !== false,
    onchange: () => (keep({ encoder: encoder.checked }), refresh()),
  });
  const pasted = box("samples", () => (file.set(null), read()));
  // How the examples were read is folded away, unless the reader has a question, a note or an error.
  const how = details(summary("How the examples were read"), preview.element);
  new MutationObserver(() => {
    how.open ||= Boolean(preview.element.querySelector("[role=alert], .notes"));
  }).observe(preview.element, { childList: true, subtree: true });

  const element = div(
    { class: "halves", style: { "align-items": "start" } },
    div(
      { class: "card stack" },
      field("Examples", pasted, "An object and its label on each line."),
      field("Objects", box("objects", refresh), "One on each line."),
      label({ class: "check" }, encoder, "Use the sentence encoder"),
      !hasEncoder && p({ class: "hint" }, "To get it, run ", code("kgcache sources import encoder"), "."),
      file.element,
      how,
    ),
    results,
  );
  read();
  return { element };
}
