"""Save a training run between two batches, and take it up again exactly there."""

import hashlib
from pathlib import Path

import msgspec
import numpy as np
import torch
from msgspec import Struct
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from kgcache.errors import InvalidInput
from kgcache.lexicon import LINKER
from kgcache.policy.bundle import VERSION
from kgcache.policy.evaluation import Episode
from kgcache.policy.training import Trainer


class _Run(Struct):
    inputs: dict[str, str]
    met: list[str]
    curve: list[Episode]


def dumps(trainer: Trainer) -> bytes:
    tensors = {f"weights {name}": weight for name, weight in trainer.scorer.state_dict().items()}
    for index, state in trainer.optimizer.state_dict()["state"].items():
        tensors |= {f"{index} {name}": tensor for name, tensor in state.items()}
    run = _Run(_inputs(trainer), sorted(trainer.scorer.lexicon.met), trainer.curve)
    return save({name: t.cpu() for name, t in tensors.items()}, {"run": msgspec.json.encode(run).decode()})


def restore(trainer: Trainer, path: Path) -> None:
    """Bring a new `trainer` to where the run saved in `path` stopped."""
    parts: dict[str, dict[str, torch.Tensor]] = {}
    try:
        with safe_open(path, "pt") as file:
            run = msgspec.json.decode((file.metadata() or {})["run"], type=_Run)
            for key in file.keys():  # noqa: SIM118
                part, name = key.split(" ")
                parts.setdefault(part, {})[name] = file.get_tensor(key).clone()
        changed = [name for name, value in _inputs(trainer).items() if run.inputs.get(name) != value]
        if not changed:
            trainer.scorer.load_state_dict(parts.pop("weights"))
            state = {int(index): tensors for index, tensors in parts.items()}
            trainer.optimizer.load_state_dict(trainer.optimizer.state_dict() | {"state": state})
    except (SafetensorError, msgspec.DecodeError, KeyError, ValueError, RuntimeError) as error:
        raise InvalidInput(f"The checkpoint {path} is damaged. Delete it to start again.") from error
    if changed:
        raise InvalidInput(
            f"The checkpoint {path} is of a run that differs in: {', '.join(changed)}. "
            "Repeat that run's command to resume it, or delete the checkpoint to start again."
        )
    trainer.scorer.lexicon.met, trainer.curve = set(run.met), run.curve


def _inputs(trainer: Trainer) -> dict[str, str]:
    """All that a resumed run must share with the one that was interrupted."""
    embeddings = trainer.scorer.lexicon.embeddings
    vectors = hashlib.sha256(f"{embeddings.size} {embeddings.seed} {list(embeddings.table)}".encode())
    for vector in embeddings.table.values():
        vectors.update(np.ascontiguousarray(vector).data)
    return {name: str(value) for name, value in trainer.hyper} | {
        "games": hashlib.sha256(str([game.name for game in trainer.games]).encode()).hexdigest(),
        "tree": trainer.tree.id,
        "vectors": vectors.hexdigest(),
        "version": f"{VERSION} {LINKER}",
    }
