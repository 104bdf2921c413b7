"""How often `predict` is right, and how well its probabilities and its mark for novel objects hold.

It scores TidyBot's `dev` half unless `--half test` is given. Develop on `dev` only.
"""

import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean
from typing import NamedTuple

import numpy as np

from benchmarks import tasks
from benchmarks.encoder import shops, with_encoder
from benchmarks.tasks import Task
from kgcache import KGCache
from kgcache.sources.encoder.importing import import_encoder
from kgcache.sources.encoder.model import Encoder
from kgcache.sources.encoder.stored import StoredEncoder


class Outcome(NamedTuple):
    is_right: bool
    probability: float = 1.0
    is_novel: bool = False


Method = Callable[[Task], list[Outcome]]


def predicted(cache: KGCache, encoder: bool, task: Task) -> list[Outcome]:
    answer = cache.predict("default", task.seen, [name for name, _ in task.unseen], encoder=encoder)
    return [
        Outcome(each["label"] == label, each["probabilities"][each["label"]], each["novel"])
        for each, (_, label) in zip(answer["predictions"], task.unseen, strict=True)
    ]


def encoder_alone(encoder: Encoder, task: Task) -> list[Outcome]:
    """The same closed form on the vectors of the bare names, with no tree and no lexicon."""
    labels = sorted({label for _, label in task.seen})
    seen, unseen = (encoder.encode([name for name, _ in pairs]) for pairs in (task.seen, task.unseen))
    targets = np.eye(len(labels))[[labels.index(label) for _, label in task.seen]]
    duals = np.linalg.solve(seen @ seen.T + 0.3 * np.eye(len(seen)), targets - targets.mean(axis=0))
    best = (unseen @ seen.T @ duals + targets.mean(axis=0)).argmax(axis=1)
    return [Outcome(labels[at] == label) for at, (_, label) in zip(best, task.unseen, strict=True)]


def accuracy(results: Sequence[list[Outcome]]) -> str:
    """The mean over tasks, as TidyBot's authors report it, and its standard error."""
    each = [fmean(outcome.is_right for outcome in result) for result in results]
    return f"{fmean(each):.3f} ± {np.std(each, ddof=1) / len(each) ** 0.5:.3f}"


def calibration_error(results: Sequence[list[Outcome]]) -> str:
    """The gap between probability and accuracy, averaged over five bins of equal size."""
    table = np.array(sorted((each.probability, each.is_right) for result in results for each in result))
    return f"{fmean(abs(np.subtract(*part.mean(axis=0))) for part in np.array_split(table, 5)):.3f}"


def without_a_label(task: Task) -> Task:
    """Leave out one label's examples, and ask only for its objects."""
    label = task.seen[0][1]
    return Task(
        [pair for pair in task.seen if pair[1] != label], [pair for pair in task.unseen if pair[1] == label]
    )


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> None:
    parser = with_encoder(__doc__)
    parser.add_argument("--half", choices=["dev", "test"], default="dev")
    options = parser.parse_args()
    tidybot, things = tasks.tidybot(options.data, options.half), tasks.things(options.data)
    places, held_out = tasks.twc_places(options.data), shops("held_out").values()
    sets = {
        f"TidyBot {options.half}": tidybot,
        "households": tasks.households(seed=1),
        "TWC's places": tasks.few_shot(places, seed=1),
        "THINGS": tasks.few_shot(things, seed=1),
        "held-out shops": [task for shop in held_out for task in tasks.few_shot(shop, count=20)],
        "half of TWC's places": tasks.halved(places, seed=1),
        "half of THINGS": tasks.halved(things, seed=1),
    }
    with tempfile.TemporaryDirectory() as home:
        cache = KGCache(home)
        import_encoder(cache.settings, [options.encoder])
        methods: list[Method] = [
            partial(predicted, cache, False),
            partial(encoder_alone, StoredEncoder(cache.settings.home).open()),
            partial(predicted, cache, True),
        ]
        row("tasks", "count", "without the encoder", "the encoder alone", "with it", "calibration error")
        results = {title: [list(map(method, some)) for method in methods] for title, some in sets.items()}
        for title, (plain, alone, both) in results.items():
            errors = f"{calibration_error(plain)}, {calibration_error(both)}"
            row(title, len(plain), *map(accuracy, (plain, alone, both)), errors)
        for tag in sorted({tag for task in tidybot for tag in task.tags}):
            tagged = [at for at, task in enumerate(tidybot) if tag in task.tags]
            of_methods = results[f"TidyBot {options.half}"]
            row(tag, len(tagged), *(accuracy([of_tasks[at] for at in tagged]) for of_tasks in of_methods), "")

        for at, title in (0, "without the encoder"), (2, "with it"):
            usual = [each for of_methods in results.values() for result in of_methods[at] for each in result]
            strange = [each for task in sets["THINGS"] for each in methods[at](without_a_label(task))]
            marked = [each.is_right for each in usual if each.is_novel]
            caught, share = fmean(each.is_novel for each in strange), len(marked) / len(usual)
            print(f"Novel, {title}: {caught:.0%} of the objects of a category with no example.")
            print(
                f"  Of all other objects {share:.0%} were marked, and {fmean(marked):.0%} of those were right."
            )


if __name__ == "__main__":
    main()
