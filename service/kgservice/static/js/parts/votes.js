// How a policy's layers share one decision among commands.

import { post } from "../api.js";
import { html } from "../dom.js";
import { layerName, number, percent } from "../format.js";
import { grid, meter } from "./widgets.js";

const { div, figcaption, figure, li, ol, option, p, select, span, td, th, tr } = html;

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

function voteTable(commands, { probabilities, index }, votes) {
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

/** Resolves to the policy's likeliest command at this step, with each layer's logits. */
export const explain = (policy, step) =>
  post(`policies/${policy.id}/act`, { ...step, greedy: true, explain: true });

export function verdict(commands, decision) {
  const votes = decision.logits.map(centred);
  return [
    decision.warning && p({ class: "notice" }, decision.warning),
    div({ class: "verdict" }, shares(votes), voteTable(commands, decision, votes)),
  ];
}

export const policyMenu = (policies, chosen, oninput) =>
  select(
    { oninput },
    policies.map((policy) => option({ selected: policy === chosen }, policy.name ?? policy.id)),
  );
