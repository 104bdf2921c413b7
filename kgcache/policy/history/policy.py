"""What the history architecture does at one step."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

import numpy as np

from kgcache.policy.bundle import Bundle
from kgcache.policy.embeddings import Embeddings, Vector
from kgcache.policy.familiarity import Familiarity
from kgcache.policy.history.features import CommandFeatures, Screen
from kgcache.policy.history.featurizer import HistoryFeaturizer
from kgcache.policy.history.memory import History
from kgcache.policy.history.vocabulary import Vocabulary
from kgcache.policy.memory import seal, unseal
from kgcache.policy.step import Step

_CHUNK = 128
"""The number of commands that are scored at once, which bounds the memory that the largest step takes."""


class HistoryPolicy:
    def __init__(self, bundle: Bundle, hidden: Callable[[CommandFeatures], Vector] | None = None) -> None:
        """`hidden` computes the hidden layer of a network of one's own, which no bundle describes."""
        settings, self._weights = bundle.settings, bundle.arrays
        table = dict(zip(bundle.words.pretrained, self._weights["vectors"], strict=True))
        embeddings = Embeddings(settings.embedding_size, settings.embedding_seed, table)
        vocabulary = Vocabulary(embeddings, settings.layers, bundle.words.met)
        self._featurizer = HistoryFeaturizer(bundle.tree, settings.text, settings.history)
        self._hidden = hidden or partial(_hidden, vocabulary, self._weights)
        known = {*vocabulary.met, *table}
        self._familiarity = Familiarity(known, known, self._senses)

    def observe(self, id: str, step: Step) -> tuple[History, CommandFeatures]:
        memory = History(id) if step.memory is None else unseal(step.memory, History)
        if step.last_command is not None:
            memory.last = self._featurizer.read(step.last_command).keys
        if step.memory is not None or step.last_command is not None:
            memory.record(step.reward)
        screen = Screen(step.observation, step.description or "", step.inventory or "")
        return memory, self._featurizer.view(memory, step.commands, screen)

    def score(self, view: CommandFeatures) -> Vector:
        return np.concatenate([_affine(self._weights, "head", self._hidden(v)) for v in _chunks(view)], 1)

    def hidden(self, view: CommandFeatures) -> Vector:
        return self._hidden(view)

    def remember(self, memory: History, command: str) -> str:
        memory.last = self._featurizer.read(command).keys
        return seal(memory)

    def warnings(self, memory: History, step: Step) -> Iterator[str]:
        return self._familiarity.warnings(step.commands, goal="")

    def _senses(self, name: str) -> list[str]:
        phrase = self._featurizer.read(f"take the {name}").command.thing
        return [*name.split(), *(member for members in phrase.classes for member in members)]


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
