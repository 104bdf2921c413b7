"""What the encoder adds as a tree's last source: leave-one-out accuracy with it and without it."""

import os
import sys
import tempfile
import tomllib
from argparse import ArgumentParser
from pathlib import Path
from statistics import fmean

from benchmarks import tasks
from benchmarks.harness import arguments
from kgcache.settings import Settings
from kgcache.sources.encoder.importing import import_encoder
from kgcache.sources.registry import open_sources
from kgcache.trees.building.build import build_tree
from kgcache.trees.measuring.scores import leave_one_out
from kgcache.trees.spec import TreeSpec


def with_encoder(description: str | None) -> ArgumentParser:
    parser, folder = arguments(description), os.environ.get("KGCACHE_TEST_ENCODER")
    parser.add_argument(
        "--encoder", type=Path, default=folder, required=not folder, help="the encoder's folder"
    )
    return parser


def shops(half: str) -> dict[str, dict[str, str]]:
    """Each model-labelled shop list of one half, as names with their categories."""
    book = tomllib.loads(Path(__file__).with_name("shops.toml").read_text(encoding="utf-8"))
    return {
        shop: {name: category for category, names in shelves.items() for name in names.split(", ")}
        for shop, shelves in book[half].items()
    }


def main() -> None:
    options, gains = with_encoder(__doc__).parse_args(), {}
    lists = {
        f"{shop} ({half})": names for half in ("tuning", "held_out") for shop, names in shops(half).items()
    }
    print(
        "| list | names | placed by the encoder | left unknown | without | with |\n|---|--:|--:|--:|--:|--:|"
    )
    with tempfile.TemporaryDirectory() as home:
        import_encoder(settings := Settings(home=Path(home)), [options.encoder])
        for title, categories in (lists | {"THINGS": tasks.things(options.data)}).items():
            plain, helped = (
                build_tree(TreeSpec(objects=list(categories), source=order), open_sources(settings))
                for order in (["wordnet"], ["wordnet", "encoder"])
            )
            placed = sum(a.concept != b.concept for a, b in zip(plain.objects, helped.objects, strict=True))
            before, after = leave_one_out(plain, categories), leave_one_out(helped, categories)
            gains[title], unknown = after - before, len(helped.coverage.unknown)
            print(f"| {title} | {len(categories)} | {placed} | {unknown} | {before:.3f} | {after:.3f} |")
    held_out = fmean(gain for title, gain in gains.items() if "held_out" in title)
    print(f"\nThe mean gain on the held-out lists is {held_out:.3f}.")
    if held_out < 0.05 or gains["THINGS"] < 0:
        sys.exit("The encoder should add 0.05 on shop lists, and lose nothing on THINGS.")


if __name__ == "__main__":
    main()
