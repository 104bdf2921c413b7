"""The Z-machine that runs a story, driven as TextWorld drives it but without its bookkeeping."""

import re
import threading
import warnings
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

_SETUP = "tw-extra-infos moves", "tw-extra-infos score", "tw-trace-actions"
_TRACE = re.compile(r"\[([^]]+)\]\n?")
_COUNTERS = re.compile(r"<(?:score|moves)>\n.*?</(?:score|moves)>", re.DOTALL)


class Reply(NamedTuple):
    text: str
    reward: int = 0
    events: tuple[str, ...] = ()  # the actions that succeeded
    moves: int = 0  # a command that is not understood takes no turn


class Interpreter:
    def __init__(self, story: Path) -> None:
        import jericho

        with warnings.catch_warnings(action="ignore", category=jericho.UnsupportedGameWarning):
            self._frotz = jericho.FrotzEnv(str(story), seed=1)
        opening, _ = self._frotz.reset()
        self._score = 0
        self._history: list[str] = []
        self.opening = Reply(opening, sum(self.send(line).reward for line in _SETUP))
        self._start, self._history = self._save(), []

    def reach(self, history: list[str]) -> None:
        """Be where these commands lead from the start, sending as few of them as can be."""
        if history[: len(self._history)] != self._history:
            self._restore(self._start)
            self._history = []
        for command in history[len(self._history) :]:
            self.send(command)

    def send(self, command: str) -> Reply:
        self._history.append(command)
        raw = self._frotz.step(command)[0]
        before = self._score
        if score := re.search(r"<score>\n(-?\d+)", raw):
            self._score = int(score[1])
        traced = [tag.lower() for tag in _TRACE.findall(raw) if "(" not in tag]
        events = tuple(tag.removesuffix(" - succeeded") for tag in traced if tag.endswith(" - succeeded"))
        return Reply(_TRACE.sub("", _COUNTERS.sub("", raw)), self._score - before, events, int(bool(score)))

    def peek(self, command: str) -> Reply:
        """The reply to a command, which is then undone."""
        saved = self._save()
        reply = self.send(command)
        self._restore(saved)
        self._history.pop()
        return reply

    def _save(self) -> tuple[object, int]:
        return self._frotz.get_state(), self._score

    def _restore(self, saved: tuple[object, int]) -> None:
        state, self._score = saved
        self._frotz.set_state(state)


def interpreter_at(story: Path, history: list[str]) -> Interpreter:
    """This thread's interpreter of the story, after these commands."""
    interpreter = _interpreter(story, threading.get_ident())
    interpreter.reach(history)
    return interpreter


@lru_cache(maxsize=128)  # each takes 1.6 MB, and 12 ms to start
def _interpreter(story: Path, thread: int) -> Interpreter:
    return Interpreter(story)
