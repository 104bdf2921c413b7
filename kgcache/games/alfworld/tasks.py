"""ALFWorld's six kinds of task: the PDDL goal of each, its template sentences, and a plan that completes it."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, pairwise, product
from typing import NamedTuple

from kgcache.games.alfworld.pddl import Binding, Expression, World, conjuncts, parse
from kgcache.games.alfworld.room import Room

PLACE, PLACE_TWO, LOOK = "pick_and_place_simple", "pick_two_obj_and_place", "look_at_obj_in_light"
CLEAN, HEAT, COOL = (f"pick_{verb}_then_place_in_recep" for verb in ("clean", "heat", "cool"))

TEMPLATES = {
    PLACE: ("put a {} in {}.", "put some {} on {}."),
    PLACE_TWO: ("put two {} in {}.", "find two {} and put them in {}."),
    LOOK: ("look at {} under the {}.", "examine the {} with the {}."),
    CLEAN: ("put a clean {} in {}.", "clean some {} and put it in {}."),
    HEAT: ("put a hot {} in {}.", "heat some {} and put it in {}."),
    COOL: ("put a cool {} in {}.", "cool some {} and put it in {}."),
}
"""The two sentences in which ALFWorld states each kind of task."""


class _Treatment(NamedTuple):
    action: str
    appliance: str
    possible: str
    """The predicate of the objects that can be treated in this way."""
    done: str


_TREATMENTS = {
    CLEAN: _Treatment("cleanobject", "sinkbasin", "cleanable", "isclean"),
    HEAT: _Treatment("heatobject", "microwave", "heatable", "ishot"),
    COOL: _Treatment("coolobject", "fridge", "coolable", "iscool"),
}


class Task(NamedTuple):
    """A kind of task, a type of object, and the type of the receptacle or lamp. Types are in lower case."""

    kind: str
    object: str
    target: str

    def sentences(self) -> list[str]:
        """
        >>> Task(HEAT, "egg", "countertop").sentences()
        ['put a hot egg in countertop.', 'heat some egg and put it in countertop.']
        """
        return [template.format(self.object, self.target) for template in TEMPLATES[self.kind]]

    def condition(self) -> Expression:
        """The PDDL goal."""
        return _condition(self)


@cache
def _condition(task: Task) -> Expression:
    variables, atoms = "?o - object ?r - receptacle", f"(objecttype ?o {task.object}type)"
    if task.kind == LOOK:
        variables += " ?lamp - object ?a - agent ?l - location"
        atoms += f"""(holds ?a ?o) (objecttype ?lamp {task.target}type) (istoggled ?lamp)
            (inreceptacle ?lamp ?r) (receptacleatlocation ?r ?l) (atlocation ?a ?l)"""
    else:
        atoms += f"(receptacletype ?r {task.target}type) (inreceptacle ?o ?r)"
    if task.kind == PLACE_TWO:
        variables += " ?other - object"
        atoms += f"(objecttype ?other {task.object}type) (inreceptacle ?other ?r) (not (= ?o ?other))"
    if task.kind in _TREATMENTS:
        atoms += f"({_TREATMENTS[task.kind].done} ?o)"
    return parse(f"(exists ({variables}) (and {atoms}))")


def task_of(condition: Expression) -> Task | None:
    """The task that a PDDL goal states, if it is one of the six kinds.

    >>> task_of(Task(LOOK, "book", "desklamp").condition())
    Task(kind='look_at_obj_in_light', object='book', target='desklamp')
    """
    atoms = list(conjuncts(condition))
    last = {atom[0]: atom[1:] for atom in atoms}
    types = {a[1]: a[2].removesuffix("type") for a in atoms if a[0] in ("objecttype", "receptacletype")}
    try:
        if "istoggled" in last:
            return Task(LOOK, types[last["holds"][1]], types[last["istoggled"][0]])
        treated = (kind for kind, treatment in _TREATMENTS.items() if treatment.done in last)
        kind = next(treated, PLACE_TWO if "not" in last else PLACE)
        return Task(kind, *(types[variable] for variable in last["inreceptacle"]))
    except KeyError:
        return None


def allowed_tasks(room: Room) -> list[Task]:
    """Every task that can be completed in a room and is not complete at the start."""
    world = room.start
    objects = {kind.removesuffix("type") for _, _, kind in world.extent("objecttype")}
    pairs = {
        (kind.removesuffix("type"), holder.removesuffix("type"))
        for _, holder, kind in world.extent("cancontain")
    }
    lamps = {kind for kind in objects if kind.endswith("lamp")}
    candidates = [Task(kind, *pair) for pair in pairs for kind in TEMPLATES if kind != LOOK]
    candidates += [Task(LOOK, *pair) for pair in product(objects, lamps)]
    return sorted(task for task in candidates if allows(room, task))


def allows(room: Room, task: Task) -> bool:
    """Whether the task can be completed in the room, and no part of it is complete at the start."""
    world, part = room.start, task._replace(kind=PLACE) if task.kind == PLACE_TWO else task
    return next(_choices(world, task), None) is not None and not world.holds(part.condition(), {})


def plan(room: Room, task: Task) -> list[str]:
    """Commands that complete a task from the start, or none if it is impossible.

    Like ALFWorld's own planner, it knows where everything is, and it chooses the things that need fewest steps.
    """
    choice = min(_choices(room.start, task), key=lambda choice: _cost(room.start, choice), default=None)
    if choice is None:
        return []
    player = _Player(room, task.condition())
    for thing in choice.things:
        player.use("pickupobject", _holder(room.start, thing), thing)
        if task.kind in _TREATMENTS:
            player.use(_TREATMENTS[task.kind].action, choice.appliance, thing, opened=False)
        if task.kind == LOOK:
            player.use("toggleobject", _holder(room.start, choice.target), choice.target, opened=False)
        else:
            player.use("putobject", choice.target, thing)
    return player.commands


class _Choice(NamedTuple):
    """The particular things with which a task is completed."""

    things: tuple[str, ...]
    target: str
    appliance: str


def _choices(world: World, task: Task) -> Iterator[_Choice]:
    def receptacles(kind: str) -> list[str]:
        found = world.values("receptacletype", "?r", f"{kind}type")
        return [receptacle for receptacle in found if _location(world, receptacle)]

    def objects(kind: str, *properties: str) -> list[str]:
        found = world.values("objecttype", "?o", f"{kind}type")
        return [o for o in found if all((name, o) in world for name in properties) and _holder(world, o)]

    if task.kind == LOOK:
        targets = objects(task.target, "toggleable")
    elif ("cancontain", f"{task.target}type", f"{task.object}type") in world:
        targets = receptacles(task.target)
    else:
        return
    if treatment := _TREATMENTS.get(task.kind):
        things = objects(task.object, "pickupable", treatment.possible)
        appliances = receptacles(treatment.appliance)
    else:
        things, appliances = objects(task.object, "pickupable"), [""]
    for target, appliance in product(targets, appliances):
        if task.kind == PLACE_TWO:
            elsewhere = [thing for thing in things if ("inreceptacle", thing, target) not in world]
            needed = 2 if len(elsewhere) == len(things) else 1
            yield from (_Choice(chosen, target, appliance) for chosen in combinations(elsewhere, needed))
        else:
            yield from (_Choice((thing,), target, appliance) for thing in things)


def _cost(world: World, choice: _Choice) -> int:
    """The steps that differ between choices: each move, each receptacle to open, and each thing to carry."""
    holders = [_holder(world, thing) for thing in choice.things]
    target = _holder(world, choice.target) or choice.target  # a lamp stands in a receptacle
    stops = [stop for holder in holders for stop in (holder, choice.appliance, target) if stop]
    moves = sum(here != there for here, there in pairwise(_location(world, stop) for stop in stops))
    return moves + sum(_closed(world, stop) for stop in {*holders, target}) + 2 * len(holders)


def _holder(world: World, thing: str) -> str:
    """A receptacle that holds the thing and can be reached, or nothing. One that is open is preferred."""
    holders = (holder for holder in world.values("inreceptacle", thing, "?r") if _location(world, holder))
    return min(holders, key=lambda holder: _closed(world, holder), default="")


def _location(world: World, receptacle: str) -> str:
    return next(iter(world.values("receptacleatlocation", receptacle, "?l")), "")


def _closed(world: World, receptacle: str) -> bool:
    return ("openable", receptacle) in world and ("opened", receptacle) not in world


class _Player:
    """Plays actions in a copy of a room, and keeps their commands until the goal holds."""

    def __init__(self, room: Room, goal: Expression) -> None:
        self._room, self._world, self._goal = room, room.start.copy(), goal
        self.commands: list[str] = []

    def use(self, action: str, receptacle: str, thing: str, opened: bool = True) -> None:
        """Go to the receptacle, open it if it must be `opened`, and act on the thing there."""
        ((_, agent, here),), there = self._world.extent("atlocation"), _location(self._world, receptacle)
        binding = {"?a": agent, "?lstart": here, "?lend": there, "?l": there, "?r": receptacle, "?o": thing}
        if here != there:
            self._play("gotolocation", binding)
        if opened and _closed(self._world, receptacle):
            self._play("openobject", binding)
        self._play(action, binding)

    def _play(self, name: str, binding: Binding) -> None:
        if self._world.holds(self._goal, {}):  # it can come early, as a pan may stand on two burners at once
            return
        action = self._room.actions[name]
        self.commands.append(self._room.command(action, binding, self._world))
        self._world.apply(action, binding)
