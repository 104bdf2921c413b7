"""From a step and the memory to what the networks see. No feature is written for any game.

A command is scored in one or more *rows*, and takes the best. A row is a sum of *parts*, each a bag of named
facts about one role: the verb, the `thing` that it handles, the `target` that it is aimed at. A command with one
name has a further row for each thing in hand ("open wardrobe", for the coat), and a way out has rows for each
place that it leads to.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from kgcache.policy.reader import atlas
from kgcache.policy.reader.briefing import Briefing, crossed, status_of
from kgcache.policy.reader.commands import Command, is_named_for, kind_of, parse
from kgcache.policy.reader.memory import Memory, Thing
from kgcache.policy.reader.prose import Facts, Prose
from kgcache.policy.step import Step

Part = tuple[str, Facts]
"""A role and its facts. Its features are named "ROLE: FACT"."""

_HELD, _PLACES, _ROWS = 6, 16, 4_096
"""The most things in hand and places that get rows, and the rows after which a command gets only one."""
_LYING = 48
_UNSEEN = Thing("", "")


class View(NamedTuple):
    state: list[Part]
    """Added to every row."""
    parts: list[Part]
    rows: list[tuple[int, ...]]
    """Into `parts`."""
    starts: list[int]
    """Each command's first row."""
    staleness: list[float]


class Scene:
    """One step. `identity` gives the words and classes of what is handled or spoken of, which training may hide."""

    def __init__(
        self,
        prose: Prose,
        briefing: Briefing,
        memory: Memory,
        step: Step,
        commands: Sequence[Command],
        identity: Callable[[str], Facts],
    ) -> None:
        self._prose, self._briefing, self._memory, self._identity = prose, briefing, memory, identity
        self._commands = [(command, memory.tried(command.text)) for command in commands]
        self._last = parse(memory.last)
        description, inventory = step.description or "", prose.read(step.inventory or "")
        observation = "" if description and description in step.observation else step.observation
        self._texts = (
            ("room", prose.read(description)),
            ("seen", prose.read(observation)),
            ("hand", inventory),
        )
        self._parts: dict[Part, int] = {}
        self._named: dict[tuple[str, str], tuple[int, int]] = {}

        self._verbs: dict[str, set[str]] = defaultdict(set)
        for command in commands:
            self._verbs[command.first].add(command.verb)
        self._held = [name for name in self._verbs if name and inventory.around("hand", name)][:_HELD]
        if not inventory.clauses and memory.handled in memory.things:
            self._held = [memory.handled]  # the best guess, in a game that does not tell
        self._kinds, self._kin = Counter[str](), Counter[tuple[str, str]]()
        self._status: dict[str, Facts] = {}
        self._lying: dict[str, set[str]] = defaultdict(set)
        """By place or source, the status of what was seen there."""
        self._met = set[tuple[int, int]]()
        for name, thing in memory.things.items():
            self._note(name, thing)

    def view(self) -> View:
        memory, rows, starts = self._memory, list[tuple[int, ...]](), []
        hands = [(name, self._name("thing", name)) for name in self._held]
        journeys = self._journeys()
        for command, tried in self._commands:
            starts.append(len(rows))
            row = self._row(command, tried)
            ahead = journeys.get(command.last) if len(rows) < _ROWS else None
            if ahead:
                for place, parts in ahead:
                    rows.append(row + parts)
                    rows += (row + parts + thing + self._link("at", name, place) for name, thing in hands)
                continue
            rows.append(row)
            if len(command.names) == 1 and command.first not in self._held and len(rows) < _ROWS:
                rows += (
                    row + thing + self._link("with", name, command.last, "goal") for name, thing in hands
                )
        staleness = [memory.staleness(command, bool(tried)) for command, tried in self._commands]
        return View(self._state(memory), list(self._parts), rows, starts, staleness)

    def _note(self, name: str, thing: Thing) -> None:
        self._kinds[kind_of(name)] += 1
        for verb in thing.done:
            self._kin[kind_of(name), verb] += 1
        roles, clauses = self._briefing.about(name)
        if roles:
            self._met |= clauses
            self._status[name] = status = status_of(roles, thing.done, name in self._held)
            if name not in self._held:
                self._lying[thing.place].update(status)
                self._lying[thing.source].update(status)

    def _state(self, memory: Memory) -> list[Part]:
        progress = (
            f"after {self._last.verb}",
            memory.outcome,
            f"waited {_some(memory.waited)}",
            "told" if memory.told or not memory.steps else "no rewards",
            f"holding {len(self._held)}",
            f"unexplored {any(not end for ways in memory.map.values() for end in ways.values())}",
            *("unexplored here" for _ in atlas.unexplored(memory.map, memory.place)[:1]),
            *(f"no {source}" for source, text in self._texts if not text.clauses),
        )
        # What a note speaks of and has not been seen yet, such as an ingredient.
        unmet = [
            (f"unmet in {source}", ("clause", *clause.facts))
            for number, (source, text) in enumerate(self._briefing.texts)
            for at, clause in enumerate(text.clauses[:32])
            if number and (number, at) not in self._met
        ]
        statuses = [("known", status) for status in dict.fromkeys(self._status.values())]
        return [
            ("goal", self._briefing.goal),
            ("now", progress),
            ("here", self._prose.title(memory.place)),
            *statuses,
            *unmet,
        ]

    def _row(self, command: Command, tried: int) -> tuple[int, ...]:
        memory, (text, verb, names) = self._memory, command
        facts: Facts = (verb,)
        if tried:
            outcomes = [outcome for outcome in ("rewarded", "penalised") if memory.tried(outcome, text)]
            here = memory.tried(text, str(memory.state))
            facts += (
                f"tried {_some(tried)}",
                f"tried here {_some(here)}",
                f"{verb} was {'+'.join(outcomes) or 'tried'}",
            )
        if names and (roles := self._briefing.about(names[0])[0]):
            lead = f"<{verb.partition(' ')[0]}"
            facts += tuple(f"as {role.rpartition(' ')[0]} says" for role in roles if role.endswith(lead))
        row: tuple[int, ...] = (self._part("verb", facts),)
        if names:
            row += self._name("target", names[-1])
        if len(names) > 1:
            row += self._name("thing", names[0]) + self._link("with", names[0], names[-1])
            if is_named_for(names[-1], names[0]):
                row += (self._part("with", ("its namesake@0",)),)
            for name in names[1:-1] if len(self._parts) < _ROWS else ():
                row += self._name("other", name)
        return row

    def _name(self, role: str, name: str) -> tuple[int, int]:
        if (parts := self._named.get((role, name))) is None:
            parts = self._part(role, self._what(name, role)), self._part(f"{role} is", self._situation(name))
            self._named[role, name] = parts
        return parts

    def _what(self, name: str, role: str = "target") -> Facts:
        expendable = role == "thing" or self._briefing.about(name)[0]
        return (self._identity if expendable else self._prose.identity)(kind_of(name))

    def _situation(self, name: str) -> Facts:
        thing, kind = self._memory.things.get(name, _UNSEEN), kind_of(name)
        facts = [f"can {verb}" for verb in sorted(self._verbs.get(name, ()))[:16]]
        facts += self._briefing.about(name)[0]
        facts += self._status.get(name, ())
        if thing.done:
            facts += (f"last {thing.done[-1]}", f"earned {thing.earned}", *(f"did {v}" for v in thing.done))
        facts += [f"left {verb} untried" for verb in thing.offered if verb not in thing.done]
        if kind != name:
            facts.append(f"one of {_some(self._kinds[kind])}")
            counts = ((verb, n - (verb in thing.done)) for (of, verb), n in self._kin.items() if of == kind)
            facts += (f"kin did {verb} {_some(count)}" for verb, count in counts if count)
        if name in self._last.names:
            facts.append("just named")
        if name in self._lying:
            facts += (f"yields {fact}" for fact in sorted(self._lying[name])[:_LYING])
        for source, text in self._texts:
            facts += text.around(source, name)
        return tuple(facts)

    def _journeys(self) -> dict[str, list[tuple[str, tuple[int, ...]]]]:
        """By way out, each place that it leads to and that place's parts."""
        memory = self._memory
        journeys: dict[str, list[tuple[str, tuple[int, ...]]]] = defaultdict(list)
        for way in atlas.unexplored(memory.map, memory.place):
            journeys[way].append(("", (self._part("journey", ("unexplored",)),)))
        for place, (way, distance) in list(atlas.routes(memory.map, memory.place).items())[:_PLACES]:
            since = memory.steps - memory.entered.get(place, 0)
            facts = (
                f"distance {min(distance, 6)}",
                f"unexplored {bool(atlas.unexplored(memory.map, place))}",
                f"left {_some(since)}",
                f"entered since reward {since < memory.waited}",
                *sorted(self._lying.get(place, ()))[:_LYING],
            )
            there = (name for name, t in memory.things.items() if t.place == place and not t.done)
            heads = tuple(sorted({f"{kind_of(name).rpartition(' ')[2]}@0" for name in there}))
            parts = (
                self._part("journey", facts),
                self._part("to", self._prose.title(place)),
                self._part("has", heads),
            )
            journeys[way].append((place, parts))
        return journeys

    def _link(self, how: str, thing: str, other: str, source: str = "") -> tuple[int, ...]:
        """Whether a thing was tried `with` a target or `at` a place, and the two paired as a `source` has it."""
        link: tuple[int, ...] = ()
        if self._memory.things.get(thing, _UNSEEN).done and (tried := self._memory.tried(how, thing, other)):
            link = (self._part(how, (f"tried {_some(tried)}", "tried")),)
        if other and (roles := self._briefing.about(thing)[0]):
            facts = self._what(other) if how == "with" else self._prose.title(other)
            if pairs := crossed(roles, facts, source):
                link += (self._part(how, pairs),)
        return link

    def _part(self, role: str, facts: Facts) -> int:
        return self._parts.setdefault((role, facts), len(self._parts))


def _some(count: int) -> int:
    """A count on a coarse scale: 0, 1, 2, 4, 8, 16."""
    return min(count and 1 << count.bit_length() - 1, 16)
