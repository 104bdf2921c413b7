"""Residual learning against no abstraction on the paper's games, by the paper's protocol.

Ten seeds each train on 500 games and play every test game five times. The runs are those of
`kgcache experiment twc`: with the same `--out`, neither computes what the other already has.
"""

import sys
from pathlib import Path
from statistics import fmean, stdev

from benchmarks.harness import arguments
from kgcache.experiments.registry import configure
from kgcache.experiments.sweep import Sweep
from kgservice.cli.output import progress_bar

REWARD, STEPS = 0.98, 8.5
"""The published figures, with room for the differences between seeds."""
SECONDS = 300
"""The most CPU time that one seed may take."""


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--out", type=Path, default=Path("results/twc"), help="where runs are kept")
    options = parser.parse_args()
    sweep = Sweep(
        configure("twc", data=options.data, tasks=["classes"], methods=["Base", "W-R"]), options.out
    )
    with progress_bar() as progress:
        sweep.finish(progress=progress)

    figures = {}
    for method in "Base", "W-R":
        records = [record for record in sweep.records() if record.run.method == method]
        rewards, steps = (
            [r.result.metrics[f"{name}, test"] for r in records] for name in ("reward", "steps")
        )
        slowest = max(record.cpu_seconds for record in records)
        figures[method] = fmean(rewards), fmean(steps), slowest
        print(
            f"{method:<4}  {len(records)} seeds  test reward {fmean(rewards):.3f} ({stdev(rewards):.3f})  "
            f"steps {fmean(steps):.2f} ({stdev(steps):.2f})  slowest seed {slowest:.0f} CPU s"
        )
    reward, length, seconds = figures["W-R"]
    if reward < REWARD or length > STEPS or seconds > SECONDS:
        sys.exit(f"W-R falls short of a reward of {REWARD} in {STEPS} steps, trained in {SECONDS} s.")


if __name__ == "__main__":
    main()
