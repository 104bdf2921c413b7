"""What the reader keeps of an episode: its goal, its notes, its map, and what it did to each thing."""

from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct

from kgcache import limits
from kgcache.policy import memory
from kgcache.policy.reader import navigation
from kgcache.policy.reader.commands import Command, key, kind_of, parse
from kgcache.policy.reader.texts import title
from kgcache.policy.step import Step

_NOTES, _NOTES_FOR_A_VERB, _VERBS, _THINGS, _ATTEMPTS = 8, 2, 6, 256, 32
_GOING_BACK = 0.8
"""Going back to a known place counts as this much of a repeat. Such a command is scored once for every place that
it leads to and takes the best, so it would otherwise outbid the commands that act here."""

Name = Annotated[str, Meta(pattern=r"^\S")]
Verbs = Annotated[tuple[str, ...], Meta(max_length=_VERBS)]
Count = Annotated[int, Meta(ge=0, le=1 << 40)]


class Thing(Struct, array_like=True, gc=False):
    place: str
    source: str
    """The target of the command that revealed it, or what it was last used with."""
    done: Verbs = ()
    """The verbs that were applied to it, in order of their last use."""
    earned: int = 0
    """The sign of the last reward or penalty for a command that handled it."""
    offered: Verbs = ()
    """The verbs that could take it as their only name, just after it was last a command's target."""


class Attempt(Struct, array_like=True, frozen=True, gc=False):
    """A command was played that could have completed a task, and the game went on."""

    thing: str
    target: str
    done: Verbs


class Memory(Struct, array_like=True):
    """Released memories must still be read, so a new field goes at the end."""

    policy: memory.PolicyId = ""
    steps: Count = 0
    waited: Count = 0
    """The steps since the last reward."""
    told: bool = False
    """Whether the client sends rewards."""
    last: str = ""
    """The last command."""
    handled: str = ""
    """The first name of the last command that had several."""
    outcome: str = ""
    """What came of the last command: rewarded, penalised, changed or nothing."""
    state: int = 0
    """A hash of the place and the commands."""
    sight: int = 0
    """A hash of the state, the description and the inventory."""
    load: int = 0
    """A hash of the inventory."""
    goal: Annotated[str, Meta(max_length=limits.GOAL_CHARS)] = ""
    notes: Annotated[dict[str, str], Meta(max_length=_NOTES)] = {}
    """The latest replies to commands that changed nothing, such as reading a recipe."""
    place: str = ""
    travel: str = ""
    """The verb that last led to another place."""
    map: navigation.Map = {}
    entered: dict[str, Count] = {}
    """The step at which each place was last entered."""
    things: Annotated[dict[Name, Thing], Meta(max_length=_THINGS)] = {}
    tries: dict[int, Count] = {}
    """How often each `key` was played."""
    attempts: Annotated[list[Attempt], Meta(max_length=_ATTEMPTS)] = []
    overflowed: bool = False
    """Whether anything has been forgotten for lack of room."""

    def advance(self, step: Step, commands: Sequence[Command], played: bool) -> None:
        """Take in a step. If `played` is set, it is the result of the command `last`."""
        place = title(step.description or "")
        state = key(place, *sorted(step.commands))
        load = key(*sorted((step.inventory or "").split()))
        sight = key(str(state), step.description or "", str(load))
        last = parse(self.last)
        self.told |= "reward" in step.model_fields_set
        if played:
            self._record(last, step, changed=sight != self.sight)
        if place != self.place:
            self.entered[place] = self.steps
            if played and place and self.place:
                self.travel = last.verb
                navigation.note_move(self.map, self.place, last, place)
        if place:
            navigation.note_exits(self.map, place, commands, self.travel)
        self.place, self.state, self.sight, self.load = place, state, sight, load
        self.goal = step.goal or self.goal
        things = self.things
        for command in commands:
            for name in command.names:
                if name not in things:
                    things[name] = Thing(place, last.last)
        if target := things.get(last.last):
            alone = (last.last,)
            target.offered = tuple(sorted({c.verb for c in commands if c.names == alone}))[:_VERBS]
        self.overflowed |= _forget(things, len(things) - _THINGS)

    def note_attempt(self) -> None:
        """Note that the last command, with the thing that was last handled, did not end the game."""
        if thing := self.things.get(self.handled):
            attempt = Attempt(self.handled, kind_of(parse(self.last).last), thing.done)
            self.attempts = [*(other for other in self.attempts if other != attempt), attempt][-_ATTEMPTS:]

    def tried(self, *parts: str) -> int:
        return self.tries.get(key(*parts), 0)

    def repeats(self, command: Command, tried: bool) -> float:
        """How often a command has already been played in this situation, or has been penalised in any."""
        if (exits := self.map.get(self.place)) and exits.get(command.last):
            return _GOING_BACK + (tried and self.tried(command.text, self.place, str(self.load)))
        return tried and self.tried(command.text, str(self.sight)) + self.tried("penalised", command.text)

    def encode(self) -> str:
        """A memory that has grown past its limit forgets the older half of everything but the goal."""
        while len(text := memory.seal(self)) > limits.MEMORY_BYTES:
            self.overflowed = True
            tables: tuple[dict[Any, Any], ...] = self.tries, self.things, self.map, self.entered, self.notes
            for table in tables:
                _forget(table, (len(table) + 1) // 2)
            del self.attempts[: (len(self.attempts) + 1) // 2]
            if not any(tables):
                self.last = self.handled = self.place = self.travel = ""
        return text

    def _record(self, command: Command, step: Step, changed: bool) -> None:
        sign = (step.reward > 0) - (step.reward < 0)
        self.steps, self.waited = self.steps + 1, 0 if sign > 0 else self.waited + 1
        self.outcome = ("changed" if changed else "nothing", "rewarded", "penalised")[sign]
        keys = [command.key, key(command.text, str(self.state)), key(command.text, str(self.sight))]
        if sign:
            keys.append(key(self.outcome, command.text))
        if command.last in self.map.get(self.place, ()):
            keys.append(key(command.text, self.place, str(self.load)))
        if len(command.names) > 1:
            self.handled = command.first
            keys += key("with", command.first, command.last), key("at", command.first, self.place)
        for each in keys:
            self.tries[each] = self.tries.pop(each, 0) + 1

        for number, name in enumerate(command.names):
            if thing := self.things.pop(name, None):
                verb = f"{command.verb} it" if number else command.verb
                thing.done = (*(other for other in thing.done if other != verb), verb)[-_VERBS:]
                if not number:
                    thing.place, thing.earned = self.place, sign or thing.earned
                    thing.source = command.last if len(command.names) > 1 else thing.source
                self.things[name] = thing

        if not changed and step.observation not in (step.description, step.inventory):
            alike = [text for text in self.notes if parse(text).verb == command.verb and text != command.text]
            if len(alike) >= _NOTES_FOR_A_VERB:
                del self.notes[alike[0]]
            self.notes[command.text] = step.observation
            _forget(self.notes, len(self.notes) - _NOTES)


def _forget(table: dict[Any, Any], count: int) -> bool:
    """Delete the `count` oldest entries, and say whether there were any."""
    if count > 0:
        for oldest in list(table)[:count]:
            del table[oldest]
    return count > 0
