"""How well each source, and all of them together, sort objects. From the public samples."""

import dataclasses
import gzip
import json
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import arguments
from kgcache.files import read_edges, read_samples
from kgcache.names import normalize
from kgcache.settings import Settings
from kgcache.sources.cache.importing import import_files
from kgcache.sources.conceptnet.source import ConceptNetSource
from kgcache.sources.registry import open_sources
from kgcache.sources.source import Source
from kgcache.trees.building.build import build_tree
from kgcache.trees.measuring.scores import leave_one_out, pair_f1
from kgcache.trees.spec import TreeSpec
from kgcache.trees.tree import Tree

SAMPLES = {
    "conceptnet": ["isa_one_word_5.7.tsv.gz", "isa_merged.tsv"],
    "dbpedia": ["dbo-snapshots.ttl", "joie_instance_types.tsv.gz", "banana_describe.ttl"],
}
ALL = ["conceptnet", "dbpedia", "wordnet"]
PUBLISHED = {
    ("THINGS, held out", "ConceptNet"): (0.738, 0.659),
    ("THINGS, tuning", "ConceptNet"): (0.729, 0.68),
    ("THINGS", "ConceptNet"): (0.699, 0.644),
    ("paper", "ConceptNet"): (0.901, 0.818),
    ("instances", "DBpedia"): (0.981, 0.999),
    ("Wordcraft", "ConceptNet"): (0.697, 0.819),
}
"""Leave-one-out accuracy and pair F1. All three sources together are held to WordNet's."""
SLACK = 0.02


class Labelled(NamedTuple):
    names: Sequence[str]
    categories: Mapping[str, str]


def import_samples(data: Path, home: Path, sources: Sequence[str] = tuple(SAMPLES)) -> Settings:
    settings = Settings(home=home, offline=True)
    for source in sources:
        import_files(settings, source, [data / source / file for file in SAMPLES[source]])
    return settings


def manual_classes(data: Path) -> dict[str, str]:
    edges = dict(read_edges((data / "games/twc-classes/manual_classes.csv").read_bytes()))
    return {name: parent for name, parent in edges.items() if name not in edges.values()}


def halves(things: Mapping[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """The categories that ConceptNet's constants were chosen on, and the others: dealt out by size, ABBA."""
    sizes = Counter(things.values())
    ranked = sorted(sizes, key=lambda category: (-sizes[category], category))
    tuning = {name: kind for name, kind in things.items() if ranked.index(kind) % 4 in (0, 3)}
    return tuning, {name: kind for name, kind in things.items() if name not in tuning}


def instances(data: Path, count: int = 2_000) -> dict[str, str]:
    """A random sample of DBpedia's named things, each with its type. Titles with "__" are helper nodes."""
    text = gzip.decompress((data / "dbpedia/joie_instance_types.tsv.gz").read_bytes()).decode()
    rows = {
        normalize(title): (title, kind)
        for title, _, kind in (r.split("\t") for r in text.splitlines() if "__" not in r)
    }
    return {
        title.replace("_", " "): kind for title, kind in random.Random(0).sample(list(rows.values()), count)
    }


def lists(data: Path) -> dict[str, Labelled]:
    things = dict(read_samples((data / "gold/categories.tsv").read_bytes()))
    wordcraft = list(json.loads((data / "games/wordcraft/alchemy2.json").read_bytes())["entities"])
    tuning, held_out = halves(things)
    whole = {"THINGS, held out": held_out, "THINGS, tuning": tuning, "THINGS": things}
    whole |= {"paper": manual_classes(data), "instances": instances(data)}
    return {title: Labelled(list(categories), categories) for title, categories in whole.items()} | {
        "Wordcraft": Labelled(wordcraft, {name: things[name] for name in wordcraft if name in things})
    }


def build(names: Sequence[str], order: list[str], sources: Mapping[str, Source], sets: bool = False) -> Tree:
    return build_tree(TreeSpec(objects=list(names), source=order, sets=sets), sources)


def trees(title: str, names: Sequence[str], sources: Mapping[str, Source]) -> Iterator[tuple[str, Tree]]:
    yield "WordNet", build(names, ["wordnet"], sources)
    yield "all three", build(names, ALL, sources)
    yield "DBpedia", build(names, ["dbpedia"], sources)
    yield "ConceptNet", build(names, ["conceptnet"], sources)
    if title == "THINGS, held out" and isinstance(conceptnet := sources["conceptnet"], ConceptNetSource):
        yield "ConceptNet's sets", build(names, ["conceptnet"], sources, sets=True)
        unaided = {"conceptnet": dataclasses.replace(conceptnet, everyday=1)}
        yield "ConceptNet, no everyday senses", build(names, ["conceptnet"], unaided)


def main() -> None:
    data, worse = arguments(__doc__).parse_args().data, []
    print("| objects | source | placed | leave-one-out | pair F1 |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as home:
        sources = open_sources(import_samples(data, Path(home)))
        for title, (names, categories) in lists(data).items():
            scores: dict[str, list[float]] = {}
            for source, tree in trees(title, names, sources):
                placed = sum(entry.concept is not None for entry in tree.objects) / len(tree.objects)
                now = scores[source] = [score(tree, categories) for score in (leave_one_out, pair_f1)]
                print(f"| {title} ({len(names):,}) | {source} | {placed:.1%} | {now[0]:.3f} | {now[1]:.3f} |")
                before = (
                    scores["WordNet"] if source == "all three" else PUBLISHED.get((title, source), (0, 0))
                )
                if any(score < floor - SLACK for score, floor in zip(now, before, strict=True)):
                    worse.append(f"{source} on {title}")
    if worse:
        sys.exit(f"Worse than published: {'; '.join(worse)}.")


if __name__ == "__main__":
    main()
