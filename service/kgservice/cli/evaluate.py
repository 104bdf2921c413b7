"""`kgcache evaluate`."""

from collections import Counter
from collections.abc import Callable
from itertools import chain, product
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Annotated

import typer

from kgcache.errors import InvalidInput, KGCacheError
from kgservice.cli.output import Json, open_cache, progress_bar, show
from kgservice.cli.training import SOURCES, check_outputs, is_bundle_path, say

if TYPE_CHECKING:
    from kgcache.policy.step import Decision, Step

_WARNINGS = 5
"""How many different warnings are printed, the commonest first."""

Player = tuple[str, Callable[["Step"], "Decision"]]
"""A policy's id, and its `act`."""


def evaluate(
    sources: Annotated[list[str], typer.Argument(help=SOURCES)],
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
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite those two files.")] = False,
    as_json: Json = False,
) -> None:
    """Play games with a policy, and report its share of their score and its steps. On logs, report its agreement."""
    import msgspec

    from kgcache.games.catalog import open_games
    from kgcache.policy import evaluation
    from kgcache.policy.logs.demonstrations import agreement, chance, log_files, read_logs
    from kgcache.policy.transcripts import Transcript, write_transcripts
    from kgcache.store.atomic import atomic_write

    policies = policies or ["tidy"]
    files = {source: log_files(source) for source in sources}
    outputs = [path for path in (out, transcripts) if path]
    inputs = [*chain(*files.values()), *map(Path, filter(is_bundle_path, policies))]
    check_outputs(outputs, inputs, replaceable=outputs if replace else ())
    games = {source: open_games(source, "test", stock=stock) for source in sources if not files[source]}
    logs = {source: read_logs(some) for source, some in files.items() if some}
    warned = Counter[str]()
    players = {
        policy: _counting(warned, _remote(url, policy) if url else _local(policy)) for policy in policies
    }

    kept: list[Transcript] = []
    wins: list[bool] = []

    def record(transcript: Transcript) -> None:
        wins.append(transcript.won)
        if transcripts:
            kept.append(transcript)

    rows, results, agreements = [], [], []
    with progress_bar() as progress:
        for (policy, (id, act)), (source, loaded) in product(players.items(), games.items()):
            episodes = evaluation.evaluate(
                act, loaded, plays, seed, max_steps=max_steps, greedy=greedy, progress=progress, record=record
            )
            reward, steps = evaluation.means(episodes)
            won = fmean(wins[-len(episodes) :])
            rows.append(
                {"policy": policy, "id": id, "games": source, "reward": reward, "steps": steps, "won": won}
            )
            results.append({**rows[-1], "episodes": episodes})
    for source, (won_episodes, account) in logs.items():
        say(f"{source}: {account}")
        for policy, (id, act) in players.items():
            scores = {"agreement": agreement(act, won_episodes), "chance": chance(won_episodes)}
            agreements.append({"policy": policy, "id": id, "log": source, **scores})
    for warning, times in warned.most_common(_WARNINGS):
        say(f"Warning at {times:,} of the steps: {warning}")

    settings = {"plays": plays, "max_steps": max_steps, "seed": seed, "greedy": greedy}
    report = settings | {"results": [*results, *agreements]}
    if out:
        with atomic_write(out) as file:
            file.write(msgspec.json.format(msgspec.json.encode(report)))
    if transcripts:
        write_transcripts(transcripts, kept)
    for part in [report] if as_json else [rows, agreements]:
        show(part, as_json)


def _counting(warned: Counter[str], player: Player) -> Player:
    """The same player, with the warnings of its decisions counted in `warned`."""

    def act(step: "Step") -> "Decision":
        decision = player[1](step)
        if decision.warning:
            warned[decision.warning] += 1
        return decision

    return player[0], act


def _local(policy: str) -> Player:
    from kgcache.policy.agent import Agent

    agent = Agent.load(policy) if is_bundle_path(policy) else open_cache(policy).agent(policy)
    return agent.id, agent.act


def _remote(url: str, policy: str) -> Player:
    from kgcache.policy.step import Decision
    from kgclient import Client, ServiceError

    if is_bundle_path(policy):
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
