"""Played episodes. They are written as JSON Lines, one episode a line, and read from any log of play."""

import gzip
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import msgspec
from msgspec import Struct

from kgcache.errors import InvalidInput
from kgcache.policy.logs.reading import Logged, line_error, read_episodes
from kgcache.policy.step import Step
from kgcache.store.atomic import atomic_write
from kgclient.outcomes import is_won


class Move(Struct, frozen=True):
    """What the player saw, the command that it then played, and the reward that this earned."""

    observation: str
    description: str
    inventory: str
    commands: tuple[str, ...]
    command: str
    reward: float


class Transcript(Struct, frozen=True):
    game: str
    policy: str
    goal: str
    reward: float
    """The share of the game's full score."""
    won: bool
    moves: list[Move]

    def steps(self) -> Iterator[Step]:
        """What to ask an agent at each move, except for its `memory`."""
        for before, move in zip([None, *self.moves], self.moves, strict=False):
            yield Step(
                goal=self.goal or None,
                observation=move.observation,
                description=move.description or None,
                inventory=move.inventory or None,
                commands=list(move.commands),
                last_command=before.command if before else None,
                reward=before.reward if before else 0.0,
            )


def write_transcripts(path: Path, transcripts: Iterable[Transcript]) -> None:
    """The file is gzipped if its name ends in `.gz`."""
    lines = b"".join(msgspec.json.encode(transcript) + b"\n" for transcript in transcripts)
    with atomic_write(path) as file:
        file.write(gzip.compress(lines, mtime=0) if path.suffix.lower() == ".gz" else lines)


def read_transcripts(path: Path) -> list[Transcript]:
    """Read a log with an episode or a step on each line, gzipped or not."""
    episodes = read_episodes(path)
    steps = [step for _, some in episodes for step in some]
    transcripts = [_transcript(path, whole, some) for whole, some in episodes]
    if steps and not any(step.commands for step in steps):
        raise InvalidInput(
            f"{path} has no admissible commands. A policy learns to choose among them, so each step must list "
            "them under `commands` or `admissible_commands`. Record the log again with that list."
        )
    records = [*steps, *(whole for whole, _ in episodes)]
    if steps and all(it.won is it.reward is it.score is None for it in records):
        raise InvalidInput(
            f"{path} does not say which episodes were won. Give its steps a `reward`, "
            'or put "won": true in each episode that should be imitated.'
        )
    return transcripts


def _transcript(path: Path, whole: Logged, steps: list[Logged]) -> Transcript:
    moves = _moves(path, steps)
    # A line with `moves` speaks for the whole episode. Otherwise the last step that says something does.
    is_own_line = all(whole is not step for step in steps)
    latest = [*([whole] if is_own_line else []), *reversed(steps)]
    stated = next((it.won for it in latest if it.won is not None), None)
    max_score = next((it.max_score for it in latest if it.max_score), None)
    score = next((it.score for it in latest if it.score is not None), sum(move.reward for move in moves))
    if is_own_line and whole.reward is not None:
        score, max_score = whole.reward, max_score or 1
    dones = [it.done for it in latest if it.done is not None]
    ended = (not dones or dones[0]) and not any(it.truncated for it in latest)
    won = is_won(stated, score, max_score, ended, moves[-1].reward if moves else 0)
    goal = next((it.goal for it in (whole, *steps) if it.goal), "")
    name = whole.game or whole.episode or f"line {whole.line}"
    return Transcript(name, whole.policy, goal, score / (max_score or 1), won, moves)


def _moves(path: Path, steps: list[Logged]) -> list[Move]:
    """Pair each command with what was seen before it.

    If the first step has no command, the log puts each command beside the observation that came after it.
    """
    is_shifted = len(steps) > 1 and not steps[0].command and steps[0].observation is not None
    pairs = list(pairwise(steps) if is_shifted else zip(steps, steps, strict=True))
    moves: list[Move] = []
    score = 0.0
    for seen, played in pairs:
        reward = played.reward or 0.0
        if played.reward is None and played.score is not None:
            reward, score = played.score - score, played.score
        if played.command is None and moves and played is steps[-1] and _is_ending(played):
            moves[-1] = msgspec.structs.replace(moves[-1], reward=moves[-1].reward or reward)
        elif played.command is None:
            raise line_error(path, played.line, "A step has no `command`.")
        elif seen.observation is None:
            raise line_error(path, seen.line, "A step has no `observation`.")
        else:
            texts = seen.observation, seen.description, seen.inventory
            moves.append(Move(*texts, seen.commands, played.command, reward))
    return moves


def _is_ending(step: Logged) -> bool:
    """Whether a last line without a command only reports how the episode ended."""
    return step.ends or step.won is not None or not step.commands
