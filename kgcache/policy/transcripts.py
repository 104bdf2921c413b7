"""Played episodes, as JSON Lines: one episode a line."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from kgcache.errors import InvalidInput
from kgcache.policy.step import Step
from kgcache.store.atomic import atomic_write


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
        """What to ask an agent at each move, less its `memory`."""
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
    with atomic_write(path) as file:
        file.writelines(msgspec.json.encode(transcript) + b"\n" for transcript in transcripts)


def read_transcripts(path: Path) -> list[Transcript]:
    try:
        return msgspec.json.Decoder(Transcript).decode_lines(path.read_text("utf-8-sig"))
    except (OSError, UnicodeError, msgspec.DecodeError) as error:
        raise InvalidInput(
            f"Cannot read transcripts from {path}: {error}. Give a file from `kgcache evaluate --transcripts`."
        ) from error
