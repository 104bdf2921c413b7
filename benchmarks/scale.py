"""How a ConceptNet build's CPU time and memory grow with the number of objects."""

import random
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.harness import arguments
from benchmarks.sources import SAMPLES, build, import_samples
from kgcache.progress import silent
from kgcache.settings import Settings
from kgcache.sources.conceptnet import dump
from kgcache.sources.conceptnet.terms import label
from kgcache.sources.dumps.dumpfile import DumpFile
from kgcache.sources.registry import open_sources

SIZES = (5_000, 50_000)
RATIO = 15
"""The most that ten times the objects may cost."""


def terms(data: Path) -> list[str]:
    """Every term with a parent in the samples, shuffled. They are too few, so some come again with a modifier."""
    found: set[str] = set()
    for name in SAMPLES["conceptnet"]:
        with DumpFile(data / "conceptnet" / name, silent) as file:
            found |= {label(row[0]) for row in dump.read(file)}
    names = random.Random(0).sample(sorted(found), len(found))
    return [*names, *(f"old {name}" for name in names)]


def measure(names: list[str], settings: Settings) -> tuple[float, int, int]:
    """CPU seconds, peak megabytes, and distinct concepts."""
    started = time.process_time()
    tree = build(names, ["conceptnet"], open_sources(settings))
    seconds, peak = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak // 1024, len({entry.concept for entry in tree.objects})


def main() -> None:
    data, times = arguments(__doc__).parse_args().data, []
    print("| objects | concepts | CPU time | peak memory |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as home:
        settings, names = import_samples(data, Path(home), ["conceptnet"]), terms(data)
        for size in SIZES:
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                seconds, peak, concepts = fresh.submit(measure, names[:size], settings).result()
            times.append(seconds)
            print(f"| {size:,} | {concepts:,} | {seconds:.1f} s | {peak:,} MB |", flush=True)
    print(f"\nTen times the objects cost {times[1] / times[0]:.1f} times as much.")
    if times[1] > RATIO * times[0]:
        sys.exit("Worse than published.")


if __name__ == "__main__":
    main()
