"""How well mentions cover the true object names in recorded steps of games and in spoken commands."""

import gzip
import hashlib
import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.harness import arguments, recorded_steps
from kgcache import KGCache
from kgcache.text.abstractor import Abstractor
from kgcache.trees.default import default_tree
from kgcache.trees.spec import TreeSpec

PUBLISHED = {
    "TWC commands": (1.0, 0.0),
    "TWC descriptions": (1.0, 0.132),
    "other games, default": (0.941, 0.221),
    "other games, texts": (0.969, 0.216),
}
"""The shares covered and stray."""
SLACK = 0.005
MOST_VERBS, FEWEST_OBJECTS = 0.01, 0.98
"""The goals on spoken commands."""

Sample = tuple[str, list[str]]
"""A text, and the names of its game's objects."""


@dataclass
class Tally:
    names: int = 0
    mentions: int = 0
    missed: Counter[str] = field(default_factory=Counter)
    """Names whose last word no mention covers."""
    stray: Counter[str] = field(default_factory=Counter)
    """Mentions that overlap no name."""

    @property
    def shares(self) -> tuple[float, float]:
        return 1 - self.missed.total() / self.names, self.stray.total() / self.mentions


def score(abstractor: Abstractor, samples: Iterable[Sample], tally: Tally | None = None) -> Tally:
    tally = tally or Tally()
    for text, entities in samples:
        longest_first = "|".join(map(re.escape, sorted(entities, key=len, reverse=True))) or "(?!)"
        # A label is no part of a name: "flower pot 2".
        names = [
            (match.start(), match.start() + len(match[0].rstrip("0123456789 ")))
            for match in re.finditer(rf"\b(?:{longest_first})\b", text, re.IGNORECASE)
        ]
        mentions = abstractor.find(text)
        tally.names += len(names)
        tally.mentions += len(mentions)
        for start, end in names:
            if not any(mention.start < end <= mention.end for mention in mentions):
                tally.missed[text[start:end].lower()] += 1
        for mention in mentions:
            if not any(start < mention.end and mention.start < end for start, end in names):
                tally.stray[text[mention.start : mention.end].lower()] += 1
    return tally


def textworld(data: Path, default: Abstractor) -> Iterator[tuple[str, Tally]]:
    steps = [step for step in recorded_steps(data) if step["split"] == "test"]
    commands = ((command, step["entities"]) for step in steps for command in step["commands"])
    yield "TWC commands", score(default, commands)
    yield "TWC descriptions", score(default, ((step["description"], step["entities"]) for step in steps))


def other_games(data: Path, default: Abstractor) -> Iterator[tuple[str, Tally]]:
    """A tree is built from the first half of each game's texts, and both trees read the second."""
    games: dict[str, list[Sample]] = defaultdict(list)
    with gzip.open(data / "text/other_games.jsonl.gz", "rt", encoding="utf-8") as file:
        for row in map(json.loads, file):
            games[row["env"]].append((row["text"], row["entities"]))
    totals = {"default": Tally(), "texts": Tally()}
    with TemporaryDirectory() as home:
        kg = KGCache(home)
        trees = {
            game: kg.mine(TreeSpec(texts=[text for text, _ in it[: len(it) // 2]]))
            for game, it in games.items()
        }
    for game, samples in games.items():
        held_out, own = samples[len(samples) // 2 :], Abstractor(trees[game])
        for title, abstractor in {"default": default, "texts": own}.items():
            yield f"{game}, {title}", score(abstractor, held_out)
            score(abstractor, held_out, totals[title])
    yield from ((f"other games, {title}", tally) for title, tally in totals.items())


def in_second_half(text: str) -> bool:
    """Split a set by a hash, so that the split depends on neither its order nor its size."""
    return hashlib.sha256(text.encode()).digest()[0] % 2 == 1


def spoken_commands(data: Path) -> list[dict[str, Any]]:
    with gzip.open(data / "text/huric.jsonl.gz", "rt", encoding="utf-8") as file:
        return list(map(json.loads, file))


def score_speech(abstractor: Abstractor, commands: list[dict[str, Any]]) -> tuple[float, float]:
    """The share of commands in which a mention ends with a verb, and the share of objects within a mention.

    HuRIC also tags the first word of "washing machine" as a verb, so a verb inside a mention does not count.
    """
    mistaken, covered = [], []
    for command in commands:
        mentions = abstractor.find(command["text"])
        mistaken.append(any(mention.end == end for mention in mentions for _, end in command["verbs"]))
        covered += [any(it.start < end <= it.end for it in mentions) for _, end in command["objects"]]
    return fmean(mistaken), fmean(covered)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--errors", action="store_true", help="list the commonest misses and strays")
    options = parser.parse_args()
    default, worse = Abstractor(default_tree()), []
    print(f"{'texts':28} {'names':>6} {'covered':>8} {'mentions':>9} {'stray':>7}")
    for title, tally in (*textworld(options.data, default), *other_games(options.data, default)):
        covered, stray = tally.shares
        print(f"{title:28} {tally.names:6,} {covered:8.1%} {tally.mentions:9,} {stray:7.1%}")
        if options.errors:
            print(f"    missed: {tally.missed.most_common(10)}\n    stray: {tally.stray.most_common(10)}")
        if title in PUBLISHED and max(PUBLISHED[title][0] - covered, stray - PUBLISHED[title][1]) > SLACK:
            worse.append(title)
    commands = spoken_commands(options.data)
    print(f"\n{'HuRIC':28} {'commands':>8} {'with a verb as a mention':>25} {'objects covered':>16}")
    halves = ([it for it in commands if in_second_half(it["text"]) == side] for side in (False, True))
    for title, part in zip(("development half", "held-out half", "all"), (*halves, commands), strict=True):
        verbs, objects = score_speech(default, part)
        print(f"{title:28} {len(part):8} {verbs:25.1%} {objects:16.1%}")
    if verbs > MOST_VERBS or objects < FEWEST_OBJECTS:
        worse.append("HuRIC")
    if worse:
        sys.exit(f"Worse than published: {'; '.join(worse)}.")


if __name__ == "__main__":
    main()
