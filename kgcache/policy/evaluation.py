"""Play games with any policy, local or remote, and say how it went. Nothing here needs torch."""

import random
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Protocol

from msgspec import Struct

from kgcache.policy.game import Turn
from kgcache.policy.step import Decision, Step
from kgcache.progress import Progress, silent


class Playable(Protocol):
    """A text game, such as `kgcache.games.textworld.Game`."""

    @property
    def name(self) -> str: ...

    def reset(self) -> Turn: ...

    def step(self, command: str) -> Turn: ...


class Episode(Struct, frozen=True):
    game: str
    reward: float
    """The share of the game's full score."""
    steps: int

    @classmethod
    def ending(cls, game: Playable, turn: Turn, steps: int) -> "Episode":
        return cls(game.name, turn.score / (turn.max_score or 1), steps)


def over(turn: Turn) -> bool:
    return turn.done or not turn.commands


def play(
    act: Callable[[Step], Decision], game: Playable, seed: int, max_steps: int = 50, greedy: bool = False
) -> Episode:
    turn, memory, steps = game.reset(), None, 0
    while steps < max_steps and not over(turn):
        step = Step(
            observation=turn.observation,
            commands=list(turn.commands),
            description=turn.description or None,
            inventory=turn.inventory or None,
            reward=turn.reward,
            memory=memory,
            greedy=greedy,
            seed=seed,
        )
        decision = act(step)
        turn, memory, steps = game.step(decision.command), decision.memory, steps + 1
    return Episode.ending(game, turn, steps)


def evaluate(
    act: Callable[[Step], Decision],
    games: Sequence[Playable],
    plays: int = 5,
    seed: int = 0,
    *,
    max_steps: int = 50,
    greedy: bool = False,
    progress: Progress = silent,
) -> list[Episode]:
    """The paper's protocol: play each game `plays` times, sampling over all admissible commands."""
    rng = random.Random(seed)
    episodes = []
    for game in games:
        for _ in range(plays):
            episodes.append(play(act, game, rng.getrandbits(32), max_steps, greedy))
            progress("evaluating", len(episodes), len(games) * plays)
    return episodes


def means(episodes: Sequence[Episode]) -> tuple[float, float]:
    """The mean reward and steps."""
    return fmean(episode.reward for episode in episodes), fmean(episode.steps for episode in episodes)
