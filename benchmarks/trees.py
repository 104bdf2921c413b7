"""How well trees agree with people's categories, how they place unlisted objects, and how building scales."""

import csv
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
from kgcache.names import normalize
from kgcache.progress import silent
from kgcache.settings import Settings
from kgcache.sources.registry import open_sources
from kgcache.sources.wordnet.source import WordNetSource
from kgcache.text.analysis import held_out
from kgcache.trees.building.build import build_tree
from kgcache.trees.default import default_tree
from kgcache.trees.measuring.scores import leave_one_out, pair_f1
from kgcache.trees.spec import SourceName, TreeSpec
from kgcache.trees.tree import Tree

Categories = dict[str, str]
Builder = Callable[[Categories], Tree]

PUBLISHED = {
    "ImageNet": (0.766, 0.488),
    "COCO": (0.762, 0.774),
    "THINGS": (0.858, 0.869),
    "manual classes": (0.950, 0.881),
    "TWC places": (0.538, 0.456),
}
"""Leave-one-out accuracy and pair F1."""
SLACK = 0.005
FOLDS = 5


def unseen_lists(data: Path) -> dict[str, Categories]:
    """No rule, weight or mend was developed on these, and their errors are not to be studied."""
    with (data / "hierarchies/imagenet_categories.csv").open(encoding="utf-8", newline="") as file:
        imagenet = {
            normalize(row["words"].partition(",")[0]): row["categories"] for row in csv.DictReader(file)
        }
    coco = json.loads((data / "hierarchies/coco_panoptic_categories.json").read_bytes())
    return {"ImageNet": imagenet, "COCO": {it["name"]: it["supercategory"] for it in coco if it["isthing"]}}


def labelled_lists(data: Path) -> dict[str, Categories]:
    """The lists that were consulted in development."""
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


def unmended(names: Categories) -> Tree:
    """Our senses in WordNet's own hierarchy, with every depth a layer."""
    links = WordNetSource().mine(list(names), {}, silent).links
    spec = TreeSpec(
        objects=list(names), senses={name: link.concept for name, link in links.items()}, collapse="none"
    )
    return build_tree(spec, {"wordnet": WordNetSource("paper")})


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
    """Returns the lists on which `auto` does worse than published."""
    print("Layers, leave-one-out accuracy and pair F1")
    builders = {
        "the paper's rule": by_paper,
        "no mends": unmended,
        "every depth": uncollapsed,
        "auto": mined("wordnet"),
    }
    worse = []
    for title, categories in lists.items():
        print(f"  {title}: {len(categories)} objects, {len(set(categories.values()))} categories")
        for method, build in builders.items():
            tree = build(categories)
            scores = leave_one_out(tree, categories), pair_f1(tree, categories)
            print(f"    {method:24}{tree.depth:3}{scores[0]:8.3f}{scores[1]:8.3f}")
        if any(score < published - SLACK for score, published in zip(scores, PUBLISHED[title], strict=True)):
            worse.append(title)
    return worse


def score_placement(lists: dict[str, Categories]) -> None:
    print(f"Accuracy on unlisted objects over {FOLDS} folds, and without anchors")
    builders = {
        "wordnet": mined("wordnet"),
        "own edges": own,
        "conceptnet": mined("conceptnet"),
        "dbpedia, wordnet": mined(["dbpedia", "wordnet"]),
    }
    for title in ("THINGS", "manual classes"):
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


def measure_scaling() -> None:
    print("Objects, CPU seconds, milliseconds an object and peak MB, each in a new process")
    for size in (1_000, 10_000, 30_000):
        with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
            seconds, peak = pool.submit(timed_build, size).result()
        print(f"  {size:8,}{seconds:8.2f}{1000 * seconds / size:8.2f}{peak:8.0f}")
    started = process_time()
    tree = default_tree()
    sizes = ", ".join(str(len(layer)) for layer in tree.layers)
    print(
        f"default: {len(tree.objects):,} objects, {sizes} classes, loaded in {process_time() - started:.2f} s"
    )
    everyday = [
        tree.classes(tree.listed[name].leaf) for name in tree.listed if ENGLISH.wordnet.is_labelled(name)
    ]
    repeats = (fmean(path[at].ids == path[at + 1].ids for path in everyday) for at in range(tree.depth - 1))
    print(f"  common objects whose class the next layer repeats: {', '.join(f'{it:.2f}' for it in repeats)}")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=["scaling", "categories", "placement"])
    options = parser.parse_args()
    lists, worse = labelled_lists(options.data), []
    # This comes first, because a child process inherits its parent's peak memory.
    if options.only in (None, "scaling"):
        measure_scaling()
    if options.only in (None, "categories"):
        worse = score_categories(unseen_lists(options.data) | lists)
    if options.only in (None, "placement"):
        score_placement(lists)
    if worse:
        sys.exit(f"Worse than published: {', '.join(worse)}.")


if __name__ == "__main__":
    main()
