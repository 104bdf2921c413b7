"""A trained policy, acting one stateless step at a time. The built-in architectures need no torch."""

import random
import warnings
from collections.abc import Iterable, Iterator
from math import exp
from operator import mul
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from kgcache.errors import Conflict
from kgcache.policy import bundle as bundles
from kgcache.policy.architectures import HISTORY
from kgcache.policy.history.policy import HistoryPolicy
from kgcache.policy.home import store_policy
from kgcache.policy.memory import policy_of
from kgcache.policy.reader.policy import ReaderPolicy
from kgcache.policy.step import Decision, Step
from kgcache.store.atomic import atomic_write


class Policy(Protocol):
    """What an architecture does at a step. Its memory has `steps`, the number played so far."""

    def observe(self, id: str, step: Step) -> tuple[Any, Any]:
        """The episode's memory brought up to this step, and the step as the networks see it."""

    def score(self, view: Any) -> NDArray[np.float32]:
        """[layers, commands, 2]: each layer's logit and Q-value."""

    def hidden(self, view: Any) -> NDArray[np.float32]: ...

    def remember(self, memory: Any, command: str) -> str:
        """The next step's `memory`, if `command` is played."""

    def warnings(self, memory: Any, step: Step) -> Iterator[str]:
        """The reasons not to trust its choice at this step."""


class Agent:
    """It keeps no state between steps, so one agent can serve any number of episodes from any thread."""

    def __init__(self, bundle: bundles.Bundle, policy: Policy | None = None) -> None:
        """`policy` acts in place of the one that the bundle describes."""
        self.bundle, self.manifest, self.id = bundle, bundle.manifest, bundle.manifest.id
        architecture = HistoryPolicy if bundle.settings.architecture == HISTORY else ReaderPolicy
        self._policy: Policy = policy or architecture(bundle)
        self._warnings = [warning] if (warning := self.manifest.warning) else []
        if warning:
            warnings.warn(warning, stacklevel=2)

    @classmethod
    def load(cls, path: Path | str = bundles.TIDY) -> "Agent":
        """Load a bundle; by default the shipped `tidy`."""
        return cls(bundles.load(Path(path)))

    def save(self, path: Path | str) -> None:
        """Write its bundle to a file, which `load` and `kgcache policies import` read."""
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(Path(path)) as file:
            file.write(self.bundle.dumps())

    def store(self, name: str, *, replace: bool = False, home: Path | str | None = None) -> None:
        """Store it under `home` (by default `KGCACHE_HOME`), where a server offers it as `name`."""
        with TemporaryDirectory() as folder:
            self.save(path := Path(folder, "policy.safetensors"))
            store_policy(name, path, replace, home)

    def act(self, step: Step) -> Decision:
        memory, view = self._observe(step)
        # A step has few commands, and plain Python handles so few numbers in less time than numpy.
        logits, values = self._policy.score(view).transpose(2, 1, 0).tolist()
        totals = list(map(sum, logits))
        top = max(totals)
        weights = [exp(total - top) for total in totals]
        mass = sum(weights)
        probabilities = [weight / mass for weight in weights]
        if step.greedy:
            index = totals.index(top)
        else:
            rng = random if step.seed is None else random.Random(f"{step.seed} {memory.steps}")
            [index] = rng.choices(range(len(probabilities)), probabilities)
        sealed = self._policy.remember(memory, step.commands[index])
        return Decision(
            policy=self.id,
            command=step.commands[index],
            index=index,
            probabilities=probabilities,
            value=sum(map(mul, probabilities, map(sum, values))),
            memory=sealed,
            logits=[list(layer) for layer in zip(*logits, strict=True)] if step.explain else None,
            warning=" ".join([*self._warnings, *self._policy.warnings(memory, step)]) or None,
        )

    def act_batch(self, steps: Iterable[Step]) -> list[Decision]:
        """The steps are scored one at a time, so that no answer depends on its neighbours, even in rounding."""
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
