"""Play games with any policy, local or remote, and say how it went. Nothing here needs torch."""

import random
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

from msgspec import Struct

from kgcache.policy.game import Playable, Turn, close, over
from kgcache.policy.step import Decision, Step
from kgcache.policy.transcripts import Move, Transcript
from kgcache.progress import Progress, silent
from kgcache.validation import validated


class Episode(Struct, frozen=True):
    game: str
    reward: float
    """The share of the game's full score."""
    steps: int

    @classmethod
    def ending(cls, game: Playable, turn: Turn, steps: int) -> "Episode":
        return cls(game.name, turn.score / (turn.max_score or 1), steps)


def step_of(turn: Turn, **fields: Any) -> Step:
    """What an agent is told of a turn. It is not told the score."""
    texts = {name: getattr(turn, name) or None for name in ("goal", "description", "inventory")}
    seen = {"observation": turn.observation, "commands": list(turn.commands), "reward": turn.reward}
    return validated(Step, texts | seen | fields)


def play(
    act: Callable[[Step], Decision], game: Playable, seed: int, max_steps: int = 50, greedy: bool = False
) -> Transcript:
    turn, memory, policy, moves = game.reset(), None, "", list[Move]()
    goal = turn.goal
    while len(moves) < max_steps and not over(turn):
        decision = act(step_of(turn, memory=memory, greedy=greedy, seed=seed))
        seen, turn, memory, policy = turn, game.step(decision.command), decision.memory, decision.policy
        texts = seen.observation, seen.description, seen.inventory
        moves.append(Move(*texts, seen.commands, decision.command, turn.reward))
    close(game)
    reward = Episode.ending(game, turn, len(moves)).reward
    won = reward >= 1 if turn.won is None else turn.won
    return Transcript(game.name, policy, goal, reward, won, moves)


def evaluate(
    act: Callable[[Step], Decision],
    games: Sequence[Playable],
    plays: int = 5,
    seed: int = 0,
    *,
    max_steps: int = 50,
    greedy: bool = False,
    progress: Progress = silent,
    record: Callable[[Transcript], object] | None = None,
) -> list[Episode]:
    """The paper's protocol: play each game `plays` times, sampling over all admissible commands."""
    rng = random.Random(seed)
    episodes = []
    for game in games:
        for _ in range(plays):
            transcript = play(act, game, rng.getrandbits(32), max_steps, greedy)
            episodes.append(Episode(game.name, transcript.reward, len(transcript.moves)))
            if record:
                record(transcript)
            progress("evaluating", len(episodes), len(games) * plays)
    return episodes


def means(episodes: Sequence[Episode]) -> tuple[float, float]:
    """The mean reward and steps."""
    return fmean(episode.reward for episode in episodes), fmean(episode.steps for episode in episodes)
