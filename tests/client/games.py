"""Small Gymnasium games whose every word is known."""

from string import printable

import gymnasium
from gymnasium.spaces import Text


class Echo(gymnasium.Env):
    """It observes what it is told, and ends on "quit", when it lists no commands."""

    observation_space = action_space = Text(100, charset=printable)

    def __init__(self, commands=("look",), key="admissible_commands", **info):
        self.commands, self.key, self.info = commands, key, info

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return "an apple", self.info | {self.key: list(self.commands)}

    def step(self, action):
        over = action.startswith("quit")
        return action, 0.0, over, False, self.info | ({} if over else {self.key: list(self.commands)})

    def moves(self):
        return ["eat pear"]


class Fixed:
    """It always returns the same."""

    def __init__(self, result):
        self.result, self.closed = result, False

    def reset(self):
        return self.result

    def close(self):
        self.closed = True


gymnasium.register("Echo-v0", Echo)
