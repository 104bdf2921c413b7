"""Reduce a game's walkthrough to a plan: the steps that matter, and what each of them needs."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from msgspec import Struct

from kgcache.policy.game import Playable, Turn, close, over
from kgcache.policy.reader import navigation
from kgcache.policy.reader.commands import Command, head_of, parse, words
from kgcache.policy.reader.texts import title


class Verbs(Struct):
    """What a game's verbs were seen to do. One walkthrough shows only some, so a training run pools them."""

    travel: set[str] = set()
    """They led to another place."""
    unblock: set[str] = set()
    """They were aimed at an exit, or at a door that stood in the way of one."""
    doors: set[str] = set()
    """The last words of those doors' names."""
    reveal: set[str] = set()
    """They made a needed command admissible, as opening a box does."""
    fetch: set[str] = set()
    """They took a thing in hand."""
    release: set[str] = set()
    """They put a thing down where it could be fetched again."""


class Location(NamedTuple):
    place: str
    near: frozenset[str]
    """The things there that must be gone to or opened."""


class Milestone(NamedTuple):
    command: Command
    location: Location
    needs: frozenset[str]
    """The things that must be in hand."""
    after: frozenset[int]
    """The milestones that must come first."""
    fetches: bool
    """It only takes a thing in hand."""
    rewarded: bool
    silent: bool
    """Only its reply shows that it did anything, as with reading."""


class Plan(NamedTuple):
    milestones: list[Milestone]
    things: dict[str, Location]
    """Where each thing that the walkthrough fetched lies at the start."""
    map: navigation.Map
    """The named exits that the walkthrough took. A player can read from such a name where it leads."""


class Hands:
    """Follows which things are in hand. In a game with no inventory, that is the thing last handled by a command of
    several names, until the verb that first handled it is offered for it again."""

    def __init__(self, turn: Turn) -> None:
        self.held: frozenset[str] = frozenset()
        self._fetched_by: dict[str, str] = {}
        self._names: set[str] = set()
        self.see(parse(""), turn)

    def see(self, played: Command, turn: Turn) -> None:
        commands = list(map(parse, turn.commands))
        if turn.inventory:
            self._names.update(command.first for command in commands if command.names)
            self.held = frozenset(_named_in(turn.inventory, self._names))
        elif not over(turn):
            if len(played.names) > 1:
                self._fetched_by.setdefault(played.first, played.verb)
                self.held = frozenset([played.first])
            self.held -= {c.first for c in commands if self._fetched_by.get(c.first) == c.verb}


class _Move(NamedTuple):
    before: Turn
    command: Command
    after: Turn
    held: frozenset[str]
    held_after: frozenset[str]

    @property
    def place(self) -> str:
        return title(self.before.description)

    @property
    def travels(self) -> bool:
        return title(self.after.description) not in (self.place, "")

    @property
    def fetches(self) -> bool:
        return self.command.first in self.held_after - self.held and self.held <= self.held_after

    @property
    def releases(self) -> bool:
        return self.command.first in self.held - self.held_after

    def enables(self, command: Command) -> bool:
        return command.text not in self.before.commands and command.text in self.after.commands


def changed(before: Turn, after: Turn) -> bool:
    return any(
        getattr(before, name) != getattr(after, name) for name in ("description", "inventory", "commands")
    )


def won(turn: Turn) -> bool:
    return turn.score >= (turn.max_score or 1) if turn.won is None else turn.won


def make_plan(game: Playable, walkthrough: Sequence[str], verbs: Verbs) -> Plan | None:
    """Replay a walkthrough, and add to `verbs` what it shows. There is no plan if it does not win the game."""
    moves = list(_replay(game, walkthrough))
    if not moves or not won(moves[-1].after):
        return None
    named_exits, ways = _learn_travel(moves, verbs)
    chosen = _moves_that_matter(moves, ways)

    things: dict[str, Location] = {}
    for i, move in enumerate(moves):
        if move.fetches:
            verbs.fetch.add(move.command.verb)
            things.setdefault(move.command.first, _location(moves, i, chosen, verbs))
        elif move.releases and not over(move.after):
            verbs.release.add(move.command.verb)
    # A thing that is fetched and then never named, such as a knife for "slice apple", is needed without saying.
    implied = things.keys() - {name for i in chosen for name in moves[i].command.names}

    milestones: list[Milestone] = []
    for i, silent in chosen.items():
        move, first = moves[i], moves[i].command.first
        used_up = frozenset() if over(move.after) else move.held - move.held_after
        needs = move.held & {*move.command.names, *implied} | used_up
        if move.fetches or silent:
            needs = frozenset([first] if move.fetches else ())
        # Steps on different things may come in any order. A step that handles nothing in hand keeps its place.
        independent = first in needs and used_up <= {first}
        after = frozenset(
            number
            for number, earlier in enumerate(milestones)
            if not independent
            or not earlier.needs
            or earlier.command.first == first
            or (earlier.fetches and len(needs) > 1)
        )
        location = _location(moves, i, chosen, verbs)
        milestones.append(
            Milestone(move.command, location, needs, after, move.fetches, move.after.reward > 0, silent)
        )
    return Plan(milestones, things, named_exits)


def _learn_travel(moves: list[_Move], verbs: Verbs) -> tuple[navigation.Map, set[str]]:
    """Return the map of the named exits, and the names of all exits and doors."""
    journeys = [move for move in moves if move.travels]
    exits = {move.command.last for move in journeys}.union(navigation.OPPOSITE)
    doors = [
        m
        for m in moves
        if not m.travels and any(m.enables(j.command) for j in journeys if j.place == m.place)
    ]
    doors = [move for move in doors if len(move.command.names) == 1 and not move.after.reward]
    verbs.travel.update(move.command.verb for move in journeys)
    verbs.unblock.update(
        m.command.verb for m in moves if m in doors or (m.command.last in exits and not m.travels)
    )
    verbs.unblock -= verbs.travel
    verbs.doors.update(head_of(move.command.last) for move in doors if move.command.last not in exits)
    named: navigation.Map = {}
    for move in journeys:
        if move.command.last in (end := title(move.after.description)):
            navigation.note_move(named, move.place, move.command, end)
    return named, exits | {move.command.last for move in doors}


def _moves_that_matter(moves: list[_Move], ways: set[str]) -> dict[int, bool]:
    """The indices of the milestones in order, and whether each is silent.

    Walking about, fetching and dropping are left out unless they are rewarded, since the teacher plans them itself.
    """
    acting = {move.command.verb for move in moves if changed(move.before, move.after)}
    chosen: dict[int, bool] = {}
    for i, move in reversed(list(enumerate(moves))):
        before, command, after, *_ = move
        if over(after) or (after.reward > 0 and not move.travels):
            chosen[i] = False
        elif move.travels or move.fetches or command.last in ways or not command.names:
            continue
        elif move.releases:
            if len(command.names) > 1 and all(command.first not in m.command.names for m in moves[i + 1 :]):
                chosen[i] = False
        elif command.verb not in acting and len(command.names) == 1:
            if after.observation not in (before.observation, after.description, after.inventory):
                chosen[i] = True
        elif (
            len(command.names) > 1
            or before.inventory != after.inventory
            or any(command.first == moves[later].command.first for later in chosen)
        ):
            chosen[i] = False
    return dict(sorted(chosen.items()))


def _location(moves: list[_Move], i: int, chosen: dict[int, bool], verbs: Verbs) -> Location:
    """Where move `i` was played, and which things earlier moves had to go to or open to make it admissible."""
    command, place = moves[i].command, moves[i].place
    earlier = [
        move
        for j, move in enumerate(moves[:i])
        if j not in chosen and move.place == place and len(move.command.names) == 1
        if not (move.travels or move.fetches or move.releases)
    ]
    enablers = [move for move in earlier if move.enables(command)]
    enablers += [move for move in earlier if any(move.enables(other.command) for other in enablers)]
    verbs.reveal.update(move.command.verb for move in enablers)
    return Location(
        place,
        frozenset(chain((move.command.last for move in enablers), command.names[1:][-1:])) - moves[i].held,
    )


def _replay(game: Playable, walkthrough: Sequence[str]) -> Iterator[_Move]:
    turn = game.reset()
    hands = Hands(turn)
    for command in map(parse, walkthrough):
        if over(turn):
            break
        before, held, turn = turn, hands.held, game.step(command.text)
        hands.see(command, turn)
        yield _Move(before, command, turn, held, hands.held)
    close(game)


def _named_in(inventory: str, names: set[str]) -> Iterator[str]:
    """Longer names are found first, so that "soy milk" is not also taken for "milk"."""
    text = f" {' '.join(words(inventory))} "
    for name in sorted((name for name in names if name in text), key=lambda name: (-len(name), name)):
        if f" {name} " in text:
            text = text.replace(f" {name} ", " | ")
            yield name
