"""A two-room clean-up game that needs no engine."""

import random

from kgcache.policy.game import Turn

ROOMS = {"kitchen": ("fridge", "stool", "oven", "counter"), "bedroom": ("wardrobe", "bed", "desk", "sofa")}
SEEN = {
    "fridge": ["apple", "carrot", "cheese", "butter", "ham", "lettuce", "pear", "sausage"],
    "wardrobe": ["shirt", "coat", "skirt", "sweater", "trousers", "scarf", "vest", "gown"],
}
UNSEEN = {
    "fridge": ["peach", "cabbage", "bacon", "plum"],
    "wardrobe": ["jacket", "blouse", "jeans", "cardigan"],
}
CLUTTER = ["hammer", "lamp", "radio", "vase", "clock", "pencil"]


class House:
    """Each of `goals` earns a point in its place. The clutter earns nothing anywhere."""

    def __init__(self, name, goals, start):
        self.name, self.goals, self.start = name, goals, start

    def reset(self):
        self.room, self.at, self.done = "kitchen", dict(self.start), set()
        return self._turn("Tidy up.", 0)

    def step(self, command):
        thing, place = self.moves[command]
        if command == "go through door":
            self.room = next(room for room in ROOMS if room != self.room)
        elif thing:
            self.at[thing] = place
        reward = int(thing not in self.done and thing in self.goals and self.goals[thing] == place)
        if reward:
            self.done.add(thing)
        return self._turn(f"You {command}.", reward)

    def walkthrough(self):
        commands, room = [], "kitchen"
        for thing, home in self.goals.items():
            for place, command in (self.start[thing], "take {} from {}"), (home, "put {} in {}"):
                if place not in ROOMS[room]:
                    room = next(other for other in ROOMS if other != room)
                    commands.append("go through door")
                commands.append(command.format(thing, place))
        return commands

    def _turn(self, observation, reward):
        here = ROOMS[self.room]
        carried = [thing for thing, place in self.at.items() if place == "hands"]
        self.moves = dict.fromkeys(["look", "go through door", *(f"examine {f}" for f in here)], (None, None))
        self.moves |= {
            f"take {t} from {place}": (t, "hands") for t, place in self.at.items() if place in here
        }
        self.moves |= {f"put {thing} in {place}": (thing, place) for thing in carried for place in here}
        score, full = len(self.done), len(self.goals)
        texts = observation, f"A {self.room}.", f"You carry: {', '.join(carried)}."
        return Turn(*texts, tuple(sorted(self.moves)), reward, score, full, score == full)


def houses(objects, count, seed=0):
    rng = random.Random(seed)
    homes = {thing: place for place, things in objects.items() for thing in things}
    elsewhere = [place for places in ROOMS.values() for place in places if place not in objects]
    games = []
    for number in range(count):
        goals = dict(rng.sample(sorted(homes.items()), 2))
        start = {thing: rng.choice(elsewhere) for thing in [*goals, *rng.sample(CLUTTER, 3)]}
        games.append(House(f"house {number}", goals, start))
    return games
