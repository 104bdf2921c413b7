"""Sense accuracy on the gold names, beside the paper's rule, and how many wrong senses go to review."""

import csv
import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from benchmarks.harness import arguments
from benchmarks.mentions import in_second_half
from benchmarks.trees import labelled_lists
from kgcache.names import normalize
from kgcache.sources.wordnet.source import WordNetSource
from kgcache.trees.browse.objects import status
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


def studied_names(data: Path) -> set[str]:
    """The names in the other lists that the lexicon and the mends were developed on."""
    names = {name for categories in labelled_lists(data).values() for name in categories}
    for line in (data / "tidybot/dev.jsonl").read_text(encoding="utf-8").splitlines():
        scenario = json.loads(line)
        names.update(name for name, _ in scenario["seen"] + scenario["unseen"])
    return set(map(normalize, names))


def is_held_out(name: str, studied: set[str]) -> bool:
    """Errors were studied only on the other side of the hash, which is the same for a name in every set."""
    return in_second_half(normalize(name)) and normalize(name) not in studied


def linked(gold: Gold, source: WordNetSource) -> list[tuple[Entry, bool]]:
    """Each name's entry in one tree of them all, and whether it has the gold sense."""
    tree = build_tree(TreeSpec(objects=[name for name, _ in gold]), {"wordnet": source})
    return [(entry := tree.listed[normalize(name)], entry.concept == concept) for name, concept in gold]


def accuracy(entries: list[tuple[Entry, bool]]) -> float:
    return fmean(is_right for _, is_right in entries)


def main() -> None:
    data = arguments(__doc__).parse_args().data
    worse, unseen, studied = [], [], studied_names(data)
    print("set          names  paper's rule  kgcache  held-out names  paper's rule  kgcache")
    for title, gold in read_gold(data).items():
        ours, paper = linked(gold, WordNetSource()), linked(gold, WordNetSource("paper"))
        held_out, paper_held_out = (
            [it for it in entries if is_held_out(it[0].name, studied)] for entries in (ours, paper)
        )
        print(
            f"{title:<12}{len(gold):>6}{accuracy(paper):>14.3f}{accuracy(ours):>9.3f}"
            f"{len(held_out):>16}{accuracy(paper_held_out):>14.3f}{accuracy(held_out):>9.3f}"
        )
        unseen += held_out
        if accuracy(ours) < PUBLISHED[title] - SLACK:
            worse.append(title)
    wrong, right = (
        fmean(status(entry) != "linked" for entry, hit in unseen if hit == side) for side in (False, True)
    )
    print(
        f"Flagged for review, among the held-out names: {wrong:.2f} of wrong senses, {right:.2f} of right ones"
    )
    if worse:
        sys.exit(f"Worse than published: {', '.join(worse)}.")


if __name__ == "__main__":
    main()
