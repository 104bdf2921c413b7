"""A trained policy, acting one stateless step at a time."""

import random
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from kgcache.errors import Conflict
from kgcache.policy import bundle
from kgcache.policy.embeddings import Embeddings
from kgcache.policy.features import Screen
from kgcache.policy.lexicon import Lexicon
from kgcache.policy.memory import Memory
from kgcache.policy.perception import Perception
from kgcache.policy.scorer import Scorer
from kgcache.policy.step import Decision, Step


class Agent:
    """It keeps nothing of an episode, so one agent serves any number of them, from any thread."""

    def __init__(self, manifest: bundle.Manifest, scorer: Scorer) -> None:
        self.manifest, self.id = manifest, manifest.id
        self._scorer, self._perception = scorer, Perception(manifest.tree, manifest.settings.text)
        if manifest.warning:
            warnings.warn(manifest.warning, stacklevel=2)

    @classmethod
    def load(cls, path: Path | str = bundle.TIDY) -> "Agent":
        """Load a bundle; by default the shipped `tidy`."""
        stored = bundle.load(Path(path))
        settings, weights = stored.settings, dict(stored.arrays)
        table = dict(zip(stored.words.pretrained, weights.pop("vectors"), strict=True))
        embeddings = Embeddings(settings.embedding_size, settings.embedding_seed, table)
        lexicon = Lexicon(embeddings, settings.layers, stored.words.met)
        scorer = Scorer(lexicon, settings.hidden, torch.Generator())
        scorer.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})
        return cls(stored.manifest, scorer)

    def act(self, step: Step) -> Decision:
        memory = self._recall(step)
        screen = Screen(step.observation, step.description or "", step.inventory or "")
        view = self._perception.view(memory, step.commands, screen)
        with torch.inference_mode():
            outputs = self._scorer.rows(self._scorer.batch([view]))
        logits, values = outputs.cpu().numpy().astype(np.float64).transpose(2, 0, 1)
        total = logits.sum(0)
        weights = np.exp(total - total.max())
        pi = weights / weights.sum()
        probabilities = pi.tolist()

        if step.greedy:
            index = int(pi.argmax())
        else:
            rng = random if step.seed is None else random.Random(f"{step.seed} {memory.steps}")
            [index] = rng.choices(range(len(probabilities)), probabilities)
        memory.last = self._perception.read(step.commands[index]).keys
        return Decision(
            policy=self.id,
            command=step.commands[index],
            index=index,
            probabilities=probabilities,
            value=float(pi @ values.sum(0)),
            memory=memory.encode(),
            logits=logits.tolist() if step.explain else None,
            warning=self.manifest.warning,
        )

    def act_batch(self, steps: Sequence[Step]) -> list[Decision]:
        """One at a time, so that an answer never depends on its neighbours, even in the last bit."""
        return [self.act(step) for step in steps]

    def _recall(self, step: Step) -> Memory:
        """The episode's history, brought up to this step."""
        memory = Memory(self.id) if step.memory is None else Memory.decode(step.memory)
        if memory.policy != self.id:
            raise Conflict(
                f"This episode began with the policy {memory.policy}. "
                "Go on with that one, or leave `memory` out to start again."
            )
        if step.last_command is not None:
            memory.last = self._perception.read(step.last_command).keys
        if step.memory is not None or step.last_command is not None:
            memory.record(step.reward)
        return memory
