"""Coverage and category scores of each source, from the public samples of ConceptNet and DBpedia."""

import json
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks.harness import arguments
from kgcache.files import read_edges, read_samples
from kgcache.settings import Settings
from kgcache.sources.importing import import_files
from kgcache.sources.registry import open_sources
from kgcache.trees.build import build_tree
from kgcache.trees.scores import leave_one_out, pair_f1
from kgcache.trees.spec import SourceName, TreeSpec
from kgcache.trees.tree import Tree

SAMPLES = {
    "conceptnet": ["paper_isa_dumpformat.csv.gz", "isa_merged.tsv"],
    "dbpedia": ["dbo-snapshots.ttl", "joie_instance_types.tsv.gz", "banana_describe.ttl"],
}
ORDERS: list[list[SourceName]] = [
    ["wordnet"],
    ["conceptnet"],
    ["dbpedia"],
    ["conceptnet", "wordnet"],
    ["dbpedia", "wordnet"],
]


def import_samples(data: Path, home: Path) -> Settings:
    settings = Settings(home=home, offline=True)
    for source, files in SAMPLES.items():
        import_files(settings, source, [data / source / file for file in files])
    return settings


def manual_classes(data: Path) -> dict[str, str]:
    edges = dict(read_edges((data / "games/twc-classes/manual_classes.csv").read_bytes()))
    return {name: parent for name, parent in edges.items() if name not in edges.values()}


def build(names: Sequence[str], order: list[SourceName], settings: Settings) -> Tree:
    return build_tree(TreeSpec(objects=list(names), source=order), open_sources(settings))


def row(tree: Tree, categories: Mapping[str, str]) -> list[str]:
    placed = sum(entry.concept is not None for entry in tree.objects)
    guessed = sum(entry.evidence.guessed for entry in tree.objects)
    scores = [f"{score(tree, categories):.3f}" for score in (leave_one_out, pair_f1)]
    return [f"{placed / len(tree.objects):.1%}", str(guessed), *scores]


def main() -> None:
    data = arguments(__doc__).parse_args().data
    manual = manual_classes(data)
    things = dict(read_samples((data / "gold/categories.tsv").read_bytes()))
    wordcraft = list(json.loads((data / "games/wordcraft/alchemy2.json").read_bytes())["entities"])
    labelled = {name: things[name] for name in wordcraft if name in things}
    lists = {
        f"paper ({len(manual)})": (list(manual), manual),
        f"Wordcraft ({len(wordcraft)}; {len(labelled)} scored)": (wordcraft, labelled),
        f"THINGS ({len(things)})": (list(things), things),
    }
    print("| objects | source | placed | guessed | leave-one-out | pair F1 |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as home:
        settings = import_samples(data, Path(home))
        for title, (names, categories) in lists.items():
            for order in ORDERS:
                cells = row(build(names, order, settings), categories)
                print(f"| {' | '.join([title, ', '.join(order), *cells])} |")


if __name__ == "__main__":
    main()
