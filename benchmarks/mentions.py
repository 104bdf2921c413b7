"""How well the default tree's mentions cover the true object names in recorded TextWorld steps."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from benchmarks.harness import arguments, recorded_steps
from kgcache.text.abstractor import Abstractor
from kgcache.trees.default import default_tree

NO_OBJECTS = {"day", "kind", "nightmare", "time", "thing", "things", "stuff", "way", "place", "world", "list"}
LEAST_COVERED = {"commands": 0.99, "descriptions": 0.98}
MOST_STRAY_IN_COMMANDS = 0.01


@dataclass
class Tally:
    names: int = 0
    mentions: int = 0
    missed: Counter[str] = field(default_factory=Counter)
    """Names whose last word no mention covers."""
    stray: Counter[str] = field(default_factory=Counter)
    """Mentions that lie outside every name."""

    @property
    def covered_share(self) -> float:
        return 1 - self.missed.total() / self.names

    @property
    def stray_share(self) -> float:
        return self.stray.total() / self.mentions


def texts_and_names(steps: Iterable[dict[str, Any]], kind: str) -> Iterator[tuple[str, re.Pattern[str]]]:
    for step in steps:
        longest_first = sorted(step["entities"], key=len, reverse=True)
        names = re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b", re.IGNORECASE)
        for text in step["commands"] if kind == "commands" else [step["description"]]:
            yield text, names


def score(abstractor: Abstractor, steps: Iterable[dict[str, Any]], kind: str) -> Tally:
    tally = Tally()
    for text, pattern in texts_and_names(steps, kind):
        names, mentions = [match.span() for match in pattern.finditer(text)], abstractor.find(text)
        tally.names += len(names)
        tally.mentions += len(mentions)
        for start, end in names:
            if not any(mention.start < end <= mention.end for mention in mentions):
                tally.missed[text[start:end].lower()] += 1
        for mention in mentions:
            if not any(start <= mention.start and mention.end <= end for start, end in names):
                tally.stray[text[mention.start : mention.end].lower()] += 1
    return tally


def shortfalls(tallies: dict[str, Tally]) -> list[str]:
    found = [
        f"{kind}: {tally.covered_share:.2%} of names covered"
        for kind, tally in tallies.items()
        if tally.covered_share < LEAST_COVERED[kind]
    ]
    if tallies["commands"].stray_share > MOST_STRAY_IN_COMMANDS:
        found.append(f"commands: {tallies['commands'].stray_share:.2%} of mentions stray")
    strays = {word for tally in tallies.values() for word in tally.stray}
    return found + [f"{word!r} was taken for an object" for word in sorted(strays & NO_OBJECTS)]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--errors", action="store_true", help="list the commonest misses and strays")
    options = parser.parse_args()
    abstractor, steps = Abstractor(default_tree()), recorded_steps(options.data)
    print(f"{'split':6} {'texts':13} {'names':>7} {'covered':>8} {'mentions':>9} {'stray':>7}")
    for split in ("train", "valid", "test", "all"):
        chosen = [step for step in steps if split in ("all", step["split"])]
        tallies = {kind: score(abstractor, chosen, kind) for kind in LEAST_COVERED}
        for kind, tally in tallies.items():
            figures = (
                f"{tally.names:7,} {tally.covered_share:8.2%} {tally.mentions:9,} {tally.stray_share:7.2%}"
            )
            print(f"{split:6} {kind:13} {figures}")
    if options.errors:
        for kind, tally in tallies.items():
            print(
                f"\n{kind}, missed: {tally.missed.most_common(20)}\n{kind}, stray: {tally.stray.most_common(20)}"
            )
    if short := shortfalls(tallies):
        raise SystemExit("Short of the target: " + "; ".join(short))


if __name__ == "__main__":
    main()
