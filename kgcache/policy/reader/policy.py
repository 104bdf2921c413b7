"""The reader at one step: the same in training and in service."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np

from kgcache.policy.architectures import READER, network_of
from kgcache.policy.memory import unseal
from kgcache.policy.reader.briefing import Briefing
from kgcache.policy.reader.commands import READ_CHARS, parse
from kgcache.policy.reader.features import Scene, View
from kgcache.policy.reader.memory import Memory
from kgcache.policy.reader.prose import Facts, Prose
from kgcache.policy.reader.scorer import Floats, Scorer
from kgcache.policy.step import Step
from kgcache.text.abstractor import Abstractor
from kgcache.trees.tree import Tree

if TYPE_CHECKING:
    from kgcache.policy.bundle import Bundle, Settings
    from kgcache.policy.reader.network import TorchScorer

OPTIONAL = ("goal", "description", "inventory")
BOREDOM = 2.5
"""What a command's logit loses for each unit of staleness, so that no loop lasts."""


def bored(outputs: Floats, view: View) -> Floats:
    """The loss falls on the top layer, since it needs no object. No gradient sees it, or would undo it."""
    outputs = outputs.copy()
    outputs[-1, :, 0] -= BOREDOM * np.array(view.staleness, np.float32)
    return outputs


class Perception:
    def __init__(self, tree: Tree) -> None:
        self.prose = Prose(Abstractor(tree))
        self._briefing = lru_cache(64)(partial(Briefing, self.prose))

    def view(
        self, memory: Memory, step: Step, played: bool, identity: Callable[[str], Facts] | None = None
    ) -> View:
        """Bring `memory` up to `step`, which follows its last command if that was `played`."""
        commands = [parse(text) for text in step.commands]
        memory.advance(step, commands, played)
        briefing = self._briefing(memory.goal, tuple(memory.notes.items()))
        return Scene(self.prose, briefing, memory, step, commands, identity or self.prose.identity).view()


class ReaderPolicy:
    def __init__(self, tree: Tree, scorer: "Scorer | TorchScorer", settings: "Settings") -> None:
        """An optional text that it never read in training is ignored, since it could only mislead."""
        self._perception, self._scorer = Perception(tree), scorer
        self._ignored = [name for name in OPTIONAL if name not in settings.reads]
        self._scale = np.array([1 / settings.temperature, 1], np.float32)

    @classmethod
    def of(cls, bundle: "Bundle") -> "ReaderPolicy":
        settings, features = bundle.settings, bundle.words.met
        weights = {name: array.astype(np.float32) for name, array in bundle.arrays.items()}
        if settings.architecture == READER:
            return cls(bundle.tree, Scorer(features, weights), settings)
        import torch

        from kgcache.policy.reader.network import TorchScorer

        network = network_of(settings.architecture)(len(features), settings.layers, settings.hidden)
        network.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})
        return cls(bundle.tree, TorchScorer(features, network.eval()), settings)

    def observe(self, id: str, step: Step) -> tuple[Memory, View]:
        memory = Memory(id) if step.memory is None else unseal(step.memory, Memory)
        if step.last_command is not None:
            memory.last = step.last_command[:READ_CHARS]
        if ignored := {name: None for name in self._ignored if getattr(step, name)}:
            step = step.model_copy(update=ignored)
        played = step.memory is not None or step.last_command is not None
        return memory, self._perception.view(memory, step, played)

    def score(self, view: View) -> Floats:
        return bored(self._scorer.score(view), view) * self._scale

    def hidden(self, view: View) -> Floats:
        return self._scorer.hidden(view)

    def remember(self, memory: Memory, command: str) -> str:
        memory.last = command[:READ_CHARS]
        return memory.encode()
