"""The shipped policies on other people's test games, played over HTTP."""

import sys
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import arguments
from benchmarks.server import Server
from kgcache.games.catalog import open_games
from kgcache.policy.evaluation import evaluate, means
from kgcache.policy.step import Decision, Step
from kgclient import Client

TWC, COOKING = "textworld-express:twc,games=200", "textworld-express:cookingworld,games=200"
OPEN = "includeDoors=0,limitInventorySize=0"


class Row(NamedTuple):
    policy: str
    games: str
    score: float
    steps: float
    """Both as published."""
    max_steps: int = 50
    plays: int = 1
    """One play is greedy. Several are sampled, as in the paper."""


ROWS = {
    "paper": Row("tidy", "{data}/games/twc-classes/test", 1.0, 6.4),
    "paper-sampled": Row("tidy", "{data}/games/twc-classes/test", 1.0, 6.78, plays=5),
    "twc-1": Row("tidy", f"{TWC},numLocations=1,numItemsToPutAway=1,{OPEN}", 1.0, 2.85),
    "twc-3": Row("tidy", f"{TWC},numLocations=3,numItemsToPutAway=4,{OPEN}", 0.985, 24.5),
    "twc-doors": Row("tidy", f"{TWC},includeDoors=1,limitInventorySize=1", 0.964, 28.2),
    "cooking-1": Row(
        "cook", f"{COOKING},numLocations=1,numIngredients=2,numDistractorItems=5,{OPEN}", 1.0, 10.1
    ),
    "cooking": Row("cook", COOKING, 0.987, 30.5, max_steps=100),
    "alfworld": Row("errands", "{alfworld}/valid_unseen", 0.985, 10.4),
}


def served(client: Client, policy: str) -> Callable[[Step], Decision]:
    return lambda step: Decision(**client.act(policy, **step.model_dump(exclude_none=True)))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--row", action="append", choices=ROWS, help="by default all")
    parser.add_argument("--stock", action="store_true", help="play every step in the engine itself")
    options, worse = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as scratch, Server(Path(scratch, "home")) as server:
        for name in options.row or ROWS:
            row = ROWS[name]
            if name == "alfworld":
                with tarfile.open(options.data / "games/alfworld/games.tar.xz") as archive:
                    archive.extractall(scratch, filter="data")
            games = open_games(
                row.games.format(data=options.data, alfworld=scratch), "test", stock=options.stock
            )
            act = served(Client(server.url), row.policy)
            episodes = evaluate(act, games, row.plays, max_steps=row.max_steps, greedy=row.plays == 1)
            (score, steps), won = means(episodes), sum(episode.reward >= 1 for episode in episodes)
            print(
                f"{name:<10} score {score:.3f}  steps {steps:5.2f}  won {won} of {len(episodes)}", flush=True
            )
            if score < row.score - 0.02 or steps > 1.1 * row.steps:
                worse.append(name)
    if worse:
        sys.exit(f"Worse than published: {', '.join(worse)}.")


if __name__ == "__main__":
    main()
