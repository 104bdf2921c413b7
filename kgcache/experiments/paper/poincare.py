"""Poincaré embeddings of WordNet's hierarchy (Nickel and Kiela, 2017), for the Base-H baseline."""

from collections.abc import Sequence
from pathlib import Path

import torch
from filelock import FileLock
from safetensors.torch import load_file, save_file
from torch import Tensor

from kgcache.experiments.fingerprints import content_digest, digest
from kgcache.lexicon import ENGLISH

BATCH = 1024
NEGATIVES = 10
RATE = 0.2
EDGE = 1 - 1e-4
"""The largest norm: distances grow without bound towards the rim of the ball."""


def distance(u: Tensor, v: Tensor) -> Tensor:
    """The length of the geodesic between points of the unit ball, along the last axis."""
    stretch = (u - v).square().sum(-1) / ((1 - u.square().sum(-1)) * (1 - v.square().sum(-1)))
    # The argument is clamped, because the slope of acosh is infinite where two points coincide.
    return torch.acosh((1 + 2 * stretch).clamp(min=1 + 1e-6))


def embed(pairs: Sequence[tuple[int, int]], size: int, epochs: int) -> Tensor:
    """A point for each node, nearer to its ancestors than to random nodes. `pairs` are (node, ancestor)."""
    generator = torch.Generator().manual_seed(0)
    closure = torch.tensor(pairs)
    count = int(closure.max()) + 1
    points = (torch.rand(count, size, generator=generator) - 0.5) * 2e-3
    for epoch in range(epochs):
        # A slow first epoch settles the angles before points move outward and stiffen.
        step = RATE if epoch else RATE / 10
        for batch in torch.split(closure[torch.randperm(len(closure), generator=generator)], BATCH):
            nodes = torch.cat([batch, torch.randint(count, (len(batch), NEGATIVES), generator=generator)], 1)
            x = points[nodes].requires_grad_()
            loss = -(-distance(x[:, :1], x[:, 1:])).log_softmax(-1)[:, 0].sum()
            (gradient,) = torch.autograd.grad(loss, x)

            touched, places, uses = torch.unique(nodes.flatten(), return_inverse=True, return_counts=True)
            total = torch.zeros(len(touched), size).index_add_(0, places, gradient.flatten(0, 1))
            old = points[touched]
            inverse_metric = (1 - old.square().sum(-1, keepdim=True)).square() / 4
            # Gradients are averaged, because a class near the root comes up hundreds of times in a batch.
            points[touched] = (old - step * inverse_metric * total / uses[:, None]).renorm(2, 0, EDGE)
    return points


def wordnet_points(size: int, epochs: int, home: Path) -> dict[str, Tensor]:
    """A point for each object name's everyday sense and for its ancestors. They are kept in the data folder."""
    index = ENGLISH.wordnet
    senses = {sense for name in index.object_names() if (sense := index.everyday_sense(name))}
    concepts = sorted({above for sense in senses for above in index.ancestors(sense)})
    row = {concept: i for i, concept in enumerate(concepts)}
    pairs = [(row[concept], row[above]) for concept in concepts for above in index.ancestors(concept)[1:]]

    key = digest((pairs, size, epochs, content_digest(Path(__file__))))[:16]
    file = home / "experiments" / f"poincare-{key}.safetensors"
    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(file.with_suffix(".lock")):
        if not file.exists():
            save_file({"points": embed(pairs, size, epochs)}, file.with_suffix(".part"))
            file.with_suffix(".part").replace(file)
    return dict(zip(concepts, load_file(file)["points"], strict=True))
