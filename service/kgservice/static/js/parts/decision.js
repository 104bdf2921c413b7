// What a policy would do in the playground's state, and what it made of a recorded episode.

import { get } from "../api.js";
import { html, pause } from "../dom.js";
import { lines, named } from "../format.js";
import { treeLink } from "../links.js";
import { replay } from "./replay.js";
import { empty, lazy, show } from "./states.js";
import { explain, missingPolicy, policyMenu, verdict } from "./votes.js";
import { card, field } from "./widgets.js";

const { a, button, code, div, form, input, p, textarea } = html;

const EXAMPLE = "insert apple into fridge\ninsert apple into washing machine\ndrop apple\nlook";

function question(tree, policies, inputs, change) {
  const menu = policyMenu(policies, () => change({ policy: menu.element.value }));
  const usual = policies.find((policy) => policy.tree === tree.id) ?? named(policies, "tidy") ?? policies[0];
  menu.choose(inputs.policy ? named(policies, inputs.policy) : usual);
  const goal = input({
    type: "text",
    value: inputs.goal,
    oninput: () => change({ goal: goal.value || undefined }),
  });
  const commands = textarea(
    { rows: 4, required: true, spellcheck: "false", oninput: () => change({ commands: commands.value }) },
    inputs.commands ?? EXAMPLE,
  );
  const result = div({ role: "region", "aria-label": "The decision" });
  const step = () => ({ observation: inputs.text, goal: inputs.goal, commands: lines(commands.value) });
  let asked;

  async function decide() {
    const [policy, seen] = [menu.chosen(), step()];
    if (!policy) return missingPolicy(inputs.policy);
    if (!seen.commands.length) return empty("No commands", "Give the commands to choose from, one a line.");
    return [
      verdict(policy, seen.commands, await explain(policy, seen)),
      policy.tree !== tree.id &&
        p(
          { class: "hint" },
          "A policy reads the state through the tree that it was trained with. ",
          a({ href: treeLink(policy.tree, "playground", inputs) }, "Open that tree"),
          " to see the layers that voted here.",
        ),
    ];
  }

  /** Once it has been asked for, the decision follows its inputs. It is dimmed while it is out of date. */
  function refresh() {
    const mine = JSON.stringify([menu.element.value, step()]);
    if ((menu.chosen() && !inputs.explain && !asked) || mine === asked) return;
    asked = mine;
    show(result, () => pause(150).then(() => mine === asked && decide()));
  }

  function onsubmit(event) {
    event.preventDefault();
    change({ explain: true, policy: menu.element.value || inputs.policy });
  }

  refresh();
  const element = card(
    "Decision",
    { note: "What a policy would do in this state, and which layers decide it" },
    form(
      { class: "question", onsubmit },
      div(
        { class: "stack" },
        field("Goal", goal, "The task as the game states it, if it has one."),
        field("Commands, one a line", commands),
      ),
      div(
        { class: "stack" },
        field("Policy", menu.element),
        button({ class: "primary" }, "Explain the decision"),
      ),
    ),
    result,
  );
  return { element, refresh };
}

/**
 * `inputs` are the playground's: `text`, `goal`, `commands`, `policy`, and `explain` once a decision is wanted.
 * `change(values)` sets some, and calls `refresh`.
 */
export function decision(tree, inputs, change) {
  let asking;
  async function cards() {
    const { policies } = await get("policies", { limit: 1000 });
    if (!policies.length)
      return card(
        "Decision",
        {},
        empty("No policies yet", ["Train one with ", code("kgcache train"), ", then reload this page."]),
      );
    asking = question(tree, policies, inputs, change);
    return [
      asking.element,
      card("Replay", { note: "A recorded episode, move by move" }, replay(tree, policies)),
    ];
  }
  return { element: lazy(cards, { class: "stack" }), refresh: () => asking?.refresh() };
}
