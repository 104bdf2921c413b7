"""Turn a step and the memory into the facts that the networks see.

A command is scored in one or more *rows*, and takes the best. A row is a sum of *parts*. A part is a bag of facts
about one role: the verb, the `thing` that the command handles, or the `target` that it is aimed at. A command with
one name has a further row for each thing in hand ("open wardrobe", for the coat), and an exit has rows for each place
that it leads to.

Bundles store facts by name, so the spelling of a fact is part of their format.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from kgcache.policy.reader import navigation
from kgcache.policy.reader.commands import Command, head_of, is_named_for, kind_of, parse
from kgcache.policy.reader.goals import Task
from kgcache.policy.reader.instructions import Instructions, crossed, status_of
from kgcache.policy.reader.memory import Memory, Thing
from kgcache.policy.reader.texts import Facts, TextParser, top_layer
from kgcache.policy.step import Step

Part = tuple[str, Facts]
"""A role and its facts. Its features are named "ROLE: FACT"."""

_HELD, _PLACES = 6, 16
"""The most things in hand, and the most places, that get rows of their own."""
_ROWS = 4_096
"""After this many rows, each further command gets only one."""
_FACTS_OF_A_PLACE, _VERBS_OF_A_NAME, _CLAUSES_OF_A_NOTE = 48, 16, 256
_UNSEEN = Thing("", "")


class View(NamedTuple):
    """A step as the networks see it."""

    state: list[Part]
    """The parts that are added to every row."""
    parts: list[Part]
    rows: list[tuple[int, ...]]
    """Each row as indices into `parts`."""
    starts: list[int]
    """The index of each command's first row."""
    repeats: list[float]
    """For each command, how often it has already been played in this situation."""
    task: Task | None = None
    """What the goal model takes the task to be."""


class Context(NamedTuple):
    """What a step's facts are computed with."""

    parser: TextParser
    instructions: Instructions
    name_facts: Callable[[str], Facts]
    """The words and classes of a thing that is handled or spoken of. Training hides some of them."""
    task: Task | None
    last_verbs: Sequence[str]
    """The verbs that can complete a task."""
    format_2: bool
    """Whether to word a thing's history as the bundles of format 2 do."""


class _Roles(dict[str, Facts]):
    """Each thing's roles. A name that the memory had no room for has those that the instructions give it."""

    def __init__(self, instructions: Instructions) -> None:
        self._instructions = instructions

    def __missing__(self, name: str) -> Facts:
        return self.setdefault(name, self._instructions.about(name).facts)


class Scene:
    """The facts of one step."""

    def __init__(self, context: Context, memory: Memory, step: Step, commands: Sequence[Command]) -> None:
        self._context, self._parser, self._memory, self._commands = context, context.parser, memory, commands
        self._last = parse(memory.last)
        description, inventory = step.description or "", self._parser.text(step.inventory or "")
        observation = "" if description and description in step.observation else step.observation
        texts = {
            "room": self._parser.text(description),
            "seen": self._parser.text(observation),
            "hand": inventory,
        }
        self._texts = {source: text for source, text in texts.items() if text.clauses}
        self._missing = [f"no {source}" for source in texts if source not in self._texts]
        self._parts: dict[Part, int] = defaultdict(count().__next__)
        """Each part's index, which it is given when it is first looked up."""
        self._named: dict[tuple[str, str], tuple[int, int]] = {}
        self._situations: dict[str, Facts] = {}

        self._verbs: dict[str, set[str]] = defaultdict(set)
        for command in commands:
            self._verbs[command.first].add(command.verb)
        if inventory.clauses:
            self._held = [name for name in self._verbs if name and inventory.around("hand", name)][:_HELD]
        else:  # The game does not say, so the best guess is the thing that was handled last.
            in_hand = memory.handled in memory.things and not self._was_placed(memory.things[memory.handled])
            self._held = [memory.handled] if in_hand else []

        self._finished = context.task.done_to(memory.attempts) if context.task else set()
        self._kinds = Counter(map(kind_of, memory.things))
        self._done_to_kind: dict[str, list[str]] = defaultdict(list)
        self._roles = _Roles(context.instructions)
        self._status: dict[str, Facts] = {}
        self._lying: dict[str, set[str]] = defaultdict(set)
        """For each place and each source, the status of what was seen there."""
        self._rewarded: dict[str, set[str]] = defaultdict(set)
        """For each target, the facts of the things that earned a reward there."""
        self._met = set[tuple[int, int]]()
        self._last_rewarded = ""
        for name, thing in memory.things.items():  # They are in the order of their last use.
            self._note(name, thing)
        self._beside = self._clauses_about(self._last_rewarded)

    def view(self) -> View:
        memory, rows, starts, repeats = self._memory, list[tuple[int, ...]](), [], []
        hands = [(name, self._name("thing", name)) for name in self._held]
        journeys, exits = self._journeys(), memory.map.get(memory.place, {})
        for command in self._commands:
            tried, ahead = memory.tries.get(command.key, 0), journeys.get(command.last)
            starts.append(len(rows))
            repeats.append(memory.repeats(command, bool(tried)) if tried or command.last in exits else 0)
            row = self._row(command, tried)
            if ahead and len(rows) < _ROWS:
                for place, parts in ahead:
                    rows.append(row + parts)
                    rows += [row + parts + thing + self._link("at", name, place) for name, thing in hands]
                continue
            rows.append(row)
            if hands and len(command.names) == 1 and command.first not in self._held and len(rows) < _ROWS:
                rows += [
                    row + thing + self._link("with", name, command.last, "goal") for name, thing in hands
                ]
        return View(self._state(memory), list(self._parts), rows, starts, repeats, self._context.task)

    def _was_placed(self, thing: Thing) -> bool:
        return bool(thing.done) and thing.done[-1] in self._context.last_verbs

    def _note(self, name: str, thing: Thing) -> None:
        if thing.done:
            self._done_to_kind[kind_of(name)] += thing.done
            if thing.earned > 0:
                self._rewarded[thing.source].update(self._parser.name_facts(kind_of(name)))
                self._last_rewarded = name
        roles, clauses = self._context.instructions.about(name)
        if task := self._context.task:
            roles += self._task_roles(task, name, thing)
        self._roles[name] = roles
        if roles:
            self._met |= clauses
            status = status_of(roles, thing.done, name in self._held, self._context.format_2)
            self._status[name] = status
            if name not in self._held:
                self._lying[thing.place].update(status)
                self._lying[thing.source].update(status)

    def _clauses_about(self, name: str) -> str:
        """What the description and the inventory say about a thing, in any words. It shows what holds the thing."""
        if not name or not (concept := self._parser.meaning(kind_of(name)).concept):
            return ""
        return "\n".join(text.about(concept) for source, text in self._texts.items() if source != "seen")

    def _task_roles(self, task: Task, name: str, thing: Thing) -> Facts:
        """What the task still asks of a thing, in the form that the words of a goal would take."""
        kind = kind_of(name)
        if kind != task.thing:
            return ("goal target",) if kind == task.target else ()
        if name in self._finished and self._was_placed(thing) and kind_of(thing.source) == task.target:
            return ("goal finished",)
        due = [f"goal <{verb.partition(' ')[0]}" for verb in task.procedure.verbs if verb not in thing.done]
        return "goal thing", *(due or ["goal <last"])

    def _state(self, memory: Memory) -> list[Part]:
        instructions, task = self._context.instructions, self._context.task
        goal = instructions.goal
        if task:
            goal = (
                f"{task.procedure.things} things",
                *task.procedure.verbs,
                *self._context.name_facts(task.thing),
            )
        progress = (
            f"after {self._last.verb}",
            memory.outcome,
            f"waited {_roughly(memory.waited)}",
            "told" if memory.told or not memory.steps else "no rewards",
            f"holding {len(self._held)}",
            f"unexplored {any('' in exits.values() for exits in memory.map.values())}",
            *["unexplored here" for _ in navigation.unexplored(memory.map, memory.place)[:1]],
            *self._missing,
        )
        # A clause of a note is unmet while nothing that it names has been seen, as with a missing ingredient.
        unmet = [
            (f"unmet in {source}", ("clause", *clause.facts))
            for number, (source, text) in enumerate(instructions.texts)
            if number
            for at, clause in enumerate(text.clauses[:_CLAUSES_OF_A_NOTE])
            if (number, at) not in self._met
        ]
        statuses = [("known", status) for status in dict.fromkeys(self._status.values())]
        here = self._parser.clause(memory.place).facts
        return [("goal", goal), ("now", progress), ("here", here), *statuses, *unmet]

    def _row(self, command: Command, tried: int) -> tuple[int, ...]:
        memory, (text, verb, names, first, last, _) = self._memory, command
        facts: Facts = (verb,)
        if tried:
            outcomes = [outcome for outcome in ("rewarded", "penalised") if memory.tried(outcome, text)]
            here = memory.tried(text, str(memory.state))
            facts += (
                f"tried {_roughly(tried)}",
                f"tried here {_roughly(here)}",
                f"{verb} was {'+'.join(outcomes) or 'tried'}",
            )
        if names and (roles := self._roles[first]):
            lead = f"<{verb.partition(' ')[0]}"
            facts += tuple(f"as {role.rpartition(' ')[0]} says" for role in roles if role.endswith(lead))
        row: tuple[int, ...] = (self._parts["verb", facts],)
        if names:
            row += self._name("target", last)
        if len(names) > 1:
            row += self._name("thing", first) + self._link("with", first, last)
            if is_named_for(last, first):
                row += (self._parts["with", ("its namesake@0",)],)
            for name in names[1:-1] if len(self._parts) < _ROWS else ():
                row += self._name("other", name)
        return row

    def _name(self, role: str, name: str) -> tuple[int, int]:
        """The parts for what a name is and for its situation."""
        if not (parts := self._named.get((role, name))):
            if name not in self._situations:
                self._situations[name] = self._situation(name)
            what, situation = (role, self._what(name, role)), (f"{role} is", self._situations[name])
            parts = self._named[role, name] = self._parts[what], self._parts[situation]
        return parts

    def _what(self, name: str, role: str = "target") -> Facts:
        may_be_hidden = role == "thing" or self._roles[name]
        return (self._context.name_facts if may_be_hidden else self._parser.name_facts)(kind_of(name))

    def _situation(self, name: str) -> Facts:
        thing, kind = self._memory.things.get(name, _UNSEEN), kind_of(name)
        facts = [*_abilities(*self._verbs.get(name, ())), *self._roles[name], *self._status.get(name, ())]
        if thing.done:
            facts += (f"last {thing.done[-1]}", f"earned {thing.earned}", *[f"did {v}" for v in thing.done])
        if thing.offered:
            facts += [f"left {verb} untried" for verb in thing.offered if verb not in thing.done]
        if kind != name:
            facts.append(f"one of {_roughly(self._kinds[kind])}")
            for verb in dict.fromkeys(done := self._done_to_kind.get(kind, [])):
                if others := done.count(verb) - (verb in thing.done):
                    facts.append(f"kin did {verb} {_roughly(others)}")
        if name in self._last.names:
            facts.append("just named")
        if self._beside and (name == self._last_rewarded or f" {name} " in self._beside):
            facts.append("beside the last rewarded")
        if name in self._lying:
            facts += [f"yields {fact}" for fact in sorted(self._lying[name])[:_FACTS_OF_A_PLACE]]
        for source, text in self._texts.items():
            facts += text.around(source, name)
        return tuple(facts)

    def _journeys(self) -> dict[str, list[tuple[str, tuple[int, ...]]]]:
        """For each exit, the places that it leads to, each with its parts."""
        memory = self._memory
        journeys: dict[str, list[tuple[str, tuple[int, ...]]]] = defaultdict(list)
        for exit in navigation.unexplored(memory.map, memory.place):
            journeys[exit].append(("", (self._parts["journey", ("unexplored",)],)))
        for place, (exit, distance) in list(navigation.routes(memory.map, memory.place).items())[:_PLACES]:
            since = memory.steps - memory.entered.get(place, 0)
            facts = (
                f"distance {min(distance, 6)}",
                f"unexplored {bool(navigation.unexplored(memory.map, place))}",
                f"left {_roughly(since)}",
                f"entered since reward {since < memory.waited}",
                *sorted(self._lying.get(place, ()))[:_FACTS_OF_A_PLACE],
            )
            heads = {
                f"{head_of(name)}@0" for name, t in memory.things.items() if t.place == place and not t.done
            }
            parts = (
                self._parts["journey", facts],
                self._parts["to", self._parser.clause(place).facts],
                self._parts["has", tuple(sorted(heads))],
            )
            journeys[exit].append((place, parts))
        return journeys

    def _link(self, how: str, thing: str, other: str, source: str = "") -> tuple[int, ...]:
        """The parts that relate a thing to a target (`how` is "with") or to a place (`how` is "at")."""
        link: tuple[int, ...] = ()
        if self._memory.things.get(thing, _UNSEEN).done and (tried := self._memory.tried(how, thing, other)):
            link = (self._parts[how, (f"tried {_roughly(tried)}", "tried")],)
        if other and (roles := self._roles[thing]):
            facts = self._what(other) if how == "with" else self._parser.clause(other).facts
            if pairs := crossed(roles, facts, source):
                link += (self._parts[how, pairs],)
        if other in self._rewarded:
            link += (
                self._parts[
                    "rewarded", _shared(self._parser.name_facts(kind_of(thing)), self._rewarded[other])
                ],
            )
        return link


@lru_cache(1_024)
def _abilities(*verbs: str) -> Facts:
    return tuple(f"can {verb}" for verb in sorted(verbs)[:_VERBS_OF_A_NAME])


def _shared(facts: Facts, others: set[str]) -> Facts:
    """What a thing has in common with those that earned a reward at a target: which modifiers, and which layers."""
    tops = {fact: top_layer(fact) for fact in facts if fact in others}
    return "another", *dict.fromkeys(
        fact if top is None else f"its class@{top}" for fact, top in tops.items()
    )


def _roughly(count: int) -> int:
    """A count on a coarse scale: 0, 1, 2, 4, 8 or 16."""
    return min(count and 1 << count.bit_length() - 1, 16)
