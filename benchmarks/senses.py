"""Sense accuracy on the gold names, beside the paper's rule, and how many wrong senses go to review."""

import csv
import hashlib
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from benchmarks.harness import arguments
from kgcache.names import normalize
from kgcache.sources.wordnet.source import WordNetSource
from kgcache.trees.building.build import build_tree
from kgcache.trees.spec import TreeSpec
from kgcache.trees.tree import Entry

PUBLISHED = {"THINGS": 0.943, "LVIS": 0.938, "B1K": 0.857}  # B1K is BEHAVIOR-1K
SLACK = 0.002
Gold = list[tuple[str, str]]


def read_gold(data: Path) -> dict[str, Gold]:
    sets = defaultdict(list)
    with (data / "gold" / "senses.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            sets[row["source"]].append((row["name"], f"wn:{row['synset']}"))
    return sets


def is_held_out(name: str) -> bool:
    """Errors are studied on the other half only. A name is on the same side in every set."""
    return hashlib.sha256(normalize(name).encode()).digest()[0] % 2 == 1


def linked(gold: Gold, source: WordNetSource) -> list[tuple[Entry, bool]]:
    """Each name's entry in one tree of them all, and whether it has the gold sense."""
    tree = build_tree(TreeSpec(objects=[name for name, _ in gold]), {"wordnet": source})
    return [(entry := tree.listed[normalize(name)], entry.concept == concept) for name, concept in gold]


def accuracy(entries: list[tuple[Entry, bool]]) -> float:
    return fmean(is_right for _, is_right in entries)


def is_flagged(entry: Entry) -> bool:
    return entry.concept is None or entry.evidence.guessed or entry.evidence.is_close_call


def main() -> None:
    worse, unseen = [], []
    print("set          names  paper's rule  kgcache  development  held out")
    for title, gold in read_gold(arguments(__doc__).parse_args().data).items():
        ours, paper = linked(gold, WordNetSource()), linked(gold, WordNetSource("paper"))
        development, held_out = (
            [it for it in ours if is_held_out(it[0].name) == side] for side in (False, True)
        )
        print(
            f"{title:<12}{len(gold):>6}{accuracy(paper):>14.3f}{accuracy(ours):>9.3f}"
            f"{accuracy(development):>13.3f}{accuracy(held_out):>10.3f}"
        )
        unseen += held_out
        if accuracy(ours) < PUBLISHED[title] - SLACK:
            worse.append(title)
    wrong, right = (
        fmean(is_flagged(entry) for entry, hit in unseen if hit == side) for side in (False, True)
    )
    print(
        f"Flagged for review, in the held-out halves: {wrong:.2f} of wrong senses, {right:.2f} of right ones"
    )
    if worse:
        sys.exit(f"Worse than published: {', '.join(worse)}.")


if __name__ == "__main__":
    main()
