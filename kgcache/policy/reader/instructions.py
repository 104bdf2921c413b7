"""What the goal and the notes say about each name. A note is a reply that was worth keeping, such as a recipe."""

from functools import lru_cache
from typing import NamedTuple

from kgcache.policy.reader.commands import kind_of, parse
from kgcache.policy.reader.texts import Facts, Occurrence, Text, TextParser

_OCCURRENCES, _ROLES = 64, 12
"""The most occurrences of a name in one text, and the most roles, that become facts."""
_CROSSED_CLASSES = 3


class Roles(NamedTuple):
    facts: Facts = ()
    """The words on either side of the name, such as "goal <clean" and "goal >in"."""
    clauses: frozenset[tuple[int, int]] = frozenset()
    """The clauses that name it, each as its text's number and its own."""


class Instructions:
    """A name is matched by its spelling. Failing that, it is matched by its concept if `synonyms` is set, and
    against the classes that the goal mentions if `classes` is."""

    def __init__(
        self, parser: TextParser, synonyms: bool, classes: bool, goal: str, notes: tuple[tuple[str, str], ...]
    ) -> None:
        self._parser, self._synonyms, self._classes = parser, synonyms, classes
        self.texts = [("goal", parser.text(goal))]
        self.texts += [(parse(command).verb, parser.text(reply)) for command, reply in notes]
        self.goal = tuple(dict.fromkeys(fact for clause in self.texts[0][1].clauses for fact in clause.facts))
        self.about = lru_cache(512)(self._about)

    def _about(self, name: str) -> Roles:
        roles, clauses = set[str](), set[tuple[int, int]]()
        for number, (source, text) in enumerate(self.texts):
            found = self._find(text, name)
            if not found and self._classes and not number:
                source, found = "goal class", [*text.find_classes(self._parser.meaning(kind_of(name)))]
            for clause, before, after in found:
                roles.update((f"{source} <{before}", f"{source} >{after}"))
                clauses.add((number, clause))
        return Roles(tuple(sorted(roles)[:_ROLES]), frozenset(clauses))

    def _find(self, text: Text, name: str) -> list[Occurrence]:
        for spelling in name, kind_of(name):
            if found := text.find(spelling, _OCCURRENCES):
                return found
        return [*text.find_synonyms(self._parser.meaning(kind_of(name)))] if self._synonyms else []


@lru_cache(1_024)
def status_of(roles: Facts, done: tuple[str, ...], held: bool, every_verb: bool) -> Facts:
    """Join each of a thing's roles with what has been done to it.

    Unless `every_verb` is set, the history lists only verbs that take two names. Picking a thing up and dropping
    it in between would otherwise make each history a new fact.

    >>> status_of(("read <slice",), ("cook with", "take"), held=True, every_verb=False)
    ('read <slice, held, did cook with', 'read <slice, held, last take')
    """
    where = "held" if held else "not held"
    verbs = sorted(verb for verb in done if every_verb or " " in verb)
    histories = (f"did {'+'.join(verbs)}", f"last {done[-1]}") if done else ("untouched",)
    return tuple(f"{role}, {where}, {history}" for role in roles for history in histories)


@lru_cache(1_024)
def crossed(roles: Facts, facts: Facts, source: str) -> Facts:
    """Pair the words before a thing's name with a target's finest classes.

    Without such pairs a network is slow to learn that "fry" goes with the stove and "roast" with the oven.
    """
    finest = [fact for fact in facts if "@" in fact][:_CROSSED_CLASSES] or facts[-1:]
    return tuple(
        f"{role} & {fact}" for role in roles if "<" in role and role.startswith(source) for fact in finest
    )
