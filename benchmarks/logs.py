"""Training from logs alone: how well a copy of `errands` plays, and how the time grows with the logs.

`errands` plays ALFWorld's 200 training games. `kgcache train` then sees those transcripts and nothing else, and
the result plays `valid_unseen`. With `--scaling`, it is timed instead on a log and on one ten times as long.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.harness import arguments
from kgcache.games.alfworld.archive import unpack

WON, RATIO = 0.85, 12
"""The least share of games to win, and the most that ten times the logs may multiply the time by."""


def kgcache(*words: object) -> tuple[Any, float]:
    """Run a command, and return its JSON and its CPU seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    program = Path(sys.executable).with_name("kgcache")
    output = subprocess.check_output([program, *map(str, words), "--json"])
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return json.loads(output), after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def quality(folder: Path, log: Path) -> bool:
    [trained], seconds = kgcache("train", log, "--out", folder / "copy.safetensors")
    print(
        f"trained in {seconds:.0f} CPU s; agreement {trained['agreement']:.3f}, chance {trained['chance']:.3f}"
    )
    policies = "--policy", "errands", "--policy", trained["bundle"]
    original, copy = kgcache("evaluate", folder / "valid_unseen", *policies, "--greedy", "--plays", 1)[0][
        "results"
    ]
    for name, row in (("errands", original), ("its copy", copy)):
        games = len(row["episodes"])
        print(f"{name} won {row['won'] * games:.0f} of {games} in {row['steps']:.1f} steps")
    return bool(copy["won"] >= WON)


def scaling(folder: Path, log: Path) -> bool:
    seconds = []
    for times in (1, 10):
        (longer := folder / f"{times}.jsonl").write_bytes(log.read_bytes() * times)
        # By default a short log gets extra passes, which would flatter the ratio.
        [trained], spent = kgcache("train", longer, "--set", "passes=1", "--out", folder / str(times))
        print(f"{trained['read']['steps']:,} steps: {spent:.0f} CPU s")
        seconds.append(spent)
    print(f"ten times the logs took {seconds[1] / seconds[0]:.1f} times as long")
    return seconds[1] <= RATIO * seconds[0]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--scaling", action="store_true", help="time a log and the same log ten times over")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, log = Path(scratch), Path(scratch, "errands.jsonl")
        os.environ["KGCACHE_HOME"] = str(folder / "home")  # An older data folder may hold an older `errands`.
        unpack(options.data / "games/alfworld/games.tar.xz", folder)
        playing = "--policy", "errands", "--greedy", "--plays", 1
        kgcache("evaluate", folder / "valid_train", *playing, "--transcripts", log)
        if not (scaling if options.scaling else quality)(folder, log):
            sys.exit("That is worse than the manual says.")


if __name__ == "__main__":
    main()
