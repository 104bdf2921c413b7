"""Tasks for prediction: a few labelled examples, and other objects whose labels are to be predicted."""

import json
import random
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

Pairs = list[tuple[str, str]]


class Task(NamedTuple):
    seen: Pairs
    unseen: Pairs
    tags: Sequence[str] = ()


def tidybot(data: Path, half: str) -> list[Task]:
    rows = map(json.loads, (data / f"tidybot/{half}.jsonl").read_text(encoding="utf-8").splitlines())
    return [Task([*map(tuple, row["seen"])], [*map(tuple, row["unseen"])], row["tags"]) for row in rows]


def households(seed: int = 0, draws: int = 4) -> list[Task]:
    """Model-labelled rules, each drawn several times with two or three examples of each place."""
    book = tomllib.loads(Path(__file__).with_name("households.toml").read_text(encoding="utf-8"))
    rng, tasks = random.Random(seed), []
    for rule in book["rules"]:
        names = {
            place: [name for group in groups.split("+") for name in book["groups"][group].split(", ")]
            for place, groups in rule.items()
        }
        tasks += [_drawn(rng, names, 2 + draw % 2) for draw in range(draws)]
    return tasks


def twc_places(data: Path) -> dict[str, str]:
    """TWC's objects that belong in just one place."""
    objects = json.loads((data / "games/twc/twc_objects.json").read_bytes()).values()
    return {it["name"]: it["locations"][0] for it in objects if len(it["locations"]) == 1}


def things(data: Path) -> dict[str, str]:
    rows = (data / "gold/categories.tsv").read_text(encoding="utf-8").splitlines()[1:]
    return {name: category for name, _, category in (row.partition("\t") for row in rows)}


def few_shot(labels: Mapping[str, str], seed: int = 0, count: int = 60) -> list[Task]:
    """Tasks of two to six labels, with one to four examples of each."""
    rng, names = random.Random(seed), _by_label(labels.items())
    common = sorted(label for label in names if len(names[label]) >= 6)
    return [
        _drawn(
            rng, {label: names[label] for label in rng.sample(common, rng.randint(2, 6))}, rng.randint(1, 4)
        )
        for _ in range(count)
    ]


def halved(labels: Mapping[str, str], seed: int = 0, count: int = 2) -> list[Task]:
    """Tasks that give a random half of all objects as examples, and ask for the other half."""
    rng, half = random.Random(seed), len(labels) // 2
    orders = (rng.sample(sorted(labels.items()), len(labels)) for _ in range(count))
    return [Task(order[:half], order[half:]) for order in orders]


def _by_label(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    names = defaultdict(list)
    for name, label in pairs:
        names[label].append(name)
    return names


def _drawn(rng: random.Random, names: Mapping[str, list[str]], examples: int) -> Task:
    task = Task([], [])
    for label, choices in names.items():
        drawn = [(name, label) for name in rng.sample(choices, min(len(choices), examples + 3))]
        task.seen.extend(drawn[:examples])
        task.unseen.extend(drawn[examples:])
    return task
