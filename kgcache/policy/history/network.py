"""The networks that give every command of a step its logit and value at each layer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from kgcache.policy.history.commands import Phrase, PhrasedCommand
from kgcache.policy.history.features import FEATURES, CommandFeatures
from kgcache.policy.history.vocabulary import Vocabulary
from kgcache.policy.network import LayeredLinear


class PhraseBatch(NamedTuple):
    """Steps with different numbers of commands, one row for each command of each step."""

    phrases: list[Phrase]
    """Each phrase is listed once, and so is each command, because most recur from step to step."""
    commands: Tensor
    """[commands × 3]: each command's verb, thing and place, as indices into `phrases`."""
    rows: Tensor
    """[rows]: indices into `commands`."""
    features: Tensor
    """[rows, FEATURES]."""
    admissible: Tensor
    """[steps, most commands], true where there is a row."""


class HistoryNetwork(nn.Module):
    """NNₖ for every layer k. Override `embed` to give the networks more to see."""

    def __init__(self, vocabulary: Vocabulary, hidden: int, generator: torch.Generator | None = None) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        # The one hidden layer is split by input, so that a command's words are multiplied only once in a batch.
        self.words = LayeredLinear(vocabulary.layers, 6 * vocabulary.embeddings.size, hidden, generator)
        self.history = LayeredLinear(vocabulary.layers, FEATURES, hidden, generator)
        self.head = LayeredLinear(vocabulary.layers, hidden, 2, generator, gain=0.1)

    @property
    def device(self) -> torch.device:
        return self.head.bias.device

    def batch(self, views: Sequence[CommandFeatures]) -> PhraseBatch:
        commands: dict[PhrasedCommand, int] = {}
        phrases: dict[Phrase, int] = {}
        rows = [commands.setdefault(command, len(commands)) for view in views for command in view.commands]
        parts = [phrases.setdefault(phrase, len(phrases)) for command in commands for phrase in command]
        counts = np.array([len(view.commands) for view in views])
        admissible = np.arange(counts.max()) < counts[:, None]
        arrays = np.array(parts), np.array(rows), np.concatenate([v.features for v in views]), admissible
        device = self.device
        return PhraseBatch(list(phrases), *(torch.from_numpy(array).to(device) for array in arrays))

    def embed(self, phrases: Sequence[Phrase]) -> Tensor:
        """[layers, phrases, 2, size]: each one's head and modifiers."""
        return torch.from_numpy(self.vocabulary.vectors(phrases)).to(self.device).transpose(0, 1)

    def hidden(self, batch: PhraseBatch) -> Tensor:
        """[layers, rows, hidden]."""
        layers = self.vocabulary.layers
        vectors = (self.embed(batch.phrases) / 2).index_select(1, batch.commands)
        words = self.words(vectors.reshape(layers, len(batch.commands) // 3, -1))
        hidden: Tensor = self.history(batch.features.expand(layers, -1, -1)).add_(
            words.index_select(1, batch.rows)
        )
        return hidden.relu_()

    def rows(self, batch: PhraseBatch) -> Tensor:
        """[layers, rows, 2]: each layer's logit and Q-value."""
        outputs: Tensor = self.head(self.hidden(batch))
        return outputs

    def forward(self, batch: PhraseBatch) -> tuple[Tensor, Tensor]:
        """Logits and Q-values, each [layers, steps, most commands] and 0 where nothing is admissible."""
        rows = self.rows(batch)
        padded = rows.new_zeros(len(rows), *batch.admissible.shape, 2)
        logits, values = padded.masked_scatter(batch.admissible[..., None], rows).unbind(-1)
        return logits, values
