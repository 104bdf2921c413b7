"""The history architecture at one step."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from kgcache.policy.embeddings import Embeddings, Vector
from kgcache.policy.history.encoder import HistoryEncoder
from kgcache.policy.history.features import FEATURES, CommandFeatures, Screen
from kgcache.policy.history.memory import History
from kgcache.policy.history.vocabulary import Vocabulary
from kgcache.policy.memory import seal, unseal
from kgcache.policy.step import Step

if TYPE_CHECKING:
    from kgcache.policy.bundle import Bundle

_CHUNK = 128
"""Commands scored at once, which bounds the memory that the largest step takes."""


def shapes(layers: int, hidden: int, size: int, pretrained: int) -> dict[str, tuple[int, ...]]:
    sizes = {"words": (6 * size, hidden), "history": (FEATURES, hidden), "head": (hidden, 2)}
    weights: dict[str, tuple[int, ...]] = {f"{name}.weight": (layers, m, n) for name, (m, n) in sizes.items()}
    biases = {f"{name}.bias": (layers, 1, n) for name, (_, n) in sizes.items()}
    return weights | biases | {"vectors": (pretrained, size)}


class HistoryPolicy:
    def __init__(
        self,
        encoder: HistoryEncoder,
        hidden: Callable[[CommandFeatures], Vector],
        weights: Mapping[str, Vector],
    ) -> None:
        self._encoder, self._hidden, self._weights = encoder, hidden, weights

    @classmethod
    def of(cls, bundle: "Bundle") -> "HistoryPolicy":
        settings, weights = bundle.settings, bundle.arrays
        table = dict(zip(bundle.words.pretrained, weights["vectors"], strict=True))
        embeddings = Embeddings(settings.embedding_size, settings.embedding_seed, table)
        vocabulary = Vocabulary(embeddings, settings.layers, bundle.words.met)
        encoder = HistoryEncoder(bundle.tree, settings.text, settings.history)
        return cls(encoder, partial(_hidden, vocabulary, weights), weights)

    def observe(self, id: str, step: Step) -> tuple[History, CommandFeatures]:
        memory = History(id) if step.memory is None else unseal(step.memory, History)
        if step.last_command is not None:
            memory.last = self._encoder.read(step.last_command).keys
        if step.memory is not None or step.last_command is not None:
            memory.record(step.reward)
        screen = Screen(step.observation, step.description or "", step.inventory or "")
        return memory, self._encoder.view(memory, step.commands, screen)

    def score(self, view: CommandFeatures) -> Vector:
        return np.concatenate([_affine(self._weights, "head", self._hidden(v)) for v in _chunks(view)], 1)

    def hidden(self, view: CommandFeatures) -> Vector:
        return self._hidden(view)

    def remember(self, memory: History, command: str) -> str:
        memory.last = self._encoder.read(command).keys
        return seal(memory)


def _chunks(view: CommandFeatures) -> list[CommandFeatures]:
    chunks = (slice(start, start + _CHUNK) for start in range(0, len(view.commands), _CHUNK))
    return [CommandFeatures(view.commands[some], view.features[some]) for some in chunks]


def _hidden(vocabulary: Vocabulary, weights: Mapping[str, Vector], view: CommandFeatures) -> Vector:
    """`HistoryNetwork.hidden`, in numpy."""
    phrases = (phrase for command in view.commands for phrase in command)
    vectors = vocabulary.vectors(phrases).swapaxes(0, 1) / np.float32(2)
    words = _affine(weights, "words", vectors.reshape(vocabulary.layers, len(view.commands), -1))
    hidden: Vector = np.maximum(words + _affine(weights, "history", view.features), 0)
    return hidden


def _affine(weights: Mapping[str, Vector], name: str, x: Vector) -> Vector:
    return x @ weights[f"{name}.weight"] + weights[f"{name}.bias"]
