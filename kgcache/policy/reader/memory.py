"""What the reader keeps of an episode: its goal, what it read, its map, and what it did to each thing."""

from collections.abc import Sequence
from typing import Annotated, Any
from zlib import crc32

from msgspec import Meta, Struct

from kgcache.policy import memory
from kgcache.policy.reader import atlas
from kgcache.policy.reader.commands import READ_CHARS, Command, parse
from kgcache.policy.reader.prose import title
from kgcache.policy.step import Step

_NOTE_CHARS, _NOTES, _NOTES_A_VERB, _VERBS, _THINGS = 1_000, 8, 2, 6, 256
RETURN = 0.8
"""The staleness of going back to a place: it draws the advice of all its commands, which outweighs any one here."""

Name = Annotated[str, Meta(pattern=r"^\S", max_length=READ_CHARS)]
Verbs = Annotated[tuple[Annotated[str, Meta(max_length=2 * READ_CHARS)], ...], Meta(max_length=_VERBS)]
Place = Annotated[str, Meta(max_length=READ_CHARS)]
Note = Annotated[str, Meta(max_length=_NOTE_CHARS)]
Count = Annotated[int, Meta(ge=0, le=1 << 40)]


class Thing(Struct, array_like=True, gc=False):
    place: Place
    source: str
    """What the command that brought it to light was aimed at, or what it was last used with."""
    done: Verbs = ()
    """The verbs applied to it, the latest last."""
    earned: int = 0
    """The sign of the last reward or penalty for a command that began with it."""
    offered: Verbs = ()
    """The verbs that it admitted alone, just after it was last the aim of a command."""


class Memory(Struct, array_like=True):
    policy: memory.PolicyId = ""
    steps: Count = 0
    waited: Count = 0
    """Steps since the last reward."""
    told: bool = False
    """Does the client send rewards?"""
    last: str = ""
    handled: str = ""
    """The first name of the last command that had several."""
    outcome: str = ""
    """What came of the last command: rewarded, penalised, changed or nothing."""
    state: int = 0
    """A hash of the place and the commands."""
    sight: int = 0
    """A hash of the state, description and inventory."""
    load: int = 0
    """A hash of the inventory."""
    goal: Note = ""
    notes: Annotated[dict[str, Note], Meta(max_length=_NOTES)] = {}
    """The replies to commands that changed nothing, such as reading a recipe."""
    place: Place = ""
    travel: str = ""
    """The verb that last led to another place."""
    map: dict[Place, dict[str, Place]] = {}
    entered: dict[str, Count] = {}
    """The step at which each place was last entered."""
    things: Annotated[dict[Name, Thing], Meta(max_length=_THINGS)] = {}
    tries: dict[int, Count] = {}
    """How often each `key` was played."""

    def advance(self, step: Step, commands: Sequence[Command], played: bool) -> None:
        """Take in a step, which follows `last` if that was `played`."""
        place = title(step.description or "")
        state = key(place, *sorted(command.text for command in commands))
        load = key(*sorted((step.inventory or "")[:_NOTE_CHARS].split()))
        sight = key(str(state), step.description or "", str(load))
        last = parse(self.last)
        self.told |= "reward" in step.model_fields_set
        if played:
            self._record(last, step, changed=sight != self.sight)
        if place != self.place:
            self.entered[place] = self.steps
            if played and place and self.place:
                self.travel = last.verb
                atlas.note_move(self.map, self.place, last, place)
        if place:
            atlas.note_ways(self.map, place, commands, self.travel)
        self.place, self.state, self.sight, self.load = place, state, sight, load
        self.goal = (step.goal or self.goal)[:_NOTE_CHARS]
        for command in commands:
            for name in command.names:
                if name not in self.things:
                    self.things[name] = Thing(place, last.last)
        if aim := self.things.get(last.last):
            aim.offered = tuple(sorted({c.verb for c in commands if c.names == (last.last,)}))[:_VERBS]
        _forget(self.things, len(self.things) - _THINGS)

    def tried(self, *parts: str) -> int:
        return self.tries.get(key(*parts), 0)

    def staleness(self, command: Command, tried: bool) -> float:
        """How much playing it would be going over old ground: about 1 for each time that it led nowhere."""
        if self.map.get(self.place, {}).get(command.last):
            return RETURN + (tried and self.tried(command.text, self.place, str(self.load)))
        return tried and self.tried(command.text, str(self.sight)) + self.tried("penalised", command.text)

    def encode(self) -> str:
        """A memory that has grown too long forgets the older half of everything."""
        while len(text := memory.seal(self)) > memory.MOST_CHARS:
            tables: tuple[dict[Any, Any], ...] = self.tries, self.things, self.map, self.entered, self.notes
            for table in tables:
                _forget(table, (len(table) + 1) // 2)
            if not any(tables):
                self.last = self.handled = self.place = self.travel = ""
        return text

    def _record(self, command: Command, step: Step, changed: bool) -> None:
        sign = (step.reward > 0) - (step.reward < 0)
        self.steps, self.waited = self.steps + 1, 0 if sign > 0 else self.waited + 1
        self.outcome = ("changed" if changed else "nothing", "rewarded", "penalised")[sign]
        keys = [key(command.text), *(key(command.text, str(then)) for then in (self.state, self.sight))]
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
            if len(alike) >= _NOTES_A_VERB:
                del self.notes[alike[0]]
            self.notes[command.text] = step.observation[:_NOTE_CHARS]
            _forget(self.notes, len(self.notes) - _NOTES)


def key(*parts: str) -> int:
    return crc32("\n".join(parts).encode(errors="replace"))


def _forget(table: dict[Any, Any], count: int) -> None:
    if count > 0:
        for oldest in list(table)[:count]:
            del table[oldest]
