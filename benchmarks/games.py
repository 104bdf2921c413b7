"""Random play on our simulator and interpreter against the stock engines. It fails if any turn differs."""

import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from random import Random
from time import process_time

from benchmarks.harness import arguments
from kgcache.games.alfworld.archive import unpack
from kgcache.games.catalog import open_games
from kgcache.policy.game import Playable, Turn, close

WALKS, STEPS = 3, 50


def walk(game: Playable, seed: int) -> tuple[list[Turn], float]:
    """The turns of a random walk, without their spacing, and the CPU seconds that its steps took."""
    rng, turns = Random(seed), [game.reset()]
    started = process_time()
    while len(turns) <= STEPS and not turns[-1].done:
        turns.append(game.step(rng.choice(turns[-1].commands)))
    seconds = process_time() - started
    close(game)
    return [turn._replace(observation=" ".join(turn.observation.split())) for turn in turns], seconds


def compare(ours: Sequence[Playable], stock: Sequence[Playable]) -> tuple[float, float]:
    """The CPU µs of a step on the stock engine and on ours. The two take turns, walk by walk."""
    steps, stock_seconds, our_seconds = 0, 0.0, 0.0
    for our_game, stock_game in zip(ours, stock, strict=True):
        for seed in range(WALKS):
            (expected, slow), (turns, quick) = walk(stock_game, seed), walk(our_game, seed)
            if turns != expected:
                sys.exit(f"{our_game.name} differs from the stock engine.")
            steps, stock_seconds, our_seconds = (
                steps + len(turns) - 1,
                stock_seconds + slow,
                our_seconds + quick,
            )
    return stock_seconds / steps * 1e6, our_seconds / steps * 1e6


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--games", type=int, default=4, help="how many games of each kind")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["KGCACHE_HOME"] = folder
        unpack(args.data / "games/alfworld/games.tar.xz", Path(folder))
        sources = {
            "clean-up": args.data / "games/twc-classes/train",
            "cooking": f"textworld:cooking,games={args.games}",
            "ALFWorld": f"alfworld:{Path(folder, 'valid_seen')},games={args.games}",
        }
        print("CPU µs a step: the stock engine, and ours")
        for name, source in sources.items():
            stock, ours = compare(*(open_games(source, stock=stock)[: args.games] for stock in (False, True)))
            print(f"{name:10} {stock:8,.0f} {ours:6,.0f} ({stock / ours:.0f}×)")


if __name__ == "__main__":
    main()
