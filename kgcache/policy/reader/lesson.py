"""What a walkthrough teaches: the steps that matter, what each waits for, and how it was brought within reach."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from kgcache.policy.game import Playable, Turn, close, over, walkthrough_of
from kgcache.policy.reader.atlas import OPPOSITE
from kgcache.policy.reader.commands import Command, parse
from kgcache.policy.reader.prose import title


class Milestone(NamedTuple):
    command: Command
    place: str
    means: frozenset[str]
    """The commands that make it admissible, such as opening what it is in."""
    after: frozenset[int] = frozenset()
    """The milestones that must come first."""
    rewarded: bool = False
    silent: bool = False
    """Only its reply shows that it did anything, as with reading."""


class Lesson(NamedTuple):
    walkthrough: list[str]
    milestones: list[Milestone]
    travel: frozenset[str]
    """The verbs that led to another place,"""
    unblock: frozenset[str]
    """those aimed at a way out that did not,"""
    reveal: frozenset[str]
    """and those that made a milestone admissible."""


class _Move(NamedTuple):
    before: Turn
    command: Command
    after: Turn

    @property
    def place(self) -> str:
        return title(self.before.description)

    def enables(self, text: str) -> bool:
        return text not in self.before.commands and text in self.after.commands


def changed(before: Turn, after: Turn) -> bool:
    return before[1:4] != after[1:4]


def study(game: Playable) -> Lesson | None:
    """Replay the game's walkthrough, if it has one. Its wandering is left out, since the learner has a map."""
    moves = list(_replay(game))
    if not moves:
        return None
    places = [move.place for move in moves]
    journeys = {i for i, m in enumerate(moves) if title(m.after.description) not in (places[i], "")}
    ways = OPPOSITE.keys() | {moves[i].command.last for i in journeys}
    acting = {move.command.verb for move in moves if changed(move.before, move.after)}

    chosen: dict[int, bool] = {}  # the milestones, and whether each is silent
    for i, (before, command, after) in reversed(list(enumerate(moves))):
        repeats = after.observation in (before.observation, after.description, after.inventory)
        silent = command.verb not in acting and not repeats
        handles = len(command.names) > 1 or any(command.first == moves[j].command.first != "" for j in chosen)
        matters = silent or handles or before.inventory != after.inventory
        if after.reward > 0 or after.done or (matters and i not in journeys and command.last not in ways):
            chosen[i] = silent and after.reward <= 0
    order = sorted(chosen)

    milestones, reveal = [], set[str]()
    for number, i in enumerate(order):
        before, command, after = moves[i]
        near = [
            moves[j] for j in range(i) if j not in chosen and j not in journeys and places[j] == places[i]
        ]
        enablers = {move.command for move in near if move.enables(command.text)}
        enablers |= {move.command for move in near if any(move.enables(other.text) for other in enablers)}
        reveal.update(other.verb for other in enablers)
        means = enablers | {move.command for move in near if move.command.names == command.names[-1:]}

        earlier = {n for n, j in enumerate(order[:number]) if moves[j].command.first == command.first}
        withheld = any(
            places[j] == places[i] and command.text not in moves[j].before.commands for j in range(i)
        )
        # A step may be taken out of turn if it shows progress of its own, and it is clear what it needed.
        free = (after.reward > 0 or before.inventory != after.inventory) and (
            earlier or means or not withheld
        )
        earlier |= {n for n, j in enumerate(order[:number]) if chosen[j] or not free}
        texts = frozenset(other.text for other in means)
        milestones.append(
            Milestone(command, places[i], texts, frozenset(earlier), after.reward > 0, chosen[i])
        )

    travel = frozenset(moves[i].command.verb for i in journeys)
    unblock = frozenset(move.command.verb for move in moves if move.command.last in ways) - travel
    return Lesson([move.command.text for move in moves], milestones, travel, unblock, frozenset(reveal))


def _replay(game: Playable) -> Iterator[_Move]:
    if not (walkthrough := walkthrough_of(game)):
        return
    turn = game.reset()
    for text in walkthrough:
        if over(turn):
            break
        before, turn = turn, game.step(text)
        if text in before.commands:
            yield _Move(before, parse(text), turn)
        elif turn.reward or changed(before, turn):
            # An engine may word its walkthrough otherwise than its admissible commands.
            alike = [other for other in before.commands if other.split()[:1] == text.split()[:1]]
            yield _Move(before, parse([*get_close_matches(text, alike, 1), text][0]), turn)
    close(game)
