"""A game's rules, instantiated once, and the facts that they change.

TextWorld instantiates its rules afresh at every step, which is most of its cost. A `World` gives the same
admissible commands from a table, and says which of its facts each of the game's texts can depend on.
Agents never see it.
"""

from collections.abc import Container, Iterable, Sequence
from functools import cached_property

import msgspec


class Action(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A rule with its variables filled in. Facts and entities are numbered."""

    command: str
    event: str  # what the story's trace calls it
    needs: tuple[int, ...]
    removes: tuple[int, ...]
    adds: tuple[int, ...]
    entities: tuple[int, ...]
    rivals: tuple[int, ...]  # what else the parser could take a name for: the table lamp, for "table"
    lists: tuple[int, ...]  # the entities whose state and contents the reply can tell


class Rules(msgspec.Struct, frozen=True, dict=True):
    start: tuple[int, ...]
    actions: list[Action]
    subjects: list[int]  # for each fact, its first entity: the apple, of in(apple, fridge)
    holders: list[int]  # and its last, whose state or contents it is
    rooms: dict[int, frozenset[int]]  # for each fact that places the player, the entities on show there
    inventory: int
    quests: list[list[frozenset[int]]]  # each is completed by any one of its sets of facts
    max_score: int

    @cached_property
    def triggers(self) -> dict[int, list[Action]]:
        """Each action under one fact that it needs, so that a step tests few of them."""
        changing = {fact for action in self.actions for fact in action.removes}
        demand = dict.fromkeys(range(len(self.holders)), 0)
        for action in self.actions:
            for fact in action.needs:
                demand[fact] += 1
        triggers: dict[int, list[Action]] = {}
        for action in self.actions:
            rarest = min(changing.intersection(action.needs) or action.needs, key=demand.__getitem__)
            triggers.setdefault(rarest, []).append(action)
        return triggers


class World:
    """The facts at one moment, oldest first: Inform lists a container's contents by when they arrived."""

    def __init__(self, rules: Rules, facts: Sequence[int], quests: Iterable[int]) -> None:
        self._rules, self.facts = rules, facts
        held, triggers = frozenset(facts), rules.triggers
        self.actions = {
            a.command: a for fact in facts for a in triggers.get(fact, ()) if held.issuperset(a.needs)
        }
        self.commands = tuple(sorted(self.actions))
        (self.room,) = held & rules.rooms.keys()
        self.open_quests = [quest for quest in quests if not any(way <= held for way in rules.quests[quest])]

    @classmethod
    def at_start(cls, rules: Rules) -> "World":
        return cls(rules, rules.start, range(len(rules.quests)))

    def after(self, action: Action) -> "World":
        if not action.adds and not action.removes:
            return self
        facts = [fact for fact in self.facts if fact not in action.removes]
        return World(self._rules, [*facts, *action.adds], self.open_quests)

    def rivals(self, action: Action) -> list[int]:
        """Where the action's rivals in sight are, which decides how the parser reads its command."""
        if not action.rivals:
            return []
        seen = {
            entity for other in self.actions.values() for entity in other.entities if entity in action.rivals
        }
        return sorted(fact for fact in self.facts if self._rules.subjects[fact] in seen)

    def about(self, entities: Container[int]) -> list[int]:
        """The facts that a text listing these entities can depend on."""
        holders = self._rules.holders
        return sorted((fact for fact in self.facts if holders[fact] in entities), key=holders.__getitem__)
