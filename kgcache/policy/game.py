"""What a player sees."""

from typing import NamedTuple


class Turn(NamedTuple):
    """The game after a command. `reward` is the change in score; `commands` are the admissible ones."""

    observation: str
    description: str
    inventory: str
    commands: tuple[str, ...]
    reward: int
    score: int
    max_score: int
    done: bool
