"""Play the shipped policies on other people's test games, over HTTP."""

import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.harness import arguments
from benchmarks.server import Server
from kgcache.games.alfworld.archive import unpack
from kgcache.games.catalog import open_games
from kgcache.games.express import UNOBSTRUCTED
from kgcache.policy.evaluation import evaluate, means
from kgcache.policy.step import Decision, Step
from kgclient import Client

TWC, COOKING = "textworld-express:twc,games=200", "textworld-express:cookingworld,games=200"
ALFWORLD = "alfworld:{alfworld}/valid_unseen"
SCORE_SLACK, STEPS_SLACK = 0.02, 1.1


class Row(NamedTuple):
    policy: str
    games: str
    score: float
    steps: float
    """The score and steps that the manual publishes."""
    max_steps: int = 50
    plays: int = 1
    """One play is greedy. Several are sampled, as in the paper."""


ROWS = {
    "paper": Row("tidy", "{data}/games/twc-classes/test", 1.0, 5.7),
    "paper-sampled": Row("tidy", "{data}/games/twc-classes/test", 1.0, 5.64, plays=5),
    "twc-hard": Row("tidy", "{data}/games/twc/hard/test", 0.914, 32.4),
    "twc-1": Row("tidy", f"{TWC},numLocations=1,numItemsToPutAway=1,{UNOBSTRUCTED}", 1.0, 2.9),
    "twc-3": Row("tidy", f"{TWC},numLocations=3,numItemsToPutAway=4,{UNOBSTRUCTED}", 0.992, 23.52),
    "twc-doors": Row("tidy", f"{TWC},includeDoors=1,limitInventorySize=1", 0.984, 25.75),
    "cooking-1": Row(
        "cook", f"{COOKING},numLocations=1,numIngredients=2,numDistractorItems=5,{UNOBSTRUCTED}", 1.0, 9.2
    ),
    "cooking": Row("cook", COOKING, 0.993, 30.35, max_steps=100),
    "tw-cooking": Row("cook", "textworld:cooking,games=100", 0.997, 41.2, max_steps=100),
    "generated-rooms": Row("errands", "alfworld:generated,games=60", 1.0, 9.55),
    "alfworld": Row("errands", ALFWORLD, 1.0, 9.23),
    "alfworld-current": Row("errands", f"{ALFWORLD},wording=current", 1.0, 9.31),
    "alfworld-hidden": Row("errands", f"{ALFWORLD},wording=current,goal=hidden", 1.0, 9.31),
    "alfworld-people": Row(
        "errands", f"{ALFWORLD},wording=current,goals={{data}}/games/alfworld/goals.jsonl.gz", 0.96, 11.83
    ),
}


def served(client: Client, policy: str) -> Callable[[Step], Decision]:
    return lambda step: Decision(**client.act(policy, **step.model_dump(exclude_none=True)))


def table(results: list[dict[str, Any]]) -> str:
    lines = ["| row | policy | score | won | steps |", "|---|---|--:|--:|--:|"]
    lines += [
        "| {row} | {policy} | {score:.3f} | {won} of {games} | {steps:.2f} |".format(**r) for r in results
    ]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = arguments(__doc__, needs_data=False)
    parser.add_argument("--row", action="append", choices=ROWS, help="by default, all that the data allows")
    parser.add_argument(
        "--games", type=int, help="play at most this many games of each row, as a quick check"
    )
    parser.add_argument("--stock", action="store_true", help="play every step in the engine itself")
    parser.add_argument(
        "--bundles", type=Path, help="a folder of bundles to play in place of the shipped ones"
    )
    parser.add_argument("--out", type=Path, help="a folder for policies.json and policies.md")
    options = parser.parse_args()
    possible = [name for name, row in ROWS.items() if options.data or "{" not in row.games]
    if impossible := set(options.row or ()) - set(possible):
        parser.error(f"The row {min(impossible)} needs --data.")

    results, worse = list[dict[str, Any]](), []
    with tempfile.TemporaryDirectory() as scratch, Server(Path(scratch, "home")) as server:
        client, alfworld = Client(server.url), Path(scratch, "alfworld")
        for name in options.row or possible:
            row = ROWS[name]
            if options.bundles:
                client.put_policy(row.policy, options.bundles / f"{row.policy}.safetensors")
            if row.games.startswith(ALFWORLD) and not alfworld.exists():
                unpack(options.data / "games/alfworld/games.tar.xz", alfworld)
            games = open_games(
                row.games.format(data=options.data, alfworld=alfworld), "test", stock=options.stock
            )
            act, greedy = served(client, row.policy), row.plays == 1
            episodes = evaluate(
                act, games[: options.games], row.plays, max_steps=row.max_steps, greedy=greedy
            )
            (score, steps), won = means(episodes), sum(episode.reward >= 1 for episode in episodes)
            print(
                f"{name:<17} score {score:.3f}  steps {steps:5.2f}  won {won} of {len(episodes)}", flush=True
            )
            results.append(
                {
                    "row": name,
                    "policy": row.policy,
                    "score": score,
                    "steps": steps,
                    "won": won,
                    "games": len(episodes),
                }
            )
            if score < row.score - SCORE_SLACK or steps > STEPS_SLACK * row.steps:
                worse.append(name)
    if options.out:
        options.out.mkdir(parents=True, exist_ok=True)
        (options.out / "policies.json").write_text(json.dumps(results, indent=2))
        (options.out / "policies.md").write_text(table(results))
    # The published figures are those of the shipped bundles on whole rows.
    if worse and not (options.games or options.bundles):
        sys.exit(f"Worse than published: {', '.join(worse)}.")


if __name__ == "__main__":
    main()
