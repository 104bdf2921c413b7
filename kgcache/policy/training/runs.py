"""A training run on disk: its bundle, its learning curve, its log and, until it is done, its checkpoint."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kgcache.errors import InvalidInput
from kgcache.files.tables import write_csv
from kgcache.policy.bundle import Manifest
from kgcache.policy.evaluation import Episode, means
from kgcache.policy.training import checkpoint
from kgcache.policy.training.trainer import Trainer
from kgcache.progress import Progress, silent
from kgcache.store.atomic import atomic_write

_SAVE_SECONDS = 30.0
_WINDOW = 25
"""Games in a curve's running mean."""


@dataclass(frozen=True)
class Run:
    bundle: Path

    @property
    def checkpoint(self) -> Path:
        return self.bundle.with_suffix(".checkpoint")

    @property
    def curve(self) -> Path:
        return self.bundle.with_suffix(".curve.csv")

    @property
    def log(self) -> Path:
        return self.bundle.with_suffix(".log.csv")

    def train(self, trainer: Trainer, vectors: str | None = None, progress: Progress = silent) -> Manifest:
        """Train from the checkpoint, if there is one. Deleting it afterwards is left to the caller."""
        self.bundle.parent.mkdir(parents=True, exist_ok=True)
        if self.checkpoint.exists():
            checkpoint.restore(trainer, self.checkpoint)
        due = 0.0
        while not trainer.finished:
            trainer.step()
            if time.monotonic() >= due or trainer.finished:
                self._save(trainer)
                due = time.monotonic() + _SAVE_SECONDS
            reward, steps = means(trainer.curve[-_WINDOW:])
            stage = f"seed {trainer.hyper.seed}: reward {reward:.2f} in {steps:.1f} steps"
            progress(stage, len(trainer.curve), trainer.hyper.episodes)
        bundle = trainer.bundle(vectors)
        _write(self.bundle, bundle.dumps())
        return bundle.manifest

    def _save(self, trainer: Trainer) -> None:
        rows = [(str(n), e.game, f"{e.reward:.4g}", str(e.steps)) for n, e in enumerate(trainer.curve, 1)]
        _write(self.curve, write_csv([("episode", "game", "reward", "steps"), *rows]))
        updates = [[f"{value:.6g}" for value in update.values()] for update in trainer.log]
        _write(self.log, write_csv([list(trainer.log[0] if updates else ()), *updates]))
        _write(self.checkpoint, checkpoint.dumps(trainer))


def check_plot(path: Path) -> None:
    """Fail before training, not after it, if `plot` would."""
    from matplotlib.backend_bases import FigureCanvasBase

    if path.suffix.lower()[1:] not in FigureCanvasBase.get_supported_filetypes():
        raise InvalidInput(f"Cannot draw to {path}. Name a .png, .svg or .pdf file.")
    path.parent.mkdir(parents=True, exist_ok=True)


def plot(curves: Mapping[str, Sequence[Episode]], path: Path) -> None:
    """Draw each named curve's running mean of reward and of steps."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.5), layout="constrained")
    for axes, measure in zip(figure.subplots(1, 2), ("reward", "steps"), strict=True):
        for name, curve in curves.items():
            window = min(_WINDOW, len(curve))
            running = np.convolve([getattr(e, measure) for e in curve], np.ones(window) / window, "valid")
            axes.plot(range(window, len(curve) + 1), running, label=name)
        axes.set(xlabel="training games", ylabel=measure)
    axes.legend()
    with atomic_write(path) as file:
        figure.savefig(file, format=path.suffix.lower()[1:])


def _write(path: Path, data: bytes) -> None:
    with atomic_write(path) as file:
        file.write(data)
