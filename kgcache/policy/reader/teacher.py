"""Say what to do next from wherever the learner has got to, knowing one walkthrough and nothing of the game."""

from collections.abc import Collection

from kgcache.policy.game import Turn
from kgcache.policy.reader import atlas
from kgcache.policy.reader.commands import Command, kind_of, parse
from kgcache.policy.reader.lesson import Lesson, Milestone, changed
from kgcache.policy.reader.prose import title


class Teacher:
    """For one episode. Numbered things of one kind stand for each other. `reveal` is all the lessons' verbs."""

    def __init__(self, lesson: Lesson, reveal: Collection[str], turn: Turn) -> None:
        self._lesson, self._reveal = lesson, reveal
        self._pending = dict(enumerate(lesson.milestones))
        self._repairs: list[Milestone] = []
        self._standing: dict[str, str] = {}
        """The thing that was used in place of each of the walkthrough's."""
        self._sighted: dict[Command, frozenset[str]] = {}
        self._trail: list[Command] = []
        self._progress = 0
        """The length of the trail at the last milestone."""
        self._futile: set[str] = set()
        self._strays: dict[str, str] = {}
        """The things outside the lesson that were handled, and by which verb first."""
        self._map: atlas.Atlas = {}
        self._going = set(lesson.travel)
        self._see(turn)

    def ready(self) -> list[Milestone]:
        """Those that wait for no other."""
        ready = [m for m in self._pending.values() if self._pending.keys().isdisjoint(m.after)]
        return self._repairs[-1:] or ready

    def advise(self) -> set[str]:
        """Admissible commands, any of which will do. There are none if it is lost."""
        ready = self.ready()
        for advice in (self._reach, self._search, self._prepare, self._unload, self._travel, self._repeat):
            if commands := (advice(ready) & self._admissible.keys()) - self._futile:
                return commands
        return set()

    def watch(self, text: str, turn: Turn) -> bool:
        """Note what was played and what followed. Was it of any effect?"""
        command, before, start = parse(text), self._turn, self._place
        effective = bool(turn.reward) or changed(before, turn)
        number = next((n for n, m in self._pending.items() if self._fulfils(command, m, turn)), None)
        self._trail.append(command)
        if any(self._matches(command, repair.command) for repair in self._repairs):
            self._repairs = [m for m in self._repairs if not self._matches(command, m.command)]
        elif number is not None and (effective or self._pending[number].silent):
            self._bind(self._pending.pop(number).command, command)
            self._progress, effective = len(self._trail), True
        elif effective and title(turn.description) == start:
            self._repair(command, before, turn)
        self._futile = set() if effective else self._futile | {text}
        if start and (end := title(turn.description)) not in (start, ""):
            self._going.add(command.verb)
            atlas.note_move(self._map, start, command, end)
        self._see(turn)
        return effective

    def _reach(self, ready: list[Milestone]) -> set[str]:
        return {text for text, c in self._admissible.items() for m in ready if self._matches(c, m.command)}

    def _unload(self, ready: list[Milestone]) -> set[str]:
        """A milestone that is due here and cannot be played may need a free hand: put down what is not needed."""
        if not any(m.place == self._place and not m.means for m in ready):
            return set()
        verbs = {milestone.command.verb for milestone in self._lesson.milestones}
        spare = (c for c in self._admissible.values() if c.first in self._strays and len(c.names) > 1)
        return {command.text for command in spare if command.verb not in verbs}

    def _search(self, ready: list[Milestone]) -> set[str]:
        """The learner cannot know where things are, so it should look into what it has just gone to."""
        names = self._trail[-1].names if self._trail else ()
        if len(names) != 1 or self._repairs:
            return set()
        if not any(self._hidden(m) or kind_of(m.command.last) == kind_of(names[0]) for m in ready):
            return set()
        untried = (c for c in self._admissible.values() if c.names == names and c not in self._trail)
        return {command.text for command in untried if command.verb in self._reveal}

    def _prepare(self, ready: list[Milestone]) -> set[str]:
        means = set[str]()
        for milestone in (m for m in ready if m.place == self._place):
            wanted = milestone.command
            offers = [m for c, m in self._sighted.items() if self._matches(c, wanted)]
            if self._open(wanted):
                offers = offers or [
                    m.means for m in self._lesson.milestones if self._matches(m.command, wanted)
                ]
            if (target := self._standing.get(wanted.last, wanted.last)) != wanted.last and not offers:
                offers = [self._approach(target)]
            means.update(*(offers or [milestone.means]))
        return means

    def _travel(self, ready: list[Milestone]) -> set[str]:
        """To the nearest known place with something to do, or else to explore."""
        places = {milestone.place for milestone in ready} - {self._place}
        routes = atlas.routes(self._map, self._place)
        ways = [route.way for place, route in routes.items() if place in places][:1]
        if places and not ways:
            further = [route.way for place, route in routes.items() if atlas.unexplored(self._map, place)]
            ways = atlas.unexplored(self._map, self._place) or further[:1]
        verbs = self._going | self._lesson.unblock
        # An unblocking that has just worked is done with.
        done = self._trail[-1] if self._trail and self._trail[-1].verb in self._lesson.unblock else None
        ways = [done.last] if done and done.last in ways else ways
        return {
            text for text, c in self._admissible.items() if c.last in ways and c.verb in verbs and c != done
        }

    def _repeat(self, ready: list[Milestone]) -> set[str]:
        """Failing all else, the walkthrough's first step that has not been tried since the last milestone."""
        passed = {command.text for command in self._trail[self._progress :]}
        passed.update(milestone.command.text for milestone in self._lesson.milestones)
        untried = self._admissible.keys() - passed
        return set([text for text in self._lesson.walkthrough if text in untried][:1])

    def _repair(self, mistake: Command, before: Turn, turn: Turn) -> None:
        """Plan to undo a step that moved one of the lesson's things, or that took the place of a needed one."""
        milestones, now = self._lesson.milestones, [parse(text) for text in turn.commands]
        ours = {self._standing.get(m.command.first, m.command.first) for m in milestones}
        needed = any(m.command.verb == mistake.verb for m in self._pending.values())
        blocks = needed and len(mistake.names) > 1 and all(command.verb != mistake.verb for command in now)
        if mistake.first not in ours:
            picked_up = self._strays.setdefault(mistake.first, mistake.verb) == mistake.verb
            if not (picked_up and blocks):  # putting a stray down is never in the way
                return
        fresh = [c for c in now if c.first == mistake.first and c.text not in before.commands]
        done = [m.command for n, m in enumerate(milestones) if n not in self._pending]
        undo = [c for c in fresh if c in done] or [
            c for c in fresh if c.names == mistake.names != c.names[:1]
        ]
        if undo or len(fresh) == 1 < len(mistake.names):
            self._repairs.append(Milestone((undo or fresh)[0], self._place, self._approach(mistake.last)))

    def _see(self, turn: Turn) -> None:
        self._turn, self._place = turn, title(turn.description)
        self._admissible = {text: parse(text) for text in turn.commands}
        for verb in sorted(self._going):
            atlas.note_ways(self._map, self._place, self._admissible.values(), verb)
        for wanted in (m.command for m in self._pending.values() if self._open(m.command)):
            for command in self._admissible.values():
                if command not in self._sighted and self._matches(command, wanted):
                    arrival = [c.text for c in self._trail[-1:] if len(c.names) == 1]
                    self._sighted[command] = self._approach(command.last).union(arrival)

    def _approach(self, name: str) -> frozenset[str]:
        """The commands so far that brought `name` within reach."""
        return frozenset(c.text for c in self._trail if c.names == (name,) and c.verb in self._reveal)

    def _open(self, wanted: Command) -> bool:
        """Would another thing of the same kind do?"""
        return kind_of(wanted.first) != wanted.first and wanted.first not in self._standing

    def _hidden(self, milestone: Milestone) -> bool:
        wanted = milestone.command
        return self._open(wanted) and not any(self._matches(command, wanted) for command in self._sighted)

    def _matches(self, command: Command, wanted: Command) -> bool:
        if command.verb != wanted.verb or len(command.names) != len(wanted.names):
            return False
        if wanted.first in self._strays:  # which may be put down anywhere
            return command.first == wanted.first
        if self._open(wanted):
            return (
                kind_of(command.first) == kind_of(wanted.first)
                and command.first not in self._standing.values()
            )
        return all(
            name == self._standing[other] if other in self._standing else kind_of(name) == kind_of(other)
            for name, other in zip(command.names, wanted.names, strict=True)
        )

    def _fulfils(self, command: Command, milestone: Milestone, turn: Turn) -> bool:
        """Even out of turn, unless its thing was not ready. A reward shows that another way was as good."""
        before = [m for n, m in self._pending.items() if n in milestone.after]
        if any(milestone.silent or m.command.first == milestone.command.first for m in before):
            return False
        alike = turn.reward > 0 and milestone.rewarded and command.first == milestone.command.first
        return alike or self._matches(command, milestone.command)

    def _bind(self, wanted: Command, played: Command) -> None:
        if self._open(wanted):
            self._standing[wanted.first] = played.first
        elif kind_of(wanted.last) != wanted.last:
            self._standing[wanted.last] = played.last
