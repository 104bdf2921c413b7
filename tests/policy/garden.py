"""A game that needs no engine: point at a plant, and carry it in its pot to the room that the goal names."""

import random

from kgcache.policy.game import Turn

ROOMS = ("kitchen", "bedroom", "workshop", "bathroom", "library")
COLOURS = ("red", "green", "blue", "yellow", "purple", "orange")
PLANTS = ("fern", "cactus", "tulip")


class Garden:
    """Only the description says which pot holds which plant."""

    def __init__(self, seed):
        rng = random.Random(seed)
        self.name, self.room, self.box = f"garden {seed}", rng.choice(ROOMS), f"{rng.choice(COLOURS)} box"
        self.pots = dict(zip(rng.sample(PLANTS, 3), ("pot 1", "pot 2", "pot 3"), strict=True))
        self.gold = rng.choice(PLANTS)

    def walkthrough(self):
        pot = self.pots[self.gold]
        return [f"point at {self.gold}", f"take {pot}", f"go to {self.room}", f"put {pot} in {self.box}"]

    def reset(self):
        self.here, self.chosen, self.held, self.score = "garden", "", [], 0
        return self._turn(0)

    def step(self, command):
        verb, _, rest = command.partition(" ")
        if verb == "point":
            self.chosen = rest.removeprefix("at ")
        elif verb == "take":
            self.held.append(rest)
        elif verb == "go":
            self.here = rest.removeprefix("to ")
        right = self.chosen and rest.startswith(self.pots[self.chosen])
        return self._turn(int(verb == "point" or bool(right)))

    def _turn(self, reward):
        self.score += reward
        lying = {
            plant: pot for plant, pot in self.pots.items() if self.here == "garden" and pot not in self.held
        }
        commands = [f"go to {room}" for room in ("garden", *ROOMS) if room != self.here]
        commands += [f"take {pot}" if self.chosen else f"point at {plant}" for plant, pot in lying.items()]
        commands += [f"put {pot} in {self.box}" for pot in self.held if self.here == self.room]
        description = "\n".join(
            [self.here, *(f"a {pot} with a {plant} in it" for plant, pot in lying.items())]
        )
        inventory = f"You carry: {', '.join(self.held) or 'nothing'}."
        goal = f"Point at a plant. Then move it to the {self.box} in the {self.room}."
        return Turn(
            "Done.", description, inventory, tuple(commands), reward, self.score, 3, self.score == 3, goal
        )
