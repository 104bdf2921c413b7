"""The Z-machine that runs a story, driven as TextWorld drives it but without its bookkeeping."""

import re
import warnings
from pathlib import Path
from typing import NamedTuple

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
        setup = [
            self.send(line) for line in ("tw-extra-infos moves", "tw-extra-infos score", "tw-trace-actions")
        ]
        self.opening = Reply(opening, sum(reply.reward for reply in setup))
        self._start = self._frotz.get_state(), self._score

    def restart(self) -> None:
        state, self._score = self._start
        self._frotz.set_state(state)

    def send(self, command: str) -> Reply:
        raw = self._frotz.step(command)[0]
        before = self._score
        if score := re.search(r"<score>\n(-?\d+)", raw):
            self._score = int(score[1])
        traced = [tag.lower() for tag in _TRACE.findall(raw) if "(" not in tag]
        events = tuple(tag.removesuffix(" - succeeded") for tag in traced if tag.endswith(" - succeeded"))
        return Reply(_TRACE.sub("", _COUNTERS.sub("", raw)), self._score - before, events, int(bool(score)))

    def peek(self, command: str) -> Reply:
        """What `look` or `inventory` would say, without the prompt. It takes no turn."""
        state = self._frotz.get_state()
        text = self.send(command).text
        self._frotz.set_state(state)
        return Reply(text.rpartition("\n>")[0].strip())
