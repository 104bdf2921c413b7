"""`kgcache evaluate`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kgcache.errors import InvalidInput, KGCacheError
from kgservice.cli.output import Json, open_cache, progress_bar, show
from kgservice.cli.train import GAMES

if TYPE_CHECKING:
    from kgcache.policy.step import Decision, Step

Player = tuple[str, Callable[["Step"], "Decision"]]
"""A policy's id, and its `act`."""


def evaluate(
    games: Annotated[list[str], typer.Argument(help=GAMES)],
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
    transcripts: Annotated[Path | None, typer.Option(help="Write every step played, as JSON Lines.")] = None,
    stock: Annotated[
        bool, typer.Option("--stock", help="Play every step in the engine itself, which is slower.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Play games with a policy, and report its share of their score and its steps."""
    import msgspec

    from kgcache.games.catalog import open_games
    from kgcache.policy import evaluation
    from kgcache.policy.transcripts import Transcript, write_transcripts
    from kgcache.store.atomic import atomic_write

    for path in filter(None, (out, transcripts)):
        if path.is_dir():
            raise InvalidInput(f"{path} is a folder. Name a file to write.")
        path.parent.mkdir(parents=True, exist_ok=True)
    folders = {source: open_games(source, "test", stock=stock) for source in games}
    played: list[Transcript] = []
    record = played.append if transcripts else None
    players = {policy: _remote(url, policy) if url else _local(policy) for policy in policies or ["tidy"]}
    rows, results = [], []
    with progress_bar() as progress:
        for policy, (id, act) in players.items():
            for folder, loaded in folders.items():
                episodes = evaluation.evaluate(
                    act,
                    loaded,
                    plays,
                    seed,
                    max_steps=max_steps,
                    greedy=greedy,
                    progress=progress,
                    record=record,
                )
                reward, steps = evaluation.means(episodes)
                won = sum(episode.reward >= 1 for episode in episodes) / len(episodes)
                rows.append(
                    {
                        "policy": policy,
                        "id": id,
                        "games": folder,
                        "reward": reward,
                        "steps": steps,
                        "won": won,
                    }
                )
                results.append({**rows[-1], "episodes": episodes})
    report = {"plays": plays, "max_steps": max_steps, "seed": seed, "greedy": greedy, "results": results}
    if out:
        with atomic_write(out) as file:
            file.write(msgspec.json.format(msgspec.json.encode(report)))
    if transcripts:
        write_transcripts(transcripts, played)
    show(report if as_json else rows, as_json)


def _local(policy: str) -> Player:
    from kgcache.policy.agent import Agent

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
