"""A trained policy, acting one stateless step at a time. Ours act in numpy, without torch."""

import random
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from kgcache.errors import Conflict
from kgcache.policy import bundle as bundles
from kgcache.policy.architectures import HISTORY
from kgcache.policy.history.policy import HistoryPolicy
from kgcache.policy.memory import policy_of
from kgcache.policy.reader.policy import ReaderPolicy
from kgcache.policy.step import Decision, Step


class Policy(Protocol):
    """What an architecture does at a step. Its memory has `steps`, the number played so far."""

    def observe(self, id: str, step: Step) -> tuple[Any, Any]:
        """The episode's memory brought up to this step, and the step as the networks see it."""

    def score(self, view: Any) -> NDArray[np.float32]:
        """[layers, commands, 2]: each layer's logit and Q-value."""

    def hidden(self, view: Any) -> NDArray[np.float32]: ...

    def remember(self, memory: Any, command: str) -> str:
        """The next step's `memory`, if `command` is played."""


class Agent:
    """It keeps nothing of an episode, so one agent serves any number of them, from any thread."""

    def __init__(self, bundle: bundles.Bundle, policy: Policy | None = None) -> None:
        """`policy` acts in place of the one that the bundle describes."""
        self.manifest, self.id = bundle.manifest, bundle.manifest.id
        released = bundle.settings.architecture == HISTORY
        self._policy: Policy = policy or (HistoryPolicy if released else ReaderPolicy).of(bundle)
        self._warning = self.manifest.warning
        if self._warning:
            warnings.warn(self._warning, stacklevel=2)

    @classmethod
    def load(cls, path: Path | str = bundles.TIDY) -> "Agent":
        """Load a bundle; by default the shipped `tidy`."""
        return cls(bundles.load(Path(path)))

    def act(self, step: Step) -> Decision:
        memory, view = self._observe(step)
        logits, values = self._policy.score(view).astype(np.float64).transpose(2, 0, 1)
        pi = softmax(logits.sum(0))
        probabilities = pi.tolist()
        if step.greedy:
            index = int(pi.argmax())
        else:
            rng = random if step.seed is None else random.Random(f"{step.seed} {memory.steps}")
            [index] = rng.choices(range(len(probabilities)), probabilities)
        return Decision(
            policy=self.id,
            command=step.commands[index],
            index=index,
            probabilities=probabilities,
            value=float(pi @ values.sum(0)),
            memory=self._policy.remember(memory, step.commands[index]),
            logits=logits.tolist() if step.explain else None,
            warning=self._warning,
        )

    def act_batch(self, steps: Iterable[Step]) -> list[Decision]:
        """One at a time, so that an answer never depends on its neighbours, even in the last bit."""
        return [self.act(step) for step in steps]

    def hidden(self, step: Step) -> NDArray[np.float32]:
        """[layers, commands, width]: the last hidden state of each layer's network."""
        return self._policy.hidden(self._observe(step)[1])

    def _observe(self, step: Step) -> tuple[Any, Any]:
        if step.memory is not None and (began := policy_of(step.memory)) != self.id:
            raise Conflict(
                f"This episode began with the policy {began}. "
                "Go on with that one, or leave `memory` out to start again."
            )
        return self._policy.observe(self.id, step)


def softmax(logits: NDArray[Any]) -> NDArray[Any]:
    weights: NDArray[Any] = np.exp(logits - logits.max())
    weights /= weights.sum()
    return weights
