"""Learn where things belong with Stable-Baselines3, with and without classes: python examples/network.py [SEEDS]

It needs Java, and `pip install "kgcache[policy]" stable-baselines3 textworld-express`.
"""

import sys
from zlib import crc32

import gymnasium
import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3 import PPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from textworld_express import TextWorldExpressEnv

from kgcache import KGCache
from kgcache.policy.network import LayeredEmbedding
from kgclient.gymnasium import ClassObservation

COMMANDS, WORDS, BUCKETS = 12, 6, 10_000


class PutAway(gymnasium.Env):
    """One choice from a game of TextWorld Commonsense: where to put a thing.

    It observes the words of each command's thing and place, hashed.
    """

    observation_space = spaces.Box(-1, BUCKETS - 1, (COMMANDS, WORDS, 2), np.int64)
    action_space = spaces.Discrete(COMMANDS)

    def __init__(self, engine, split):
        self.engine, self.split, self.unseen = engine, split, False
        engine.load("twc", "numLocations=1,numItemsToPutAway=1,includeDoors=0")

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        while True:  # Find a game of the wanted kind. A third of the nouns are kept out of training.
            fold = str(self.np_random.choice(["train", "dev", "test"]))
            _, info = self.engine.reset(int(self.np_random.integers(10**6)), fold)
            steps = sorted(it for it in info["validActions"] if it.startswith(("open", "take")))
            if (crc32(f"{self.split} {steps[-1].split()[-1]}".encode()) % 3 == 0) == self.unseen:
                break
        for command in steps:
            *_, info = self.engine.step(command)
        self.commands = [it for it in info["validActions"] if it.startswith("put")]
        self.words = np.full(self.observation_space.shape, -1)
        for row, command in enumerate(self.commands):
            for side, name in enumerate(command.removeprefix("put ").split(" in ")):
                hashed = [crc32(word.encode()) % BUCKETS for word in name.split()]
                self.words[row, : len(hashed), side] = hashed
        return self.words, {"look": info["look"], "commands": self.commands}

    def step(self, action):
        *_, info = self.engine.step(self.commands[action])
        return self.words.copy(), float(info["tasksuccess"]), True, False, {"look": info["look"]}

    def close(self):
        self.engine.close()


class Scores(BaseFeaturesExtractor):
    """Scores how well each command's thing suits its place. A thing is the sum of its words and its classes."""

    def __init__(self, space, sizes):
        super().__init__(space, COMMANDS)
        self.words = LayeredEmbedding([BUCKETS, BUCKETS], 16)
        self.classes = LayeredEmbedding(sizes, 16) if sizes else None

    def forward(self, seen):
        thing, place = self.words(seen["observation"]).sum(-2)
        if self.classes:
            thing = thing + self.classes(seen["classes_commands"][:, :, 0]).sum(0)  # the first mention
        logits = (thing * place).sum(-1)
        return logits.masked_fill(seen["command_mask"] == 0, -1e9)


def wrapped(engine, kg, split):
    return ClassObservation(PutAway(engine, split), kg, text="look", shapes={"commands": (COMMANDS, WORDS)})


def train(env, classes, seed, steps):
    scores = {"sizes": env.indices.sizes if classes else None}
    policy = {"features_extractor_class": Scores, "features_extractor_kwargs": scores, "net_arch": []}
    settings = {"learning_rate": 0.01, "n_steps": 128, "n_epochs": 2, "ent_coef": 0.2, "vf_coef": 0}
    model = PPO("MultiInputPolicy", env, policy_kwargs=policy, seed=seed, **settings)
    model.policy.action_net = torch.nn.Identity()  # The scores are already the logits.
    torch.nn.init.zeros_(model.policy.value_net.weight)  # A single choice needs no critic.
    return model.learn(steps)


def accuracy(model, env, games):
    right = 0.0
    for game in range(games):
        right += env.step(model.predict(env.reset(seed=game)[0], deterministic=True)[0])[1]
    return right / games


def main(seeds=4, steps=4096, games=300):
    engine, kg = TextWorldExpressEnv(), KGCache()
    for seed in range(seeds):
        for classes in (False, True):
            env = wrapped(engine, kg, seed)
            model = train(env, classes, seed, steps)
            seen = accuracy(model, env, games)
            env.unwrapped.unseen = True
            print(f"seed {seed}, {classes=}: seen {seen:.2f}, unseen {accuracy(model, env, games):.2f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
