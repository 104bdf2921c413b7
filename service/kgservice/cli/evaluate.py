"""`kgcache evaluate`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgcache.errors import InvalidInput, KGCacheError
from kgservice.cli.output import Json, open_cache, progress_bar, show

if TYPE_CHECKING:
    from kgcache.policy.step import Decision, Step

Player = tuple[str, Callable[["Step"], "Decision"]]
"""A policy's id, and its `act`."""


def evaluate(
    games: Annotated[list[Path], typer.Argument(help="Folders of TextWorld .json games.")],
    policies: Annotated[
        list[str] | None,
        typer.Option(
            "--policy", help="A stored policy or a bundle file; repeat it for several. [default: tidy]"
        ),
    ] = None,
    url: Annotated[str | None, typer.Option(help="Play through the service that runs here.")] = None,
    plays: Annotated[int, typer.Option(min=1, help="Times to play each game.")] = 5,
    max_steps: Annotated[int, typer.Option(min=1, help="Steps after which a game is cut off.")] = 50,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    greedy: Annotated[
        bool, typer.Option("--greedy", help="Take the likeliest command; don't sample.")
    ] = False,
    out: Annotated[Path | None, typer.Option(help="Write a JSON report with every episode.")] = None,
    as_json: Json = False,
) -> None:
    """Play games with a policy, and report its share of their score and its steps."""
    import msgspec

    from kgcache.games.textworld import load_games
    from kgcache.policy import evaluation

    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
    folders = {str(folder): load_games(folder) for folder in games}
    players = {policy: _remote(url, policy) if url else _local(policy) for policy in policies or ["tidy"]}
    rows, results = [], []
    with progress_bar() as progress:
        for policy, (id, act) in players.items():
            for folder, loaded in folders.items():
                episodes = evaluation.evaluate(
                    act, loaded, plays, seed, max_steps=max_steps, greedy=greedy, progress=progress
                )
                reward, steps = evaluation.means(episodes)
                rows.append({"policy": policy, "id": id, "games": folder, "reward": reward, "steps": steps})
                results.append({**rows[-1], "episodes": episodes})
    report = {"plays": plays, "max_steps": max_steps, "seed": seed, "greedy": greedy, "results": results}
    if out:
        out.write_bytes(msgspec.json.format(msgspec.json.encode(report)))
    show(report if as_json else rows, as_json)


def _local(policy: str) -> Player:
    import torch

    from kgcache.policy.agent import Agent

    torch.set_num_threads(1)
    agent = Agent.load(policy) if _is_file(policy) else open_cache().agent(policy)
    return agent.id, agent.act


def _remote(url: str, policy: str) -> Player:
    from kgcache.policy.step import Decision
    from kgclient import Client, ServiceError

    if _is_file(policy):
        raise InvalidInput(f"With --url, name a policy that the service has stored, not the file {policy}.")

    def act(step: "Step") -> Decision:
        try:
            return Decision(**client.act(id, **step.model_dump(exclude_none=True)))
        except ServiceError as error:
            raise KGCacheError(error) from error

    try:
        client = Client(url)
        id = client.policy(policy)["id"]
    except (ServiceError, ValueError) as error:
        raise KGCacheError(error) from error
    return id, act


def _is_file(policy: str) -> bool:
    return policy.endswith(".safetensors") or Path(policy).name != policy or Path(policy).is_file()
