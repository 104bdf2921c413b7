"""The expert that DAgger asks what to do next, from wherever the learner has got to.

It knows one walkthrough's plan and nothing else of the game. It works by means-ends analysis: play a milestone that is
due, or else fetch what one needs, or else open or go to what is in the way, or else travel.
"""

from collections.abc import Iterable, Sequence
from typing import Protocol

from kgcache.policy.game import Playable, Turn, close, over
from kgcache.policy.reader import navigation
from kgcache.policy.reader.commands import Command, head_of, kind_of, parse
from kgcache.policy.reader.texts import title
from kgcache.policy.training.walkthrough import Hands, Location, Milestone, Plan, Verbs, changed, won


class Expert(Protocol):
    """It serves one episode."""

    def advise(self) -> set[str]:
        """Admissible commands, any of which will do. There are none if it is lost."""

    def aims(self) -> list[Command]:
        """The commands that it is working towards."""

    def watch(self, text: str, turn: Turn) -> bool:
        """Note which command was played and what followed, and say whether it had any effect."""


class Script:
    """An expert that can only repeat a list of commands, so the learner must not deviate from it."""

    def __init__(self, commands: Sequence[str]) -> None:
        self._left = list(reversed(commands))

    def advise(self) -> set[str]:
        return set(self._left[-1:])

    def aims(self) -> list[Command]:
        return []

    def watch(self, text: str, turn: Turn) -> bool:
        del self._left[-1:]
        return True


class Teacher:
    """Numbered things of one kind stand in for each other, until one of them has been used."""

    def __init__(self, plan: Plan, verbs: Verbs, turn: Turn) -> None:
        self._plan, self._verbs, self._hands = plan, verbs, Hands(turn)
        self._pending = dict(enumerate(plan.milestones))
        self._used: dict[str, str] = {}
        """The thing that was used in place of each of the walkthrough's."""
        self._placed: dict[str, int] = {}
        """The milestone that put each thing where it belongs."""
        self._lying = dict(plan.things)
        """Where each thing is known to lie."""
        self._seen: set[str] = set()
        """The things that the learner could have fetched at some point."""
        self._capacity = float("inf") if turn.inventory else 1
        self._last = parse("")
        self._futile: set[str] = set()
        """The commands that have had no effect since the last one that did."""
        self._map: navigation.Map = {place: dict(exits) for place, exits in plan.map.items()}
        self._doors: dict[str, set[str]] = {}
        """For each place, the commands that would open its closed doors."""
        self._see(turn)

    def aims(self) -> list[Command]:
        return [milestone.command for milestone in self._ready()]

    def advise(self) -> set[str]:
        ready = self._ready()
        due = [milestone for milestone in ready if not self._missing(milestone)]
        playable = {
            c.text for c in self._commands for milestone in due if self._matches(c, milestone.command)
        }
        wanted, spare = self._to_fetch(ready, due)
        if not playable and self._is_withheld(wanted):
            self._capacity = len(self._hands.held)
            wanted, spare = self._to_fetch(ready, due)
        sources = self._sources(wanted)
        if len(self._hands.held) < self._capacity:
            playable |= {
                c.text for c in self._fetching() if any(self._stands_for(c.first, w) for w in wanted)
            }
        elif not playable and any(source.place == self._place for source in sources):
            playable = self._releasing(spare)
        locations = [*map(self._location, due), *sources]
        return playable or self._approach(locations, wanted) or self._travel(locations)

    def watch(self, text: str, turn: Turn) -> bool:
        command, before, start, held = parse(text), self._turn, self._place, self._hands.held
        effective = bool(turn.reward) or changed(before, turn)
        number = self._fulfilled_by(command, turn)
        self._hands.see(command, turn)
        fetched, released = self._hands.held - held, held - self._hands.held

        if number is not None and (effective or self._pending[number].silent or len(command.names) > 1):
            self._bind(self._pending.pop(number).command, command)
            self._placed |= dict.fromkeys(released & {command.first}, number)
            effective = True
        elif any(m.fetches and self._matches(command, m.command) for m in self._ready()):
            effective = False  # It was another thing of the kind than the one that earns the reward.
        for name in fetched & self._placed.keys():  # The learner has undone a milestone.
            milestone = self._plan.milestones[undone := self._placed.pop(name)]
            if turn.reward < 0 or not milestone.rewarded:
                self._pending[undone] = milestone
        if command.verb in self._verbs.fetch and not effective and held and command.first not in held:
            self._capacity = len(held)
        if start and (end := title(turn.description)) not in (start, ""):
            self._verbs.travel.add(command.verb)
            navigation.note_move(self._map, start, command, end)

        self._futile = set() if effective else self._futile | {text}
        self._last = command
        self._see(turn)
        if command.first in released and any(c.first == command.first for c in self._fetching()):
            self._verbs.release.add(command.verb)
            self._lying[command.first] = Location(self._place, frozenset(command.names[1:]))
        return effective

    def _see(self, turn: Turn) -> None:
        self._turn, self._place = turn, title(turn.description)
        self._commands = commands = [parse(text) for text in turn.commands if text not in self._futile]
        for verb in sorted(self._verbs.travel):
            navigation.note_exits(self._map, self._place, commands, verb)
        self._doors[self._place] = {
            c.text for c in commands if c.verb in self._verbs.unblock and head_of(c.last) in self._verbs.doors
        }
        for command in self._fetching():
            self._seen.add(command.first)
            self._lying.setdefault(command.first, Location(self._place, frozenset(command.names[1:])))

    def _ready(self) -> list[Milestone]:
        return [m for m in self._pending.values() if self._pending.keys().isdisjoint(m.after)]

    def _missing(self, milestone: Milestone) -> set[str]:
        return {need for need in milestone.needs if not self._in_hand([need])}

    def _in_hand(self, needs: Iterable[str]) -> set[str]:
        return {name for need in needs for name in self._hands.held if self._stands_for(name, need)}

    def _to_fetch(self, ready: list[Milestone], due: list[Milestone]) -> tuple[set[str], set[str]]:
        """The things to fetch next, and those in hand that may be put down to make room."""
        held = self._hands.held
        spare = set(held) - self._in_hand(need for m in self._pending.values() for need in m.needs)
        if len(held) >= self._capacity:
            if due and not spare:
                return set(), set()
            if not spare:  # Working on the milestones that lack the least ensures that no exchange is undone.
                fewest = min((len(self._missing(milestone)) for milestone in ready), default=0)
                ready = [milestone for milestone in ready if len(self._missing(milestone)) == fewest]
                spare = {name for milestone in ready for name in held - self._in_hand(milestone.needs)}
        elif any(self._in_hand(m.needs) and len(m.needs) > 1 for m in ready):
            fewest = min(len(self._missing(milestone)) for milestone in ready)
            ready = [milestone for milestone in ready if len(self._missing(milestone)) == fewest]
        return {need for milestone in ready for need in self._missing(milestone)}, spare

    def _sources(self, wanted: set[str]) -> list[Location]:
        """Where to fetch things from. One that the learner has seen is preferred to one that only the plan knows."""
        sources = []
        for need in wanted:
            names = [
                name for name in self._lying if self._stands_for(name, need) and name not in self._hands.held
            ]
            sources += [self._lying[name] for name in [name for name in names if name in self._seen] or names]
        return sources

    def _location(self, milestone: Milestone) -> Location:
        """Any target of the same kind will do, until one has been used."""
        (place, near), target = milestone.location, milestone.command.last
        if target not in near:
            return milestone.location
        return Location(place, frozenset(c.last for c in self._commands if self._is_target(c.last, target)))

    def _fetching(self) -> list[Command]:
        return [c for c in self._commands if c.verb in self._verbs.fetch and c.first not in self._hands.held]

    def _releasing(self, names: set[str]) -> set[str]:
        return {c.text for c in self._commands if c.first in names and c.verb in self._verbs.release}

    def _revealing(self) -> list[Command]:
        return [c for c in self._commands if c.verb in self._verbs.reveal and len(c.names) == 1]

    def _approach(self, locations: list[Location], wanted: set[str]) -> set[str]:
        near = {name for place, names in locations if place == self._place for name in names}
        # The learner cannot know where things are, so it should look inside whatever it has just gone to.
        searching = any(not any(self._stands_for(name, need) for name in self._seen) for need in wanted)
        inside = {c.text for c in self._revealing() if c.names == self._last.names and c != self._last}
        if inside and self._last.verb in self._verbs.reveal and (searching or self._last.last in near):
            return inside
        return {command.text for command in self._revealing() if command.last in near}

    def _travel(self, locations: list[Location]) -> set[str]:
        """Head for the nearest known place with something to do. If there is none, explore."""
        places = {location.place for location in locations} - {self._place}
        routes = navigation.routes(self._map, self._place)
        doors = self._doors[self._place]
        if not places or (doors and not places <= routes.keys()):
            return doors if places else set()
        exits = [route.exit for place, route in routes.items() if place in places][:1]
        if not exits:
            further = [
                r.exit for p, r in routes.items() if navigation.unexplored(self._map, p) or self._doors.get(p)
            ]
            exits = navigation.unexplored(self._map, self._place) or further[:1]
        unblocked = self._last if self._last.verb in self._verbs.unblock else None
        if unblocked and unblocked.last in exits:
            exits = [unblocked.last]
        verbs = self._verbs.travel | self._verbs.unblock
        return {
            c.text for c in self._commands if c.last in exits and c.verb in verbs and c != unblocked
        } or doors

    def _is_withheld(self, wanted: set[str]) -> bool:
        """Is a wanted thing within reach, and yet nothing can be fetched? Then the hands are full."""
        closed = {command.last for command in self._revealing()}
        in_reach = any(place == self._place and not near & closed for place, near in self._sources(wanted))
        return in_reach and bool(self._hands.held) and not self._fetching()

    def _stands_for(self, name: str, wanted: str) -> bool:
        if wanted in self._used:
            return name == self._used[wanted]
        if wanted == kind_of(wanted):  # An engine may leave out the number of the thing in hand.
            return name == wanted or (kind_of(name) == wanted and name in self._used.values())
        return kind_of(name) == kind_of(wanted) and name not in self._used.values()

    def _is_target(self, name: str, wanted: str) -> bool:
        return name == self._used[wanted] if wanted in self._used else kind_of(name) == kind_of(wanted)

    def _matches(self, command: Command, wanted: Command) -> bool:
        if command.verb != wanted.verb or len(command.names) != len(wanted.names):
            return False
        others = zip(command.names[1:], wanted.names[1:], strict=True)
        same_thing = not wanted.names or self._stands_for(command.first, wanted.first)
        return same_thing and all(self._is_target(name, other) for name, other in others)

    def _fulfilled_by(self, command: Command, turn: Turn) -> int | None:
        """The pending milestone that a command carries out. A reward shows that another way was as good."""
        ready = self._ready()
        for number, m in self._pending.items():
            in_turn = m in ready and (not m.rewarded if m.fetches else not self._missing(m))
            if (in_turn or turn.reward > 0) and self._matches(command, m.command):
                return number
        rewarded = {number: m for number, m in self._pending.items() if m.rewarded and turn.reward > 0}
        fetches = command.verb in self._verbs.fetch
        if any(self._stands_for(command.first, need) for m in self._plan.milestones for need in m.needs):
            alike = (n for n, m in rewarded.items() if self._stands_for(command.first, m.command.first))
            return next((number for number in alike if rewarded[number].fetches == fetches), None)
        return next((number for number, m in rewarded.items() if m.command.verb == command.verb), None)

    def _bind(self, wanted: Command, played: Command) -> None:
        self._used.setdefault(wanted.first, played.first)
        if len(wanted.names) > 1 and kind_of(wanted.last) == kind_of(played.last):
            self._used.setdefault(wanted.last, played.last)


def wins_alone(game: Playable, plan: Plan, verbs: Verbs, max_steps: int) -> bool:
    """Let the teacher play a game by itself. It takes turns among the commands that it finds equally good."""
    turn = game.reset()
    teacher = Teacher(plan, verbs, turn)
    for step in range(max_steps):
        if over(turn) or not (advice := sorted(teacher.advise())):
            break
        teacher.watch(command := advice[step % len(advice)], turn := game.step(command))
    close(game)
    return won(turn)
