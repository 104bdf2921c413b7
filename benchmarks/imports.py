"""Time and memory of `kgcache sources import` on generated dumps, against merely reading their lines."""

import argparse
import bz2
import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

# Roughly the millions of rows of each kind in the published dumps.
RELATIONS = {"DerivedFrom": 0.7, "EtymologicallyRelatedTo": 0.9, "ExternalURL": 9.6, "FormOf": 4.3}
RELATIONS |= {"HasContext": 0.8, "IsA": 0.6, "RelatedTo": 9.1, "Synonym": 6.7, "UsedFor": 1.3}
ENGLISH = 0.38  # 230,137 IsA rows of 34 million
PREDICATES = {
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#type": 7.5,
    "http://dbpedia.org/ontology/wikiPageRedirects": 10.0,
    "http://dbpedia.org/ontology/wikiPageDisambiguates": 2.0,
}
INVALID_EVERY = 100_000
RATIOS = {"conceptnet": 2, "dbpedia": 5}
MEGABYTES = 300


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def words(rng: random.Random) -> list[str]:
    syllables = [c + v for c in "bcdfghklmnprstvz" for v in "aeiou"]
    return ["".join(rng.choices(syllables, k=rng.randint(2, 4))) for _ in range(200_000)]


def conceptnet_rows(count: int) -> Iterator[str]:
    """Sorted by relation and start, as the real dump is, which makes it pack about as well."""
    rng = random.Random(0)
    terms = sorted(words(rng))
    for relation, share in RELATIONS.items():
        rows = round(count * share / sum(RELATIONS.values()))
        for row in range(rows):
            language = "en" if row < rows * ENGLISH else "fr"
            start = f"/c/{language}/{terms[row * len(terms) // rows]}/n"
            end = f"/c/{language}/{rng.choice(terms)}"
            details = (
                f'{{"dataset": "/d/wiktionary/{language}", "license": "cc:by-sa/4.0", "sources": '
                f'[{{"contributor": "/s/resource/wiktionary/{language}", '
                '"process": "/s/process/wikiparsec/2"}], "weight": 1.0}'
            )
            yield f"/a/[/r/{relation}/,{start}/,{end}/]\t/r/{relation}\t{start}\t{end}\t{details}\n"


def dbpedia_rows(count: int) -> Iterator[str]:
    """Unsorted and all worth keeping, which is the most work for an import."""
    rng = random.Random(0)
    names = [word.title() for word in words(rng)]
    for predicate, share in PREDICATES.items():
        for _ in range(round(count * share / sum(PREDICATES.values()))):
            subject, page = (f"resource/{rng.choice(names)}_{rng.choice(names)}" for _ in range(2))
            target = f"ontology/{names[rng.randrange(400)]}" if predicate.endswith("type") else page
            yield f"<http://dbpedia.org/{subject}> <{predicate}> <http://dbpedia.org/{target}> .\n"


def generate(source: str, count: int, folder: Path) -> Path:
    is_gzip = source == "conceptnet"
    path = folder / f"{source}-{count}.{'csv.gz' if is_gzip else 'ttl.bz2'}"
    if not path.exists():
        rows, part = conceptnet_rows(count) if is_gzip else dbpedia_rows(count), path.with_suffix(".part")
        with gzip.open(part, "wt", 6) if is_gzip else bz2.open(part, "wt") as file:
            while run := list(islice(rows, INVALID_EVERY)):
                file.writelines([*run, "an invalid line\n"])
        part.replace(path)
    return path


def measure(code: str, arguments: Sequence[object]) -> tuple[Cost, bytes]:
    """What a fresh interpreter spends on `code`, start-up included, and what it prints."""
    started = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", code, *map(str, arguments)], stdout=subprocess.PIPE
    ) as child:
        printed = child.stdout.read() if child.stdout else b""
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"{code!r} failed")
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak), printed


def compare(source: str, path: Path) -> bool:
    module = "gzip" if path.suffix == ".gz" else "bz2"
    reading = f"import {module}, sys\nfor line in {module}.open(sys.argv[1], sys.argv[2]): pass"
    read = min((measure(reading, [path, mode])[0] for mode in ("rb", "rt")), key=lambda cost: cost.cpu)
    with tempfile.TemporaryDirectory() as home:
        command = ["--home", home, "sources", "import", source, path, "--json"]
        cost, printed = measure("from kgservice.cli import main; main()", command)
    (about,) = json.loads(printed)
    print(
        f"{source}: {path.stat().st_size / 1e6:.0f} MB, {about['edges']:,} edges, {about['invalid']} invalid\n"
        f"  CPU    {cost.cpu:6.1f} s against {read.cpu:5.1f} s = {cost.cpu / read.cpu:.2f}×"
        f" (at most {RATIOS[source]}×)\n"
        f"  wall   {cost.wall:6.1f} s against {read.wall:5.1f} s = {cost.wall / read.wall:.2f}×\n"
        f"  memory {cost.megabytes:6.0f} MB (at most {MEGABYTES})"
    )
    return cost.cpu <= RATIOS[source] * read.cpu and cost.megabytes < MEGABYTES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=3_000_000)
    parser.add_argument("--source", choices=RATIOS, help="default: both")
    parser.add_argument("--keep", type=Path, help="a folder to keep the generated dumps in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        sources = [options.source] if options.source else RATIOS
        met = [compare(source, generate(source, options.rows, folder)) for source in sources]
    sys.exit(0 if all(met) else "An import is over its budget.")


if __name__ == "__main__":
    main()
