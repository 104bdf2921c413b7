"""A game that needs no engine, in which only a freely worded goal says what to do, and only the win is rewarded."""

import random

from kgcache.policy.game import Turn

THINGS = {
    "soapbar": ["soapbar", "bar of soap"],
    "cloth": ["cloth", "rag"],
    "apple": ["apple", "fruit"],
    "hammer": ["hammer", "tool"],
    "shirt": ["shirt", "garment"],
}
PLACES = {"garbagecan": ["garbagecan", "bin"], "sofa": ["sofa"], "desk": ["desk"]}
WORDINGS = {
    False: ["Put a {} in the {}.", "Move the {} to the {}.", "Place some {} on the {}."],
    True: [
        "Put a warm {} in the {}.",
        "Move the microwaved {} to the {}.",
        "Heat a {} and put it on the {}.",
    ],
}


class Errand:
    """Everything starts on the shelf, and one thing can be carried at a time."""

    def __init__(self, goal, thing, place, heat=False, things=tuple(THINGS), show_goal=True):
        self.name, self.goal, self.things, self.show_goal = goal, goal, things, show_goal
        self.task = f"{thing} 1", f"{place} 1", heat

    def reset(self):
        self.here, self.at, self.hot = "", {f"{thing} 1": "shelf 1" for thing in self.things}, set()
        return self._turn(f"You see a shelf, a sofa and a desk.\n\nYour task is to: {self.goal}")

    def step(self, command):
        verb, thing, place = self.moves[command]
        if verb == "go":
            self.here = place
        elif verb == "heat":
            self.hot.add(thing)
        else:
            self.at[thing] = "hand" if verb == "take" else place
        return self._turn(f"You {command}.")

    def walkthrough(self):
        thing, place, heat = self.task
        heating = ["go to microwave 1", f"heat {thing} with microwave 1"] * heat
        return [
            "go to shelf 1",
            f"take {thing} from shelf 1",
            *heating,
            f"go to {place}",
            f"put {thing} in {place}",
        ]

    def _turn(self, observation):
        places = [f"{place} 1" for place in (*PLACES, "shelf", "microwave")]
        self.moves = {f"go to {place}": ("go", "", place) for place in places if place != self.here}
        held = [thing for thing, at in self.at.items() if at == "hand"]
        for thing, at in self.at.items():
            if at == self.here and not held:
                self.moves[f"take {thing} from {at}"] = "take", thing, at
            elif at == "hand" and self.here == "microwave 1":
                self.moves[f"heat {thing} with {self.here}"] = "heat", thing, self.here
            elif at == "hand":
                self.moves[f"put {thing} in {self.here}"] = "put", thing, self.here
        thing, place, heat = self.task
        won = int(self.at[thing] == place and (thing in self.hot or not heat))
        return Turn(
            observation, "", "", tuple(sorted(self.moves)), won, won, 1, bool(won), self.goal * self.show_goal
        )


def errands(count):
    rng, games = random.Random(0), []
    for _ in range(count):
        thing, place, heat = rng.choice(sorted(THINGS)), rng.choice(sorted(PLACES)), rng.random() < 0.4
        goal = rng.choice(WORDINGS[heat]).format(rng.choice(THINGS[thing]), rng.choice(PLACES[place]))
        # As people do, some leave out that the thing must be hot.
        games.append(Errand(goal, thing, place, heat or rng.random() < 0.15))
    return games
