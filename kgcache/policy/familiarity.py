"""Notice when a step is unlike anything that a policy was trained on."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache

from kgcache.policy.reader.commands import ARTICLES, LINKS, kind_of, parse, words

_EXAMPLES = 3


class Familiarity:
    """A name or a goal's word is familiar if the policy knows any of its `senses`, which are its words and classes."""

    def __init__(
        self, verbs: Iterable[str], known: Collection[str], senses: Callable[[str], Iterable[str]]
    ) -> None:
        self._verbs = {verb.partition(" ")[0] for verb in verbs}
        self._is_new = lru_cache(2_048)(lambda name: not any(sense in known for sense in senses(name)))
        self._about_command = lru_cache(2_048)(self._command)
        self._about_goal = lru_cache(32)(self._goal)

    def warnings(self, commands: Sequence[str], goal: str) -> Iterator[str]:
        if any(map(self._about_command, commands)):
            parsed = [command for command in map(parse, commands) if command.verb]
            verbs = {command.verb.partition(" ")[0] for command in parsed}
            yield from _if_most("this step's verbs", verbs - self._verbs, verbs)
            names = {kind_of(name) for command in parsed for name in command.names}
            yield from _if_most("the names in this step's commands", [*filter(self._is_new, names)], names)
        yield from self._about_goal(goal)

    def _command(self, text: str) -> bool:
        """Is anything in it new?"""
        command = parse(text)
        verb = command.verb.partition(" ")[0]
        return verb not in self._verbs or any(self._is_new(kind_of(name)) for name in command.names)

    def _goal(self, goal: str) -> list[str]:
        content = set(words(goal)) - ARTICLES - LINKS
        return [*_if_most("the goal's words", [*filter(self._is_new, content)], content)]


def _if_most(what: str, new: Collection[str], everything: Collection[str]) -> Iterator[str]:
    if 2 * len(new) > len(everything):
        examples = ", ".join(repr(word[:40]) for word in sorted(new)[:_EXAMPLES])
        yield f"Most of {what} are new to this policy, such as {examples}. Train one on games like this."
