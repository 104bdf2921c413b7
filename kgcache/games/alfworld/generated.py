"""Rooms of our own under ALFWorld's rules and in its wording, for play where its games have not been downloaded."""

from itertools import count
from random import Random
from typing import NamedTuple

from kgcache.games.alfworld.game import AlfworldGame, engine_of
from kgcache.games.alfworld.room import Room, packaged_game
from kgcache.games.alfworld.tasks import allowed_tasks


class _Kind(NamedTuple):
    """Some types of object, the receptacles that can hold them, and the predicates that are true of them."""

    objects: str
    receptacles: str
    predicates: str = "pickupable"


_WASHED = "pickupable cleanable"
_COOKED = f"{_WASHED} heatable coolable"
_ROOMS = (
    (
        _Kind(
            "Apple Tomato Potato Egg", "CounterTop DiningTable Fridge GarbageCan Microwave SinkBasin", _COOKED
        ),
        _Kind("Mug Cup Plate", "Cabinet CounterTop DiningTable Shelf SinkBasin", _COOKED),
        _Kind("Fork Spoon Knife Spatula", "CounterTop DiningTable Drawer SinkBasin", _WASHED),
    ),
    (
        _Kind("Book CellPhone Laptop", "Bed Desk Dresser SideTable"),
        _Kind("CD KeyChain Pen Pencil CreditCard", "Desk Drawer Dresser Shelf SideTable"),
        _Kind("DeskLamp", "Desk SideTable", "toggleable"),
    ),
    (
        _Kind("SoapBar Cloth", "BathtubBasin Cabinet CounterTop SinkBasin Toilet", _WASHED),
        _Kind("Candle SprayBottle ToiletPaper", "Cabinet CounterTop GarbageCan Shelf Toilet"),
    ),
)
_OPENABLE, _SEVERAL = {"Cabinet", "Drawer", "Fridge", "Microwave"}, {"Cabinet", "Drawer", "Shelf"}


def generated_games(number: int, seed: int, stock: bool, hide_goal: bool) -> list[AlfworldGame]:
    """Kitchens, bedrooms and bathrooms in turn, each with a task of a random kind in a template sentence."""
    games = []
    for index in range(number):
        rng = Random(f"{seed} {index}")
        room = Room(packaged_game(_problem(_ROOMS[index % len(_ROOMS)], rng)))
        tasks = allowed_tasks(room)
        kind = rng.choice(sorted({task.kind for task in tasks}))
        task = rng.choice([task for task in tasks if task.kind == kind])
        sentence = rng.choice(task.sentences())
        games.append(
            engine_of(stock)(room, f"generated-{seed}-{index}", task.condition(), sentence, hide_goal)
        )
    return games


def _problem(kinds: tuple[_Kind, ...], rng: Random) -> str:
    """A PDDL problem with no goal yet. Both engines name a thing after the part of its id before `_bar_`."""
    serial = count()
    things = {"agent1": "agent", "loc_bar_middle": "location"}
    facts = ["atLocation agent1 loc_bar_middle"]
    places: dict[str, list[tuple[str, str]]] = {}
    for name in sorted({name for kind in kinds for name in kind.receptacles.split()}):
        things[f"{name}Type"] = "rtype"
        for _ in range(rng.randint(2, 4) if name in _SEVERAL else 1):
            furniture = name.removesuffix("Basin")  # ALFWorld gives a basin its name at the end of the id
            receptacle, location = (
                f"{furniture}_bar_{next(serial):03}_bar_{name}",
                f"loc_bar_{next(serial):03}",
            )
            things |= {receptacle: "receptacle", location: "location"}
            facts += [
                f"receptacleType {receptacle} {name}Type",
                f"receptacleAtLocation {receptacle} {location}",
            ]
            facts += [f"openable {receptacle}"] * (name in _OPENABLE)
            places.setdefault(name, []).append((receptacle, location))
    for kind in kinds:
        for name in kind.objects.split():
            things[f"{name}Type"] = "otype"
            facts += [f"canContain {receptacle}Type {name}Type" for receptacle in kind.receptacles.split()]
            for _ in range(rng.randint(1, 2) if "pickupable" in kind.predicates else 1):
                thing = f"{name}_bar_{next(serial):03}"
                receptacle, location = rng.choice(places[rng.choice(kind.receptacles.split())])
                things[thing] = "object"
                facts += [f"objectType {thing} {name}Type", f"inReceptacle {thing} {receptacle}"]
                facts += [f"objectAtLocation {thing} {location}"]
                facts += [f"{predicate} {thing}" for predicate in kind.predicates.split()]
    things |= dict.fromkeys(("SinkBasinType", "MicrowaveType", "FridgeType"), "rtype")  # the rules name these
    things |= dict.fromkeys(("KnifeType", "ButterKnifeType"), "otype")
    objects = " ".join(f"{name} - {kind}" for name, kind in things.items())
    start = " ".join(f"({fact})" for fact in facts)
    return f"(define (problem generated) (:domain alfred) (:objects {objects}) (:init {start}) (:goal (and)))"
