"""`kgcache train`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kgcache.errors import Conflict, InvalidInput
from kgservice.cli.output import Json, open_cache, progress_bar, show

if TYPE_CHECKING:
    from kgcache.policy.hyperparameters import Hyperparameters

GAMES = (
    "Folders of TextWorld or ALFWorld games, or textworld-express:TASK or scienceworld:TASK, with any "
    ",option=value of the engine's, and fold, first or games."
)


class Method(StrEnum):
    residual = "residual"
    sum = "sum"
    base = "base"


def train(
    games: Annotated[list[str], typer.Argument(help=GAMES)],
    out: Annotated[Path, typer.Option(help="The bundle to write.")] = Path("policy.safetensors"),
    name: Annotated[str | None, typer.Option(help="Also store it under this name, for `act`.")] = None,
    tree: Annotated[
        str | None, typer.Option(help="A stored tree. Default: a WordNet tree of these games' objects.")
    ] = None,
    method: Annotated[Method, typer.Option(help="base uses no abstraction.")] = Method.residual,
    episodes: Annotated[int, typer.Option(min=1, help="Games to play in all.")] = 500,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    seeds: Annotated[int, typer.Option(min=1, help="Train this many, adding -SEED to each name.")] = 1,
    embeddings: Annotated[
        Path | None, typer.Option(help="A word2vec or GloVe text file; it chooses the history architecture.")
    ] = None,
    changes: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a hyperparameter.")
    ] = None,
    device: Annotated[str, typer.Option(help="A torch device, such as cuda.")] = "cpu",
    plot: Annotated[
        Path | None, typer.Option(help="Draw the learning curves to a .png, .svg or .pdf.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite the bundle, and take the name.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Train a policy on games' walkthroughs and rewards. After an interruption, the same command resumes."""
    import torch

    from kgcache.games.catalog import open_games
    from kgcache.policy.architectures import HISTORY
    from kgcache.policy.bundle import check_room
    from kgcache.policy.embeddings import Embeddings, read
    from kgcache.policy.evaluation import means
    from kgcache.policy.training import runs, survey
    from kgcache.policy.training.trainer import Trainer, find_device
    from kgcache.store.named import check_name

    torch.set_num_threads(1)  # the products are too small to share out, and one thread is repeatable
    find_device(device)
    fields = {"method": method.value, "episodes": episodes} | _changes(changes or [])
    if embeddings:
        fields.setdefault("architecture", HISTORY)
    hypers = [_hyperparameters(fields | {"seed": number}) for number in range(seed, seed + seeds)]
    suffixes = [f"-{hyper.seed}" if seeds > 1 else "" for hyper in hypers]
    if out.is_dir():
        raise InvalidInput(f"--out {out} is a folder. Name a file, such as {out / 'policy.safetensors'}.")
    planned = [runs.Run(out.with_stem(out.stem + suffix)) for suffix in suffixes]
    if plot:
        runs.check_plot(plot)

    # Refuse now what would otherwise be refused after the training.
    cache = open_cache()
    for run, suffix in zip(planned, suffixes, strict=True):
        stored = name is not None and cache.policies.find(check_name(name + suffix))
        if (stored or run.bundle.exists()) and not (replace or run.checkpoint.exists()):
            taken = f"The policy {name}{suffix}" if stored else run.bundle
            raise Conflict(f"{taken} exists. Choose another name, or add --replace.")

    loaded = [game for source in games for game in open_games(source, "train", texts=hypers[0].reads)]
    rows: list[dict[str, Any]] = []
    curves = {}
    with progress_bar() as progress:
        classes = cache.tree(tree) if tree else None
        if classes:
            check_room(classes)
        commands = survey.survey(loaded, progress) if embeddings or not classes else []
        classes = classes or survey.tree_of(commands)
        vectors = read(embeddings, survey.words_of(commands, classes)) if embeddings else None
        for hyper, run, suffix in zip(hypers, planned, suffixes, strict=True):
            seeded = vectors and Embeddings(vectors.size, hyper.seed, vectors.table)
            trainer = Trainer(loaded, classes, hyper, seeded, device=device)
            manifest = run.train(trainer, embeddings.name if embeddings else None, progress)
            if name is not None:
                cache.policies.put(name + suffix, run.bundle, replace=replace)
            curves[f"seed {hyper.seed}"] = trainer.curve
            reward, steps = means(trainer.recent)
            summary = {"seed": hyper.seed, "id": manifest.id, "reward": reward, "steps": steps}
            rows.append(summary | {"bundle": run.bundle, "curve": run.curve, "log": run.log})
    if plot:
        runs.plot(curves, plot)
    for run in planned:
        run.checkpoint.unlink()
    show(rows, as_json)


def _changes(changes: list[str]) -> dict[str, Any]:
    fields = {}
    for change in changes:
        name, equals, value = change.partition("=")
        if not equals:
            raise InvalidInput(f"--set {change} has no value. Write NAME=VALUE, as in gamma=0.9.")
        if name in ("method", "episodes", "seed"):
            raise InvalidInput(f"--set {change} has an option of its own. Write --{name} {value}.")
        fields[name.replace("-", "_")] = value
    return fields


def _hyperparameters(fields: dict[str, Any]) -> "Hyperparameters":
    from kgcache.policy.hyperparameters import Hyperparameters
    from kgcache.validation import validated

    return validated(Hyperparameters, fields)
