"""Save a training run between two batches, and resume it at exactly that point."""

import hashlib
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import torch
from msgspec import Struct
from safetensors import SafetensorError
from safetensors.numpy import load, save

from kgcache.errors import InvalidInput
from kgcache.lexicon import LINKER
from kgcache.policy.bundle import VERSION, digest
from kgcache.policy.evaluation import Episode
from kgcache.policy.training.trainer import Trainer


class _Run(Struct):
    inputs: dict[str, str]
    curve: list[Episode]
    log: list[dict[str, float]]
    cloned: int
    state: msgspec.Raw


def dumps(trainer: Trainer) -> bytes:
    learner = trainer.learner
    tensors = {f"weights {name}": weight for name, weight in learner.network.state_dict().items()}
    for index, state in learner.optimizer.state_dict()["state"].items():
        tensors |= {f"{index} {name}": tensor for name, tensor in state.items()}
    state = msgspec.Raw(msgspec.json.encode(learner.state))
    run = _Run(_inputs(trainer), trainer.curve, trainer.log, trainer.cloned, state)
    arrays = {name: tensor.cpu().numpy() for name, tensor in tensors.items()}
    arrays |= {f"kept {name}": array for name, array in learner.dump().items()}
    arrays["run"] = np.frombuffer(msgspec.json.encode(run), np.uint8)
    return save(arrays | {"checksum": np.frombuffer(digest(arrays).encode(), np.uint8)})


def restore(trainer: Trainer, path: Path) -> None:
    """Bring a new `trainer` to where the run saved in `path` stopped."""
    try:
        arrays = load(path.read_bytes())
        if arrays.pop("checksum").tobytes().decode() != digest(arrays):
            raise ValueError("its checksum is wrong")
        run = msgspec.json.decode(arrays.pop("run").tobytes(), type=_Run)
    except (SafetensorError, msgspec.DecodeError, KeyError, ValueError) as error:
        raise InvalidInput(
            f"The checkpoint {path} is damaged, or from another release. Delete it to start again."
        ) from error
    if changed := [name for name, value in _inputs(trainer).items() if run.inputs.get(name) != value]:
        raise InvalidInput(
            f"The checkpoint {path} is of a run that differs in: {', '.join(changed)}. "
            "Repeat that run's command to resume it, or delete the checkpoint to start again."
        )
    parts: dict[str, dict[str, torch.Tensor]] = {}
    for key, array in arrays.items():
        part, name = key.split(" ")
        parts.setdefault(part, {})[name] = torch.tensor(array)
    learner = trainer.learner
    kept = {name: tensor.numpy() for name, tensor in parts.pop("kept", {}).items()}
    saved: Any = msgspec.json.decode(run.state, type=type(learner.state))
    learner.restore(saved, kept)
    learner.network.load_state_dict(parts.pop("weights"))
    state = {int(index): tensors for index, tensors in parts.items()}
    learner.optimizer.load_state_dict(learner.optimizer.state_dict() | {"state": state})
    trainer.curve, trainer.log, trainer.cloned = run.curve, run.log, run.cloned


def _inputs(trainer: Trainer) -> dict[str, str]:
    """All that a resumed run must share with the one that was interrupted."""
    vectors = hashlib.sha256()
    if embeddings := trainer.embeddings:
        vectors.update(f"{embeddings.size} {embeddings.seed} {list(embeddings.table)}".encode())
        for vector in embeddings.table.values():
            vectors.update(np.ascontiguousarray(vector).data)
    games = [(game.name, getattr(game, "content", "")) for game in (*trainer.games, *trainer.recordings)]
    return {name: str(value) for name, value in trainer.hyper} | {
        "games": hashlib.sha256(str(games).encode()).hexdigest(),
        "start": trainer.start.manifest.id if trainer.start else "",
        "tree": trainer.tree.id,
        "vectors": vectors.hexdigest(),
        "version": f"{VERSION} {LINKER}",
    }
