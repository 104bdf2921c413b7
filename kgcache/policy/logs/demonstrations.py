"""From logs of play to demonstrations: what is imitated, what is held out, and how well a policy agrees."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from kgcache.errors import InvalidInput
from kgcache.policy.logs.reading import SUFFIXES, is_log
from kgcache.policy.step import Decision, Step
from kgcache.policy.transcripts import Move, Transcript, read_transcripts
from kgcache.progress import Progress, silent

HELD_OUT = 0.1
_FEW_STARTS = 20
"""With fewer different starts, holding one out would hide a large part of the game from training."""


class Account(Struct):
    """What was read, and what was left out."""

    episodes: int
    steps: int
    won: int
    skipped: dict[str, int]
    """The number of episodes or steps that were skipped for each reason."""

    def __str__(self) -> str:
        skipped = "; ".join(f"{reason}: {count:,}" for reason, count in self.skipped.items())
        read = f"Read {self.episodes:,} episodes ({self.won:,} won) and {self.steps:,} steps."
        return f"{read} Skipped {skipped or 'nothing'}."


class Logs(NamedTuple):
    demonstrations: list[Transcript]
    """The won episodes. Each command in them is among its step's admissible ones."""
    account: Account


def log_files(source: str | Path) -> list[Path]:
    """The logs that `source` names, which is none if it names games. A folder may hold logs and nothing else."""
    path = Path(source)
    if not path.is_dir():
        return [path] if is_log(path) and (path.exists() or "=" not in path.name) else []
    files = sorted(file for file in path.iterdir() if file.name.lower().endswith(SUFFIXES))
    holds_games = bool(files) and any(any(path.rglob(pattern)) for pattern in ("*.json", "*.tw-pddl"))
    return [] if holds_games else files


def read_logs(paths: Sequence[Path], progress: Progress = silent) -> Logs:
    """Read logs, and keep the episodes that can be imitated."""
    account, skipped, demonstrations = Account(0, 0, 0, {}), Counter[str](), []
    for done, path in enumerate(paths):
        progress("reading logs", done, len(paths))
        for transcript in read_transcripts(path):
            account.episodes += 1
            account.steps += len(transcript.moves)
            account.won += transcript.won
            if not transcript.won:
                skipped["episodes that were not won"] += 1
            elif moves := _admissible_moves(transcript.moves, skipped):
                demonstrations.append(replace(transcript, moves=moves))
            else:
                skipped["episodes with no step left to imitate"] += 1
    account.skipped = dict(skipped)
    if not demonstrations:
        raise InvalidInput(f"There is no won episode to imitate in {', '.join(map(str, paths))}. {account}")
    return Logs(demonstrations, account)


def _admissible_moves(moves: list[Move], skipped: Counter[str]) -> list[Move]:
    """Leave out the steps whose command was not on offer, such as a language model's thoughts and slips."""
    kept: list[Move] = []
    unanswered: Move | None = None
    for move in moves:
        if unanswered and unanswered.commands == move.commands:
            # The skipped command changed nothing, so this one answers the observation from before it.
            move = replace(move, observation=unanswered.observation)
        command = _offered(move.command, move.commands)
        unanswered = move if command is None else None
        if command is not None:
            kept.append(replace(move, command=command))
        elif move.commands:
            skipped["steps whose command is not admissible"] += 1
        else:
            skipped["steps without admissible commands"] += 1
    return kept


def _offered(command: str, commands: Sequence[str]) -> str | None:
    """The admissible command that was meant, allowing for letter case, spacing and a full stop.

    >>> _offered(" Take  apple.", ["look", "take apple"])
    'take apple'
    """
    if command in commands:
        return command
    words = command.strip().rstrip(".").lower().split()
    return next((text for text in commands if text.rstrip(".").lower().split() == words), None)


def hold_out(
    episodes: Sequence[Transcript], share: float = HELD_OUT
) -> tuple[list[Transcript], list[Transcript]]:
    """Split episodes into those to train on and those to measure agreement on, the same way for every seed.

    Episodes that start alike are probably plays of one game, so they stay on the same side.
    """
    starts: list[object] = [(it.goal, it.moves[0].observation, it.moves[0].description) for it in episodes]
    if len(set(starts)) < _FEW_STARTS:
        starts = list(range(len(episodes)))
    different = list(dict.fromkeys(starts))
    count = min(int(share * len(different) + 0.5), max(0, len(different) - 1))
    held = set(random.Random(0).sample(different, count))
    training, held_out = list[Transcript](), list[Transcript]()
    for episode, start in zip(episodes, starts, strict=True):
        (held_out if start in held else training).append(episode)
    return training, held_out


def agreed_steps(act: Callable[[Step], Decision], episode: Transcript) -> int:
    """At how many steps the policy's likeliest command is the logged one, when it is told the logged history."""
    memory, agreed = None, 0
    for step, move in zip(episode.steps(), episode.moves, strict=True):
        decision = act(step.model_copy(update={"memory": memory, "greedy": True}))
        memory = decision.memory
        agreed += decision.command == move.command
    return agreed


def agreement(act: Callable[[Step], Decision], episodes: Sequence[Transcript]) -> float:
    """The share of all steps at which the policy agrees with the log."""
    return sum(agreed_steps(act, it) for it in episodes) / sum(len(it.moves) for it in episodes)


def chance(episodes: Sequence[Transcript]) -> float:
    """The agreement that a uniformly random choice would have."""
    return fmean(1 / len(set(move.commands)) for episode in episodes for move in episode.moves)


def commands_of(episodes: Sequence[Transcript]) -> list[str]:
    """Every admissible command in the episodes, from which a tree of their objects can be built."""
    return sorted({text for episode in episodes for move in episode.moves for text in move.commands})
