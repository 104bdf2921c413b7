"""Record any agent's play in the form that `kgcache train` learns from: JSON Lines, one episode a line."""

import gzip
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from kgclient.batches import Game, is_batched, unwrapped
from kgclient.fields import Texts, as_text, flattened
from kgclient.outcomes import full_score, is_won, stated_win

Found = Mapping[str, Texts]


class _Outcome(NamedTuple):
    """What one game's step returned, besides its observation and info."""

    reward: float
    terminated: bool
    truncated: bool = False


class _Episode:
    def __init__(self, seen: Found, max_score: float | None) -> None:
        self.seen, self.max_score, self.goal = seen, max_score, as_text(seen.get("goal", ""))
        self.moves: list[dict[str, Any]] = []
        self.score, self.won = 0.0, False

    def add(self, action: Any, outcome: _Outcome, info: Mapping[str, Any]) -> None:
        commands = list(flattened(self.seen.get("commands", [])))
        self.score += outcome.reward
        self.won = is_won(stated_win(info), self.score, self.max_score, outcome.terminated, outcome.reward)
        self.moves.append(
            {
                "observation": as_text(self.seen["text"]),
                "description": as_text(self.seen.get("description", "")),
                "inventory": as_text(self.seen.get("inventory", "")),
                "commands": commands,
                "command": _command(action, commands),
                "reward": outcome.reward,
            }
        )


class Recorder:
    """Appends each episode to `path` when it ends, in one write, so that several processes may share the file."""

    def __init__(self, env: Any, path: str | os.PathLike[str]) -> None:
        self._env, self._path = env, Path(path).absolute()
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._append(b"")  # A path that cannot be written should fail now, not after the first episode.
        self._episodes: dict[int, _Episode] = {}
        # TextWorld, and ALFWorld with it, returns the score so far where other engines return the reward.
        self._returns_score = type(unwrapped(env)).__module__.startswith("textworld.")

    def reset(self, games: Sequence[tuple[Game, Found]], mask: Sequence[bool] | None) -> None:
        for row, (game, seen) in enumerate(games):
            if mask is None or mask[row]:
                self._finish(row)
                self._start(row, game, seen)

    def step(self, action: Any, result: Any, games: Sequence[tuple[Game, Found]]) -> None:
        current = [(game, seen) for game, seen in games if not game.is_final]
        # `textworld.start` returns its state, the score and done. Other engines put an info last.
        columns = (action, *(result[1:] if len(result) == 3 else result[1:-1]))
        rows = zip(*columns, strict=True) if is_batched(self._env, current[0][0]) else [columns]
        for row, ((game, seen), (played, reward, *ends)) in enumerate(zip(current, rows, strict=True)):
            episode = self._episodes.get(row)
            if episode is None:
                # A vector resets a finished game at its next step. TextWorld's batch leaves it finished.
                if not any(ends):
                    self._start(row, game, seen)
                continue
            earned = float(reward) - episode.score * self._returns_score
            episode.add(played, _Outcome(earned, *map(bool, ends)), game.info.get("final_info", game.info))
            episode.seen = seen
            if any(ends):
                self._finish(row)
                if "final_obs" in game.info:  # The vector has already reset this game.
                    self._start(row, game, seen)

    def close(self) -> None:
        for row in list(self._episodes):
            self._finish(row)

    def _start(self, row: int, game: Game, seen: Found) -> None:
        self._episodes[row] = _Episode(seen, full_score(self._env, game.info))

    def _finish(self, row: int) -> None:
        episode = self._episodes.pop(row, None)
        if episode and episode.moves:
            record = {
                "game": type(unwrapped(self._env)).__name__,
                "policy": "",
                "goal": episode.goal,
                "reward": episode.score / (episode.max_score or 1),
                "won": episode.won,
                "moves": episode.moves,
            }
            line = f"{json.dumps(record)}\n".encode()
            self._append(gzip.compress(line) if self._path.suffix.lower() == ".gz" else line)

    def _append(self, data: bytes) -> None:
        with self._path.open("ab") as file:
            file.write(data)


def _command(action: Any, commands: list[str]) -> str:
    """An action that is a number stands for the command at that place."""
    if hasattr(action, "__index__") and 0 <= int(action) < len(commands):
        return commands[int(action)]
    return str(action)
