// Type a game state and watch it being abstracted, then see how a policy's layers vote on it.

import { post, read } from "../api.js";
import { debounce, fill, html, onWidth } from "../dom.js";
import { count, layerName } from "../format.js";
import { remember, treeLink } from "../links.js";
import { decision } from "../parts/decision.js";
import { interlinear } from "../parts/interlinear.js";
import { empty, show } from "../parts/states.js";
import { card, field, segmented } from "../parts/widgets.js";

const { dd, div, dl, dt, input, label, span, textarea } = html;

const EXAMPLE = "You are carrying an apple and dirty socks. You see a fridge and a washing machine.";
const MAX_LINKED_TEXT = 2000;

/** A function that gives a mention its classes, with their labels and places. */
async function classifier(tree) {
  const { layers } = await read(tree, "vocabulary");
  const tables = layers.map(
    (terms, i) =>
      new Map(terms.map((term, index) => [JSON.stringify(term.ids), { ...term, layer: i + 1, index }])),
  );
  return (mention) => ({
    ...mention,
    path: mention.classes.map((ids, i) => tables[i].get(JSON.stringify(ids))),
  });
}

const plain = (text, phi) =>
  dl(
    { class: "states" },
    [text, ...phi].map((state, layer) => div(dt(layerName(layer)), dd(state))),
  );

export async function playground(tree, params) {
  const classify = await classifier(tree);
  const box = textarea(
    { rows: 3, maxlength: 100_000, spellcheck: "false" },
    params.get("text") ?? sessionStorage.getItem("state") ?? EXAMPLE,
  );
  const onlyListed = input({ type: "checkbox" });
  const output = div({ class: "abstraction" });
  const tally = span({ role: "status" });
  const policy = decision(tree, box);
  let layout = "aligned";

  const refresh = () =>
    show(output, async () => {
      const text = box.value;
      const { phi, mentions } = await post("abstract", {
        text,
        tree: tree.id,
        only_listed: onlyListed.checked,
      });
      fill(tally, count(mentions.length, "mention"), ".");
      if (!text.trim())
        return empty("Nothing to abstract", "Type or paste a room description or a command above.");
      if (!mentions.length)
        return empty(
          "No objects found",
          "Name a thing, such as an apple. A word that no source knows counts only if the tree lists it.",
        );
      return layout === "plain"
        ? plain(text, phi)
        : interlinear(tree, text, mentions.map(classify), output.clientWidth);
    });

  // Browsers limit how often the address may be rewritten.
  const share = debounce((text) => {
    if (box.isConnected)
      remember(treeLink(tree.ref, "playground", { text: text.length <= MAX_LINKED_TEXT ? text : null }));
  }, 400);
  box.addEventListener("input", debounce(refresh, 40));
  box.addEventListener("input", () => {
    sessionStorage.setItem("state", box.value);
    share(box.value);
  });
  onlyListed.addEventListener("change", refresh);

  const tools = div(
    { class: "actions" },
    label({ class: "check" }, onlyListed, "Only listed objects"),
    segmented(
      "Layout",
      [
        ["aligned", "Aligned"],
        ["plain", "Plain"],
      ],
      layout,
      (chosen) => {
        layout = chosen;
        refresh();
      },
    ),
  );
  const element = div(
    { class: "stack" },
    div({ class: "card" }, field("Game state", box)),
    card(
      "Layer by layer",
      { note: [tally, " Bold marks where a class changes, and colours merge as classes do."], tools },
      onWidth(output, refresh),
    ),
    policy,
  );
  return { element };
}
