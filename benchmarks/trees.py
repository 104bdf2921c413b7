"""How well trees agree with people's categories, how they place unlisted objects, and how building scales."""

import json
import random
import resource
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean
from time import process_time

from msgspec.structs import replace

from benchmarks.harness import arguments
from kgcache.errors import SourceUnavailable
from kgcache.files import read_edges, read_samples
from kgcache.lexicon import ENGLISH
from kgcache.settings import Settings
from kgcache.sources.registry import open_sources
from kgcache.sources.wordnet.source import WordNetSource
from kgcache.text.analysis import held_out
from kgcache.trees.build import build_tree
from kgcache.trees.default import default_tree
from kgcache.trees.scores import leave_one_out, pair_f1
from kgcache.trees.spec import SourceName, TreeSpec
from kgcache.trees.tree import Tree

Categories = dict[str, str]
Builder = Callable[[Categories], Tree]

TARGETS = {"THINGS": (0.78, 0.65), "manual classes": (0.92, 0.75)}
"""Leave-one-out accuracy and pair F1."""
FOLDS = 5


def labelled_lists(data: Path) -> dict[str, Categories]:
    edges = read_edges((data / "games/twc-classes/manual_classes.csv").read_bytes())
    classes = {parent for _, parent in edges}
    twc = json.loads((data / "games/twc/twc_objects.json").read_bytes())
    return {
        "THINGS": dict(read_samples((data / "gold/categories.tsv").read_bytes())),
        "manual classes": {child: parent for child, parent in edges if child not in classes},
        "TWC places": {name: item["locations"][0] for name, item in twc.items() if item.get("locations")},
    }


def mined(source: SourceName | list[SourceName]) -> Builder:
    sources = open_sources(Settings(offline=True))
    return lambda names: build_tree(TreeSpec(objects=list(names), source=source), sources)


def by_paper(names: Categories) -> Tree:
    return build_tree(TreeSpec(objects=list(names), collapse="none"), {"wordnet": WordNetSource("paper")})


def uncollapsed(names: Categories) -> Tree:
    return build_tree(TreeSpec(objects=list(names), collapse="none"))


def own(categories: Categories) -> Tree:
    edges = [(name, f"{category} class") for name, category in categories.items()]
    return build_tree(TreeSpec(edges=[*edges, *((parent, "anything") for _, parent in edges)]))


def folds(categories: Categories, count: int) -> Iterator[tuple[Categories, Categories]]:
    """The objects outside each fold, and those in it."""
    names = random.Random(0).sample(sorted(categories), len(categories))
    for fold in range(count):
        held = {name: categories[name] for name in names[fold::count]}
        yield {name: categories[name] for name in names if name not in held}, held


def score_categories(lists: dict[str, Categories]) -> list[str]:
    """Returns the targets that were missed."""
    print("Layers, leave-one-out accuracy and pair F1")
    missed = []
    for title, categories in lists.items():
        print(f"  {title}, {len(categories)} objects")
        builders = {"the paper's rule": by_paper, "every depth": uncollapsed, "auto": mined("wordnet")}
        for method, build in builders.items():
            tree = build(categories)
            scores = leave_one_out(tree, categories), pair_f1(tree, categories)
            print(f"    {method:24}{tree.depth:3}{scores[0]:8.3f}{scores[1]:8.3f}")
        halves = [(builders["auto"](half), half) for half, _ in folds(categories, 2)]
        means = [fmean(score(*half) for half in halves) for score in (leave_one_out, pair_f1)]
        print(f"    {'auto, on each half':27}{means[0]:8.3f}{means[1]:8.3f}")
        missed += [
            f"{title}: {s:.3f} < {t}" for s, t in zip(scores, TARGETS.get(title, ()), strict=False) if s < t
        ]
    return missed


def score_placement(lists: dict[str, Categories]) -> None:
    print(f"Accuracy on unlisted objects over {FOLDS} folds, and without anchors")
    builders = {
        "wordnet": mined("wordnet"),
        "own edges": own,
        "conceptnet": mined("conceptnet"),
        "dbpedia, wordnet": mined(["dbpedia", "wordnet"]),
    }
    for title in TARGETS:
        print(f"  {title}")
        for method, build in builders.items():
            try:
                trials = [(build(listed), listed, held) for listed, held in folds(lists[title], FOLDS)]
            except SourceUnavailable:
                print(f"    {method:24}not imported into KGCACHE_HOME")
                continue
            placed = fmean(held_out(*trial) for trial in trials)
            unplaced = fmean(held_out(replace(tree, anchors={}), *rest) for tree, *rest in trials)
            print(f"    {method:24}{placed:8.3f}{unplaced:8.3f}")


def timed_build(size: int) -> tuple[float, float]:
    """CPU seconds and peak megabytes. One name in ten has a modifier, and one in fifty a typing error."""
    draws = random.Random(size)
    names = draws.sample(ENGLISH.wordnet.object_names(), size)
    names[::10] = [f"{draws.choice(['old', 'blue', 'kitchen'])} {name}" for name in names[::10]]
    names[1::50] = [name + name[-1] for name in names[1::50]]
    started = process_time()
    build_tree(TreeSpec(objects=names))
    seconds, peak = process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


def measure_scaling() -> list[str]:
    print("Objects, CPU seconds, milliseconds an object and peak MB, each in a new process")
    missed = []
    for size, limit in (1_000, 2), (3_000, 20), (10_000, 20), (30_000, 60):
        with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
            seconds, peak = pool.submit(timed_build, size).result()
        print(f"  {size:8,}{seconds:8.2f}{1000 * seconds / size:8.2f}{peak:8.0f}")
        if seconds > limit or peak > 1000:
            missed.append(f"{size:,} objects: over {limit} s or 1 GB")
    started = process_time()
    tree = default_tree()
    sizes = ", ".join(str(len(layer)) for layer in tree.layers)
    print(
        f"default: {len(tree.objects):,} objects, {sizes} classes, loaded in {process_time() - started:.2f} s"
    )
    return missed


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=["scaling", "categories", "placement"])
    options = parser.parse_args()
    lists, missed = labelled_lists(options.data), []
    if options.only in (None, "scaling"):  # first, as a child inherits its parent's peak memory
        missed += measure_scaling()
    if options.only in (None, "categories"):
        missed += score_categories(lists)
    if options.only in (None, "placement"):
        score_placement(lists)
    if missed:
        sys.exit("Missed: " + "; ".join(missed))


if __name__ == "__main__":
    main()
