"""`kgcache train`."""

import dataclasses
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kgcache.errors import Conflict, InvalidInput
from kgservice.cli.output import Json, open_cache, progress_bar, show
from kgservice.cli.training import (
    SOURCES,
    Changes,
    Episodes,
    TensorBoard,
    check_outputs,
    hyperparameter_fields,
    is_bundle_path,
    say,
)

if TYPE_CHECKING:
    from kgcache.policy.training import Trainer
    from kgcache.policy.transcripts import Transcript


class Method(StrEnum):
    residual = "residual"
    sum = "sum"
    base = "base"


def train(
    sources: Annotated[list[str], typer.Argument(help=SOURCES)],
    out: Annotated[Path, typer.Option(help="The bundle to write.")] = Path("policy.safetensors"),
    name: Annotated[str | None, typer.Option(help="Also store it under this name, for `act`.")] = None,
    tree: Annotated[
        str | None, typer.Option(help="A stored tree. Default: a WordNet tree of the objects met.")
    ] = None,
    method: Annotated[
        Method | None, typer.Option(help="base uses no abstraction. [default: residual]")
    ] = None,
    start: Annotated[str | None, typer.Option(help="Go on from this stored policy or bundle file.")] = None,
    episodes: Episodes = None,
    hold_out: Annotated[
        float, typer.Option(min=0, max=0.9, help="The share of the logs on which agreement is measured.")
    ] = 0.1,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    seeds: Annotated[int, typer.Option(min=1, help="Train this many, adding -SEED to each name.")] = 1,
    embeddings: Annotated[
        Path | None, typer.Option(help="A word2vec or GloVe text file; it chooses the history architecture.")
    ] = None,
    changes: Changes = None,
    device: Annotated[str, typer.Option(help="A torch device, such as cuda.")] = "cpu",
    plot: Annotated[
        Path | None, typer.Option(help="Draw the learning curves to a .png, .svg or .pdf.")
    ] = None,
    tensorboard: TensorBoard = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite its files, and take the name.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Train a policy on games, on logs of play, or on both. After an interruption, the same command resumes."""
    import torch

    from kgcache.games.catalog import open_sources
    from kgcache.policy import bundle
    from kgcache.policy.architectures import HISTORY
    from kgcache.policy.embeddings import read
    from kgcache.policy.hyperparameters import Hyperparameters
    from kgcache.policy.logs import demonstrations as logs
    from kgcache.policy.training import runs, survey
    from kgcache.policy.training.trainer import Trainer, find_device
    from kgcache.store.named import check_name
    from kgcache.validation import validated

    torch.set_num_threads(1)  # The matrices are too small to gain from more threads, and one is repeatable.
    find_device(device)
    fields = hyperparameter_fields(changes, episodes) | ({"method": method.value} if method else {})
    if embeddings:
        fields.setdefault("architecture", HISTORY)
    hypers = [validated(Hyperparameters, fields | {"seed": number}) for number in range(seed, seed + seeds)]
    if out.is_dir():
        raise InvalidInput(f"--out {out} is a folder. Name a file, such as {out / 'policy.safetensors'}.")
    planned = [runs.Run(out).numbered(hyper.seed) if seeds > 1 else runs.Run(out) for hyper in hypers]
    names = [f"{name}-{hyper.seed}" if seeds > 1 else name for hyper in hypers] if name is not None else []

    # Whatever would be refused after the training is refused now.
    cache = open_cache(*filter(None, [tree, None if start and is_bundle_path(start) else start]))
    for run, stored in zip(planned, names, strict=False):
        if cache.policies.find(check_name(stored)) and not (replace or run.resumes()):
            raise Conflict(f"The policy {stored} exists. Choose another name, or add --replace.")
    if plot:
        runs.check_plot(plot)
    inputs = [file for source in sources for file in logs.log_files(source)]
    inputs += [path for path in (embeddings, start and Path(start)) if path]
    outputs = [path for run in planned for path in (run.bundle, run.curve, run.log)] + (
        [plot] if plot else []
    )
    resumed = [path for run in planned if run.resumes() for path in (run.bundle, run.curve, run.log)]
    check_outputs(outputs, inputs, replaceable=outputs if replace else resumed)
    earlier = start and (bundle.load(Path(start)) if is_bundle_path(start) else cache.agent(start).bundle)

    rows, histories = [], {}
    with progress_bar() as progress:
        games, log = open_sources(sources, "train", texts=hypers[0].reads, progress=progress)
        imitated, held_out = logs.hold_out(log.demonstrations, hold_out) if log else ([], [])
        if log:
            say(f"{log.account} Imitating {len(imitated):,} episodes, and holding out {len(held_out):,}.")
        if episodes and not games:
            say(
                "--episodes counts games played, and there are none. Use --set passes=N to learn logs for longer."
            )
        classes = cache.tree(tree) if tree else earlier.tree if earlier else None
        if classes:
            bundle.check_room(classes)
        met = (
            [*survey.survey(games, progress), *logs.commands_of(imitated)]
            if embeddings or not classes
            else []
        )
        classes = classes or survey.tree_of(met)
        vectors = read(embeddings, survey.words_of(met, classes)) if embeddings else None
        for index, (hyper, run) in enumerate(zip(hypers, planned, strict=True)):
            seeded = vectors and dataclasses.replace(vectors, seed=hyper.seed)
            trainer = Trainer(
                games, classes, hyper, seeded, device=device, demonstrations=imitated, start=earlier or None
            )
            vectors_name = embeddings.name if embeddings else None
            manifest = run.train(trainer, vectors_name, progress, replace=replace, tensorboard=tensorboard)
            if names:
                cache.policies.put(names[index], run.bundle, replace=replace)
            for warning in trainer.warnings:
                say(f"Warning: {warning}")
            histories[f"seed {hyper.seed}"] = trainer.curve, trainer.log
            row: dict[str, Any] = {"seed": hyper.seed, "id": manifest.id, **_scores(trainer, held_out)}
            row |= {"bundle": run.bundle, "curve": run.curve, "log": run.log}
            if log and as_json:
                row |= {"read": log.account, "imitated": len(imitated), "held_out": len(held_out)}
            rows.append(row)
    if plot:
        runs.plot(histories, plot)
    for run in planned:
        run.checkpoint.unlink()
    show(rows, as_json)


def _scores(trainer: "Trainer", held_out: "list[Transcript]") -> dict[str, float]:
    """The reward and steps in the last training games, and the agreement with the held-out logs."""
    from kgcache.policy.agent import Agent
    from kgcache.policy.evaluation import means
    from kgcache.policy.logs.demonstrations import agreement, chance

    scores = dict(zip(("reward", "steps"), means(trainer.recent), strict=True)) if trainer.curve else {}
    if held_out:
        scores |= {"agreement": agreement(Agent(trainer.bundle()).act, held_out), "chance": chance(held_out)}
    return scores
