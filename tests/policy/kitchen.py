"""A game that needs no engine, and cannot be won without reading a note and finding one's way."""

import random

from kgcache.policy.game import Turn

FOODS = ["apple", "carrot", "leek", "pear", "onion", "potato"]
TOOLS = {"fry": "pan", "boil": "pot"}
ENGLISH = {verb: verb for verb in ("read", "take", "go", "cook", "eat", "fry", "boil")}
RENAMED = dict(zip(ENGLISH, ("glorp", "snib", "vant", "drazzle", "quib", "zonk", "frell"), strict=True))
EXITS = {
    "kitchen": {"north": "hall", "west": "pantry"},
    "hall": {"south": "kitchen", "east": "garden"},
    "pantry": {"east": "kitchen"},
    "garden": {"west": "hall"},
}


class Kitchen:
    """The note names a food and how to cook it. Cooking or eating anything else loses."""

    def __init__(self, seed, verbs=ENGLISH):
        rng, self.name, self.verbs = random.Random(seed), f"kitchen {seed}", verbs
        self.start = {food: rng.choice(sorted(EXITS)) for food in rng.sample(FOODS, 4)}
        self.food, self.way = rng.choice(sorted(self.start)), rng.choice(sorted(TOOLS))

    def reset(self):
        self.room, self.at = "kitchen", dict(self.start)
        return self._turn("You are hungry.")

    def step(self, command):
        verb, *words = command.split()
        verb = next(meaning for meaning, written in self.verbs.items() if written == verb)
        if verb == "read":
            return self._turn(f"Today: {self.verbs[self.way]} the {self.food}.")
        if verb == "go":
            self.room = EXITS[self.room][words[0]]
        elif verb == "take":
            self.at[words[0]] = "hands"
        else:
            return self._turn("The end.", int(words == [self.food, "in", TOOLS[self.way]]), done=True)
        return self._turn("Done.")

    def walkthrough(self):
        there, back = {"hall": ("north", "south"), "garden": ("north east", "west south")}.get(
            self.start[self.food], ("west", "east") if self.start[self.food] == "pantry" else ("", "")
        )
        steps = [
            "read note",
            *(f"go {way}" for way in there.split()),
            f"take {self.food}",
            *(f"go {way}" for way in back.split()),
            f"cook {self.food} in {TOOLS[self.way]}",
        ]
        return self._said(steps)

    def _said(self, commands):
        return [
            f"{self.verbs[verb]} {rest}" for verb, rest in (command.split(" ", 1) for command in commands)
        ]

    def _turn(self, observation, reward=0, done=False):
        held, here = ([f for f, at in self.at.items() if at == place] for place in ("hands", self.room))
        commands = [*(f"go {way}" for way in EXITS[self.room]), *(f"take {food}" for food in here)]
        commands += [f"eat {food}" for food in held]
        if self.room == "kitchen":
            commands += ["read note", *(f"cook {food} in {tool}" for food in held for tool in TOOLS.values())]
        texts = observation, f"The {self.room}. You see: {', '.join(here)}.", f"You have: {', '.join(held)}."
        return Turn(*texts, tuple(sorted(self._said(commands))), reward, reward, 1, done, "Make dinner.")
