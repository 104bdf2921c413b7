// Type a game state and watch it being abstracted, then see how a policy's layers vote on it.

import { post, read } from "../api.js";
import { debounce, fill, html, onWidth } from "../dom.js";
import { count, layerName } from "../format.js";
import { remember, treeLink } from "../links.js";
import { decision } from "../parts/decision.js";
import { interlinear } from "../parts/interlinear.js";
import { empty, show } from "../parts/states.js";
import { card, field, segmented } from "../parts/widgets.js";
import { forTab } from "../storage.js";

const { dd, div, dl, dt, input, label, span, textarea } = html;

const EXAMPLE = "You are carrying an apple and dirty socks. You see a fridge and a washing machine.";
const LAYOUTS = [
  ["aligned", "Aligned"],
  ["plain", "Plain"],
];

/** Resolves to a function that adds a mention's `path`: its class at each layer, with label and index. */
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
  let address = location.hash;
  const classify = await classifier(tree);
  // All that the page shows is in `inputs`, and so in its address.
  const inputs = { text: EXAMPLE, ...(params.size ? Object.fromEntries(params) : forTab.get("playground")) };
  const output = div({ class: "abstraction" });
  const tally = span({ role: "status" });

  const refresh = () =>
    show(output, async () => {
      const { text, layout } = inputs;
      const { phi, mentions } = await post("abstract", {
        text,
        tree: tree.id,
        only_listed: Boolean(inputs.only_listed),
        modifiers: Boolean(inputs.modifiers),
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
  const refreshSoon = debounce(refresh, 40);

  function share() {
    if (location.hash !== address) return; // a link has been followed since, perhaps to another state of this tab
    forTab.set("playground", inputs);
    remember(treeLink(tree.ref, "playground", inputs));
    address = location.hash;
  }
  // Browsers limit how often the address may be rewritten, so typing waits for a pause or for the focus to leave.
  const shareSoon = debounce(share, 300);

  function change(values) {
    Object.assign(inputs, values);
    shareSoon();
    refreshSoon();
    policy.refresh();
  }

  const box = textarea(
    { rows: 3, maxlength: 100_000, spellcheck: "false", oninput: () => change({ text: box.value }) },
    inputs.text,
  );
  function check(name, text) {
    const oninput = ({ target }) => change({ [name]: target.checked || undefined });
    return label(
      { class: "check" },
      input({ type: "checkbox", checked: Boolean(inputs[name]), oninput }),
      text,
    );
  }
  const policy = decision(tree, inputs, change);
  const tools = div(
    { class: "actions" },
    check("only_listed", "Only listed objects"),
    check("modifiers", "Modifiers too"),
    segmented("Layout", LAYOUTS, inputs.layout ?? "aligned", (layout) => change({ layout })),
  );
  const element = div(
    { class: "stack", onchange: share },
    div({ class: "card" }, field("Game state", box)),
    card(
      "Layer by layer",
      { note: [tally, " Bold marks where a class changes, and colours merge as classes do."], tools },
      onWidth(output, refresh),
    ),
    policy.element,
  );
  share();
  return { element };
}
