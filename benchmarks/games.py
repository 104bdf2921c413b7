"""Random play through the step cache against stock TextWorld, from an empty cache. Fails if any turn differs."""

import sys
import tempfile
from pathlib import Path
from random import Random
from time import process_time

from benchmarks.harness import arguments
from kgcache.games.textworld import Game
from kgcache.policy.game import Turn

TEXTS = {
    "all text": {"observe": True, "describe": True},
    "observation": {"observe": True, "describe": False},
    "no text": {"observe": False, "describe": False},
}
WARMING_WALKS = 100


def walk(game: Game, seed: int) -> list[Turn]:
    rng, turns = Random(seed), [game.reset()]
    while len(turns) <= 50 and not turns[-1].done:
        turns.append(game.step(rng.choice(turns[-1].commands)))
    return turns


def play(games: list[Game], seeds: range) -> tuple[list[Turn], float]:
    """The turns, less the blank lines that TextWorld adds when it describes, and the CPU µs for each."""
    for game in games:
        game.reset()
    started = process_time()
    turns = [turn for game in games for seed in seeds for turn in walk(game, seed)]
    cost = (process_time() - started) / len(turns) * 1e6
    return [turn._replace(observation=" ".join(turn.observation.split())) for turn in turns], cost


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--games", type=int, default=4, help="how many of the paper's training games")
    args = parser.parse_args()
    paths = sorted((args.data / "games/twc-classes/train").glob("*.json"))[: args.games]
    timed, warming = range(3), range(3, 3 + WARMING_WALKS)
    with tempfile.TemporaryDirectory() as folder:
        print(
            "CPU µs a step: TextWorld, then the cache when empty, after other walks, and on walks it has seen"
        )
        for name, texts in TEXTS.items():
            home = Path(folder, name)
            expected, stock = play([Game(path, home, cache=False, **texts) for path in paths], timed)
            games = [Game(path, home, **texts) for path in paths]
            first, empty = play(games, timed)
            play(games, warming)
            _, warm = play(games, range(warming.stop, warming.stop + 10))
            again, seen = play(games, timed)
            if not expected == first == again:
                sys.exit(f"{name}: the cache and TextWorld differ")
            print(
                f"{name:12} {stock:6.0f}",
                *(f"{cost:6.0f} ({stock / cost:.0f}×)" for cost in (empty, warm, seen)),
            )


if __name__ == "__main__":
    main()
