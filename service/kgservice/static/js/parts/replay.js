// An episode of a transcript of `kgcache evaluate`, move by move, with a policy's view of each.

import { Problem } from "../api.js";
import { fill, html } from "../dom.js";
import { count, named, number } from "../format.js";
import { treeLink } from "../links.js";
import { fileField } from "./reading.js";
import { failure, show } from "./states.js";
import { explain, missingPolicy, policyMenu, verdict } from "./votes.js";
import { field } from "./widgets.js";

const { a, button, dd, div, dl, dt, input, option, p, select, span, strong } = html;

/** The open `file`, its `episodes`, and the place and policy chosen. It outlives the view, so that Back finds it. */
let opened = null;

const isMove = (move) => Array.isArray(move?.commands) && typeof move.command === "string";

/** `kgcache evaluate` gzips a transcript whose name ends in `.gz`. */
const textOf = (file) =>
  /\.gz$/i.test(file.name)
    ? new Response(file.stream().pipeThrough(new DecompressionStream("gzip"))).text()
    : file.text();

function episodesOf(text) {
  const episodes = text.split("\n").flatMap((line, i) => {
    if (!line.trim()) return [];
    try {
      const episode = JSON.parse(line);
      if (episode.moves.every(isMove)) return episode.moves.length ? [episode] : [];
    } catch {
      // The same message serves for a line that is not JSON and for one that has no moves.
    }
    throw new Problem(
      `Line ${i + 1} is not an episode. Choose a file written by kgcache evaluate --transcripts.`,
    );
  });
  if (!episodes.length) throw new Problem("This transcript has no moves.");
  return episodes;
}

/** Returns a function that gives the policy's decision at a move. Earlier moves are played first, for its memory. */
function replayer(policy, { goal, moves }) {
  const decisions = [];
  return async (at) => {
    while (decisions.length <= at) {
      const next = decisions.length;
      const { observation, description, inventory, commands } = moves[next];
      const { command, reward } = moves[next - 1] ?? {};
      const seen = {
        observation,
        commands,
        goal: goal || null,
        description: description || null,
        inventory: inventory || null,
      };
      const memory = decisions[next - 1]?.memory;
      decisions[next] = await explain(policy, { ...seen, memory, last_command: command, reward });
    }
    return decisions[at];
  };
}

/** With no `policy`, there is no `decision`, and only what was played is shown. */
function moveView(tree, { goal }, move, policy, decision) {
  const texts = Object.entries({
    Goal: goal,
    Observation: move.observation,
    Description: move.description,
    Inventory: move.inventory,
  });
  const inputs = { text: move.observation, goal: goal || null, commands: move.commands.join("\n") };
  return [
    dl(
      { class: "states seen" },
      texts.map(([name, text]) => text && div(dt(name), dd(text.trim()))),
    ),
    p(
      "Played: ",
      strong(move.command),
      `, for a reward of ${number(move.reward ?? 0, 2)}. `,
      a({ href: treeLink(tree.ref, "playground", inputs) }, "Abstract this observation"),
    ),
    policy && verdict(policy, move.commands, decision),
  ];
}

function player(tree, policies, place) {
  const title = ({ game, won, moves }, i) =>
    `${game ?? i + 1}: ${won ? "won" : "not won"} in ${count(moves.length, "move")}`;
  const episodes = select(
    { onchange: () => open(episodes.selectedIndex) },
    place.episodes.map((episode, i) => option({ selected: i === place.episode }, title(episode, i))),
  );
  const menu = policyMenu(policies, begin);
  const slider = input({
    type: "range",
    min: 0,
    "aria-label": "Move",
    oninput: () => goTo(slider.valueAsNumber),
  });
  const [previous, next] = ["Previous", "Next"].map((text, i) =>
    button({ onclick: () => goTo(place.move + 2 * i - 1) }, text),
  );
  const [position, note, view] = [
    span({ class: "amount" }),
    div({ class: "outcome" }),
    div({ class: "stack" }),
  ];
  let decisionAt;

  function goTo(move) {
    const [episode, policy, decide] = [place.episodes[place.episode], menu.chosen(), decisionAt];
    slider.max = episode.moves.length - 1;
    slider.value = place.move = move;
    [previous.disabled, next.disabled] = [move === 0, move === episode.moves.length - 1];
    fill(position, `Move ${move + 1} of ${episode.moves.length}`);
    show(view, async () => moveView(tree, episode, episode.moves[move], policy, await decide?.(move)));
  }

  /** Show the episode as the policy in the menu sees it. */
  function begin() {
    const [episode, chosen] = [place.episodes[place.episode], menu.chosen()];
    const isOther = chosen !== named(policies, episode.policy);
    const caution = "This is not the policy that played, so the votes are not those that chose the moves.";
    place.policy = chosen?.id;
    decisionAt = chosen && replayer(chosen, episode);
    const unnamed = p({ class: "hint" }, "The log does not say who played. Choose a policy to see its decisions.");
    if (chosen) fill(note, isOther && p({ class: "hint" }, caution));
    else fill(note, episode.policy ? missingPolicy(episode.policy) : unnamed);
    goTo(place.move);
  }

  /** Each episode opens with the policy that played it. */
  function open(episode, move = 0, policy = place.episodes[episode].policy) {
    Object.assign(place, { episode, move });
    menu.choose(named(policies, policy));
    begin();
  }

  open(place.episode, place.move, place.policy);
  return [
    div({ class: "fields" }, field("Episode", episodes), field("Seen by", menu.element)),
    note,
    div({ class: "stepper" }, previous, slider, next, position),
    view,
  ];
}

export function replay(tree, policies) {
  const body = div({ class: "stack" });
  const draw = () => fill(body, opened && player(tree, policies, opened));
  const transcript = fileField(
    "Transcript",
    "A file written by kgcache evaluate --transcripts, or recorded by the wrapper.",
    async () => {
      const { file } = transcript;
      opened = null;
      try {
        if (file) opened = { file, episodes: episodesOf(await textOf(file)), episode: 0, move: 0 };
        draw();
      } catch (error) {
        fill(body, failure(error));
      }
    },
  );
  transcript.set(opened?.file);
  return div({ class: "stack" }, transcript.element, draw());
}
