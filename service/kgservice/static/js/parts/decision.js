// How a policy's layers share a decision among commands.

import { get, post } from "../api.js";
import { html } from "../dom.js";
import { layerName, lines, number, percent } from "../format.js";
import { treeLink } from "../links.js";
import { empty, lazy, show } from "./states.js";
import { card, field, grid, meter } from "./widgets.js";

const { a, button, div, figcaption, figure, form, li, ol, option, p, select, span, td, textarea, th, tr } =
  html;

const EXAMPLE = ["insert apple into fridge", "insert apple into washing machine", "drop apple", "look"];

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Softmax ignores what a layer adds to every command alike, so only its offsets from its mean are a vote. */
const centred = (logits) => logits.map((logit) => logit - sum(logits) / logits.length);

function shares(votes) {
  const strengths = votes.map((layer) => sum(layer.map(Math.abs)));
  const bar = (strength, layer) => {
    const share = strength / (sum(strengths) || 1);
    return li(
      span({ class: "layer" }, layerName(layer)),
      meter(share),
      span({ class: "amount" }, percent(share)),
    );
  };
  return figure(
    figcaption("Share of the decision"),
    ol({ class: "shares" }, strengths.map(bar)),
    p(
      { class: "hint" },
      "How far each layer's logits lie from their mean, as a share of all layers' spread.",
    ),
  );
}

function ballot(commands, { probabilities, index }, votes) {
  const strongest = Math.max(...votes.map((layer) => Math.max(...layer.map(Math.abs)))) || 1;
  const vote = (value) =>
    td(
      {
        class: `number vote ${value < 0 ? "against" : ""}`,
        style: { "--strength": Math.abs(value) / strongest },
      },
      number(value, 2),
    );
  const row = (i) =>
    tr(
      { class: i === index && "chosen" },
      th({ scope: "row" }, commands[i]),
      td({ class: "number" }, percent(probabilities[i], 1)),
      votes.map((layer) => vote(layer[i])),
    );
  const order = [...commands.keys()].sort((i, j) => probabilities[j] - probabilities[i]);
  return figure(
    figcaption("Each layer's vote for and against each command"),
    grid(
      "Votes",
      ["Command", "#Probability", ...votes.map((_, layer) => `#${layerName(layer)}`)],
      order.map(row),
    ),
  );
}

function ballotForm(tree, state, policies) {
  const preferred = policies.find((policy) => policy.tree === tree.id) ?? policies[0];
  const choice = select(
    policies.map((policy) => option({ selected: policy === preferred }, policy.name ?? policy.id)),
  );
  const commands = textarea({ rows: 4, required: true, spellcheck: "false" }, EXAMPLE.join("\n"));
  const result = div();

  async function decide() {
    const policy = policies[choice.selectedIndex];
    const step = { observation: state.value, commands: lines(commands.value), greedy: true, explain: true };
    const reply = await post(`policies/${policy.id}/act`, step);
    const votes = reply.logits.map(centred);
    return [
      reply.warning && p({ class: "notice" }, reply.warning),
      div({ class: "verdict" }, shares(votes), ballot(step.commands, reply, votes)),
      policy.tree !== tree.id &&
        p(
          { class: "hint" },
          "A policy reads the state through the tree that it was trained with. ",
          a({ href: treeLink(policy.tree, "playground") }, "Open that tree"),
          " to see the layers that voted here.",
        ),
    ];
  }

  const onsubmit = (event) => {
    event.preventDefault();
    show(result, decide);
  };
  return [
    form(
      { class: "ballot", onsubmit },
      field("Commands, one a line", commands),
      div({ class: "stack" }, field("Policy", choice), button({ class: "primary" }, "Explain the decision")),
    ),
    result,
  ];
}

/** `state` is the text box that holds the observation. */
export const decision = (tree, state) =>
  card(
    "Decision",
    { note: "What a policy would do in this state, and which layers decide it" },
    lazy(async () => {
      const { policies } = await get("policies");
      if (!policies.length)
        return empty("No policies yet", [
          "Train one with ",
          html.code("kgcache train"),
          ", then reload this page.",
        ]);
      return ballotForm(tree, state, policies);
    }),
  );
