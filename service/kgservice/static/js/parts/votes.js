// How a policy's layers share one decision among commands.

import { post } from "../api.js";
import { html } from "../dom.js";
import { layerName, number, percent } from "../format.js";
import { grid, meter } from "./widgets.js";

const { div, figcaption, figure, li, ol, option, p, select, span, strong, td, th, tr } = html;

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

const policyName = ({ name, id }) => name ?? id.slice(0, 8);

/** What `policy` decided among `commands`, and how each layer voted. */
export function verdict(policy, commands, decision) {
  const votes = decision.logits.map(centred);
  return [
    p(
      { class: "decided" },
      "The policy ",
      strong(policyName(policy)),
      " chooses ",
      strong(decision.command),
      ".",
    ),
    decision.warning && p({ class: "notice" }, decision.warning),
    div({ class: "verdict" }, shares(votes), voteTable(commands, decision, votes)),
  ];
}

/** Says that the policy `ref` is missing. No other policy's decision is shown in its place. */
export const missingPolicy = (ref) =>
  p(
    { class: "notice warn", role: "alert" },
    `This server has no policy “${ref}”. Choose one to see its decision.`,
  );

/** A menu of policies whose value is a name or an id. It is empty until `choose(policy)` or the user picks one. */
export function policyMenu(policies, oninput) {
  const element = select(
    { oninput },
    option({ value: "", disabled: true }, "Choose a policy…"),
    policies.map((policy) => option({ value: policy.name ?? policy.id }, policyName(policy))),
  );
  return {
    element,
    chosen: () => policies[element.selectedIndex - 1],
    choose: (policy) => (element.selectedIndex = policies.indexOf(policy) + 1),
  };
}
