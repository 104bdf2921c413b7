"""Sense accuracy on the gold names, beside the paper's rule, and linking speed as lists grow."""

import argparse
import csv
import hashlib
import os
import random
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from kgcache.lexicon import ENGLISH
from kgcache.lexicon.phrases import NounPhrase
from kgcache.lexicon.senses import choose
from kgcache.lexicon.wordnet import FOOD
from kgcache.names import normalize
from kgcache.progress import silent
from kgcache.sources.wordnet.source import WordNetSource
from kgcache.trees.build import build_tree
from kgcache.trees.spec import TreeSpec

TARGETS = {"THINGS": 0.88, "LVIS": 0.91, "B1K": 0.86}  # B1K is BEHAVIOR-1K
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


def hits(gold: Gold, source: WordNetSource) -> list[bool]:
    """Whether each name takes its gold sense in one tree of them all."""
    tree = build_tree(TreeSpec(objects=[name for name, _ in gold]), {"wordnet": source})
    return [tree.listed[normalize(name)].concept == concept for name, concept in gold]


def sense_above(concept: str, head: str) -> str | None:
    """The sense of `head` that `concept` is, or is a kind of."""
    return next(filter(ENGLISH.wordnet.odds(head).__contains__, ENGLISH.wordnet.ancestors(concept)), None)


def compound_hits() -> list[tuple[bool, bool]]:
    """WordNet's two-word foods and artifacts, read as if it lacked them.

    A hit is the sense of the head that the compound is a kind of: first by the head alone, then by both words.
    """
    index, found = ENGLISH.wordnet, []
    for name in index.object_names():
        modifier, _, head = name.partition(" ")
        if " " in head or index.is_supplied(name) or not index.is_object(head) or len(index.odds(head)) < 2:
            continue
        meant = index.everyday_sense(name) or ""
        sense = sense_above(meant, head)
        if sense and {FOOD, "wn:artifact.n.01"}.intersection(index.ancestors(meant)):
            link = choose(ENGLISH.wordnet, {name: NounPhrase(head, "", modifiers=(modifier,))}, ())[name]
            found.append((index.everyday_sense(head) == sense, sense_above(link.concept, head) == sense))
    return found


def linking_seconds(size: int) -> float:
    """CPU time for distinct names: a third each plain, with a modifier, and with a letter missing."""
    rng = random.Random(0)
    nouns = rng.sample(ENGLISH.wordnet.object_names(), size)
    names = [(noun, f"old {noun}", noun[:2] + noun[3:])[at % 3] for at, noun in enumerate(nouns)]
    start = time.process_time()
    WordNetSource().mine(names, {}, silent)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    folder = os.environ.get("KGCACHE_TEST_DATA")
    parser.add_argument("--data", type=Path, default=folder, required=not folder, help="the public data")
    short = []
    print("set          names  paper's rule  kgcache  development  held out  target")
    for title, gold in read_gold(parser.parse_args().data).items():
        ours, paper = hits(gold, WordNetSource()), hits(gold, WordNetSource("paper"))
        development, held_out = (
            fmean(hit for hit, (name, _) in zip(ours, gold, strict=True) if is_held_out(name) == side)
            for side in (False, True)
        )
        print(
            f"{title:<12}{len(gold):>6}{fmean(paper):>14.3f}{fmean(ours):>9.3f}"
            f"{development:>13.3f}{held_out:>10.3f}{TARGETS[title]:>8}"
        )
        if fmean(ours) < TARGETS[title]:
            short.append(title)

    compounds = compound_hits()
    alone, modified = map(fmean, zip(*compounds, strict=True))
    print(f"\n{len(compounds)} compounds: {alone:.3f} by the head alone, {modified:.3f} with the modifier")

    print("\n names  CPU seconds  µs a name")
    for size in (1_000, 10_000, 30_000):
        seconds = linking_seconds(size)
        print(f"{size:>6}{seconds:>13.2f}{1e6 * seconds / size:>11.0f}")
    if short:
        sys.exit(f"Below target: {', '.join(short)}.")


if __name__ == "__main__":
    main()
