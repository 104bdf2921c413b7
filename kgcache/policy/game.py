"""What a game must offer to be played or learned."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol


class Turn(NamedTuple):
    """What a player sees after a command. `reward` is the change in score; `commands` are the admissible ones."""

    observation: str
    description: str
    inventory: str
    commands: tuple[str, ...]
    reward: float
    score: float
    max_score: float
    done: bool
    goal: str = ""
    """The task, as the game states it."""
    won: bool | None = None
    """Whether the episode is won, for a game in which that is not the same as reaching `max_score`."""


class Playable(Protocol):
    """A text game. Episodes are played one at a time, so games may share an engine.

    A game may offer three more things. `walkthrough()` gives the commands that win it from the start, and only
    training reads it. `close()` is called when an episode is over. `content` is a text that changes whenever the
    game does, so that a checkpoint can tell whether it is resumed on the same games.
    """

    @property
    def name(self) -> str: ...

    def reset(self) -> Turn: ...

    def step(self, command: str) -> Turn: ...


def over(turn: Turn) -> bool:
    return turn.done or not turn.commands


def walkthrough_of(game: Playable) -> Sequence[str]:
    return game.walkthrough() if hasattr(game, "walkthrough") else ()


def close(game: Playable) -> None:
    if hasattr(game, "close"):
        game.close()
