"""The rules of TextWorld's house and of its cooking challenge, written out in Python.

TextWorld instantiates every rule against every fact at each step, which is most of its cost. A `World` gives the
same admissible commands by looking only at the room that the player is in. Agents never see it.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from kgcache.caching import cached_property
from kgcache.games.textworld.definition import Definition, Event, Fact

PLAYER, INVENTORY = "P", "I"
CONTAINERS, SUPPORTERS, FOODS = {"c", "oven", "toaster"}, {"s", "stove"}, {"f", "meal"}
PORTABLE = {"o", "k", *FOODS}
COOKED_BY = {"oven": "roasted", "toaster": "grilled", "stove": "fried"}
CUT_BY = {"slice": "sliced", "dice": "diced", "chop": "chopped"}

_PLACING = "at", "in", "on"
_OPPOSITE = {"north": "south", "south": "north", "east": "west", "west": "east"}


class Action(NamedTuple):
    verb: str
    thing: str = ""
    other: str = ""
    """The second thing in the command: a container, a supporter, a key, a knife or a source of heat."""


class House:
    """What never changes in a game: its rules, its map, and the types and names of its things."""

    def __init__(self, definition: Definition, rules: dict[str, str]) -> None:
        self.definition, self.rules = definition, rules
        self.types = {id: entity.type for id, entity in definition.entities.items()}
        self.names = {id: entity.name or "" for id, entity in definition.entities.items()}
        self.facts = frozenset(definition.facts)
        self.exits = defaultdict[str, dict[str, str]](dict)
        """For each room, the room that lies in each direction."""
        self.doors = defaultdict[str, dict[str, str]](dict)
        """For each room, the door to each room next to it."""
        for predicate, *arguments in definition.facts:
            if (direction := predicate.removesuffix("_of")) in _OPPOSITE:
                there, here = arguments
                self.exits[here][direction], self.exits[there][_OPPOSITE[direction]] = there, here
            elif predicate == "link":
                here, door, there = arguments
                self.doors[here][there] = door
        limited = "free(slot)" in rules.get("take", "")
        self.capacity = list(self.types.values()).count("slot") if limited else len(self.types)

    def related(self, predicate: str) -> dict[str, str]:
        """The second argument of each fact of a predicate, by its first."""
        return {fact[1]: fact[2] for fact in self.definition.facts if fact[0] == predicate and len(fact) == 3}

    @cached_property
    def ingredients(self) -> dict[str, str]:
        """For each food in the recipe, in order, the entity that says how it must be cut and cooked."""
        return dict(sorted(self.related("base").items(), key=lambda pair: self.declared.index(pair[1])))

    @cached_property
    def kitchens(self) -> set[str]:
        return set(self.related("cooking_location"))

    @cached_property
    def declared(self) -> list[str]:
        """The things in the order in which the Inform source introduces them."""
        mentions = (
            fact[1:] if fact[0] in (*_PLACING, "match") else fact[1:2] for fact in self.definition.facts
        )
        return list(dict.fromkeys(id for ids in mentions for id in ids))

    def start(self) -> "World":
        holders = {fact[1]: fact[2] for fact in self.definition.facts if fact[0] in _PLACING}
        holders = {id: holders[id] for id in reversed(self.declared) if id in holders}
        states = frozenset(fact for fact in self.definition.facts if len(fact) == 2)
        return World(self, holders.pop(PLAYER), holders, states)


@dataclass(frozen=True, eq=False)
class World:
    """A game at one moment."""

    house: House
    room: str
    holders: dict[str, str]
    """What each thing is in or on. The thing that moved last comes last."""
    states: frozenset[Fact]
    """The facts about one thing, such as `("open", "c_0")`."""

    def contents(self, holder: str) -> list[str]:
        """The things in or on something, with the newest first, as Inform lists them."""
        return self._contents.get(holder, [])

    @cached_property
    def _contents(self) -> dict[str, list[str]]:
        contents: dict[str, list[str]] = {}
        for thing, holder in reversed(self.holders.items()):
            contents.setdefault(holder, []).append(thing)
        return contents

    def has(self, thing: str, state: str) -> bool:
        return (state, thing) in self.states

    def happened(self, event: Event) -> bool:
        for fact in event.facts:
            if fact[0] in _PLACING:
                true = (self.room if fact[1] == PLAYER else self.holders.get(fact[1])) == fact[2]
            else:
                true = fact in (self.states if len(fact) == 2 else self.house.facts)
            if not true:
                return False
        return True

    @cached_property
    def actions(self) -> dict[str, Action]:
        """The admissible commands, and what each does."""
        rules = self.house.rules
        found = (*self._moving(), *self._handling(), *self._cooking())
        return {command: action for rule, command, action in found if rule in rules}

    def _moving(self) -> Iterator[tuple[str, str, Action]]:
        """Looking around, walking, opening and unlocking. Each command comes with the name of its rule."""
        house, names = self.house, self.house.names
        yield "look", "look", Action("look")
        yield "inventory", "inventory", Action("inventory")
        doors = house.doors[self.room]
        for direction, room in house.exits[self.room].items():
            if room not in doors or self.has(doors[room], "open"):
                yield f"go/{direction}", f"go {direction}", Action("go", room)
        for door in doors.values():
            yield "examine/d", f"examine {names[door]}", Action("examine", door)
        containers = [thing for thing in self.contents(self.room) if house.types[thing] in CONTAINERS]
        for kind, things in ("d", doors.values()), ("c", containers):
            for thing in things:
                for state, verb in ("open", "close"), ("closed", "open"):
                    if self.has(thing, state):
                        yield f"{verb}/{kind}", f"{verb} {names[thing]}", Action(verb, thing)
                for key in (key for key in self.contents(INVENTORY) if ("match", key, thing) in house.facts):
                    for state, verb in ("closed", "lock"), ("locked", "unlock"):
                        if self.has(thing, state):
                            command = f"{verb} {names[thing]} with {names[key]}"
                            yield f"{verb}/{kind}", command, Action(verb, thing, key)

    def _handling(self) -> Iterator[tuple[str, str, Action]]:
        """Examining, taking and putting down."""
        house, names, carried = self.house, self.house.names, self.contents(INVENTORY)
        can_take = len(carried) < house.capacity
        for thing in carried:
            yield "drop", f"drop {names[thing]}", Action("drop", thing, self.room)
            if house.rules.get("examine/I", "").startswith("in("):  # in some games this rule can never apply
                yield "examine/I", f"examine {names[thing]}", Action("examine", thing)
        for piece in self.contents(self.room):
            yield "examine/t", f"examine {names[piece]}", Action("examine", piece)
            if house.types[piece] in SUPPORTERS:
                kind, verb, preposition = "s", "put", "on"
            elif house.types[piece] in CONTAINERS and self.has(piece, "open"):
                kind, verb, preposition = "c", "insert", "into"
            else:
                if can_take and house.types[piece] in PORTABLE:
                    yield "take", f"take {names[piece]}", Action("take", piece)
                continue
            for thing in self.contents(piece):
                yield f"examine/{kind}", f"examine {names[thing]}", Action("examine", thing)
                if can_take:
                    yield (
                        f"take/{kind}",
                        f"take {names[thing]} from {names[piece]}",
                        Action("take", thing, piece),
                    )
            for thing in carried:
                yield verb, f"{verb} {names[thing]} {preposition} {names[piece]}", Action(verb, thing, piece)

    def _cooking(self) -> Iterator[tuple[str, str, Action]]:
        """Eating, cutting, cooking and preparing the meal."""
        house, names, carried = self.house, self.house.names, self.contents(INVENTORY)
        for food in (thing for thing in carried if house.types[thing] in FOODS):
            if self.has(food, "edible") or "edible" not in house.rules.get("eat", ""):
                yield "eat", f"eat {names[food]}", Action("eat", food)
            if self.has(food, "drinkable"):
                yield "drink", f"drink {names[food]}", Action("drink", food)
            if self.has(food, "uncut"):
                for knife in (thing for thing in carried if self.has(thing, "sharp")):
                    for verb in CUT_BY:
                        yield verb, f"{verb} {names[food]} with {names[knife]}", Action(verb, food, knife)
            for heat in (piece for piece in self.contents(self.room) if house.types[piece] in COOKED_BY):
                if outcome := self._cooking_rule(food):
                    command = f"cook {names[food]} with {names[heat]}"
                    yield f"cook/{house.types[heat]}/{outcome}", command, Action("cook", food, heat)
        # TextWorld offers this as soon as the first ingredient is held, and the story then says what is missing.
        if self.room in house.kitchens and any(self.has(food, "ingredient_1") for food in carried):
            yield "make/recipe/1", "prepare meal", Action("prepare")

    def _cooking_rule(self, food: str) -> str:
        if self.has(food, "cooked"):
            return "burned" if self.has(food, "edible") else ""
        if self.has(food, "raw"):
            return "cooked/raw"
        return (
            "cooked/needs_cooking" if self.has(food, "needs_cooking") and self.has(food, "inedible") else ""
        )

    def unprepared(self) -> str:
        """What must first be done to an ingredient before the meal can be made: "taken", "cooked", "cut" or ""."""
        for food, wanted in self.house.ingredients.items():
            if self.holders.get(food) != INVENTORY:
                return "taken"
            for need, states in ("cooked", COOKED_BY.values()), ("cut", CUT_BY.values()):
                if any(self.has(food, state) != self.has(wanted, state) for state in states):
                    return need
        return ""

    def after(self, action: Action) -> "World":
        """The world once an admissible action is played. It is this very object if nothing changes."""
        verb, thing, other = action
        match verb:
            case "go":
                return replace(self, room=thing)
            case "take":
                return self._moved({thing: INVENTORY})
            case "drop" | "put" | "insert":
                return self._moved({thing: other})
            case "open":
                return self._changed(thing, {"closed"}, {"open"})
            case "close" | "unlock":
                return self._changed(thing, {"open", "locked"}, {"closed"})
            case "lock":
                return self._changed(thing, {"closed"}, {"locked"})
            case "eat" | "drink":
                return self._moved({thing: ""})._changed(thing, set(), {"eaten", "consumed"})
            case "slice" | "dice" | "chop":
                return self._changed(thing, {"uncut"}, {CUT_BY[verb]})
            case "cook" if self.has(thing, "cooked"):
                return self._changed(thing, {"edible"}, {"burned", "inedible"})
            case "cook":
                cooked = {"cooked", "edible", COOKED_BY[self.house.types[other]]}
                return self._changed(thing, {"raw", "needs_cooking", "inedible"}, cooked)
            case "prepare" if not self.unprepared():
                (meal,) = self.house.related("out")
                served = self._moved(dict.fromkeys(self.house.ingredients, "") | {meal: INVENTORY})
                return served._changed(meal, set(), {"edible", "raw"})
        return self

    def _moved(self, moves: dict[str, str]) -> "World":
        unmoved = {thing: holder for thing, holder in self.holders.items() if thing not in moves}
        return replace(self, holders=unmoved | moves)

    def _changed(self, thing: str, lost: set[str], gained: set[str]) -> "World":
        kept = self.states - {(state, thing) for state in lost}
        return replace(self, states=kept | {(state, thing) for state in gained})
