"""A training run on disk: its bundle, its learning curve, its log and, until it is done, its checkpoint."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kgcache.errors import Conflict, InvalidInput
from kgcache.files.tables import write_csv
from kgcache.policy.bundle import Manifest, check
from kgcache.policy.evaluation import Episode, means
from kgcache.policy.training import checkpoint
from kgcache.policy.training.tensorboard import Dashboard
from kgcache.policy.training.trainer import Trainer
from kgcache.progress import Progress, silent
from kgcache.store.atomic import atomic_write

_SUFFIX = ".safetensors"
_SAVE_SECONDS = 30.0
_WINDOW = 25
"""The number of games in a curve's running mean."""


@dataclass(frozen=True)
class Run:
    """The other files are named after the bundle. Only `.safetensors` counts as its suffix.

    >>> Run(Path("a.safetensors")).log.name, Run(Path("lr0.01")).numbered(3).log.name
    ('a.log.csv', 'lr0.01-3.log.csv')
    """

    bundle: Path

    @property
    def name(self) -> str:
        return self.bundle.name.removesuffix(_SUFFIX)

    @property
    def checkpoint(self) -> Path:
        return self.bundle.with_name(f"{self.name}.checkpoint")

    @property
    def curve(self) -> Path:
        return self.bundle.with_name(f"{self.name}.curve.csv")

    @property
    def log(self) -> Path:
        return self.bundle.with_name(f"{self.name}.log.csv")

    def numbered(self, seed: int) -> "Run":
        suffix = self.bundle.name.removeprefix(self.name)
        return Run(self.bundle.with_name(f"{self.name}-{seed}{suffix}"))

    def resumes(self) -> bool:
        """Whether an interrupted run left its checkpoint here."""
        with suppress(InvalidInput):
            check(self.checkpoint)
            raise Conflict(
                f"This run's checkpoint would overwrite the policy {self.checkpoint}. Choose another --out."
            )
        return self.checkpoint.exists()

    def train(
        self,
        trainer: Trainer,
        vectors: str | None = None,
        progress: Progress = silent,
        *,
        replace: bool = False,
        tensorboard: Path | None = None,
    ) -> Manifest:
        """Train, from the checkpoint if there is one. The caller deletes it when it has finished with the run."""
        self.bundle.parent.mkdir(parents=True, exist_ok=True)
        if self.resumes():
            checkpoint.restore(trainer, self.checkpoint)
        due = 0.0
        with Dashboard(tensorboard and tensorboard / self.name, trainer) as dashboard:
            while not trainer.finished:
                trainer.step()
                dashboard.update()
                if time.monotonic() >= due or trainer.finished:
                    self._save(trainer)
                    due = time.monotonic() + _SAVE_SECONDS
                progress(f"seed {trainer.hyper.seed}: {_standing(trainer)}", *trainer.progress)
        bundle = trainer.bundle(vectors)
        data = bundle.dumps()
        if not replace and self.bundle.is_file() and self.bundle.read_bytes() != data:
            raise Conflict(
                f"{self.bundle} holds something else. Move it or add --replace, and repeat the command. "
                "The training is kept in the checkpoint."
            )
        _write(self.bundle, data)
        return bundle.manifest

    def _save(self, trainer: Trainer) -> None:
        # The checkpoint comes first, because it is what marks the other files as this run's.
        _write(self.checkpoint, checkpoint.dumps(trainer))
        rows = [(str(n), e.game, f"{e.reward:.4g}", str(e.steps)) for n, e in enumerate(trainer.curve, 1)]
        _write(self.curve, write_csv([("episode", "game", "reward", "steps"), *rows]))
        columns = list(dict.fromkeys(name for update in trainer.log for name in update))
        updates = [[f"{row[name]:.6g}" if name in row else "" for name in columns] for row in trainer.log]
        _write(self.log, write_csv([columns, *updates]))


def _standing(trainer: Trainer) -> str:
    if not trainer.curve:
        return "imitating the logs"
    reward, steps = means(trainer.curve[-_WINDOW:])
    return f"reward {reward:.2f} in {steps:.1f} steps"


def check_plot(path: Path) -> None:
    """Raise before training any error that `plot` would raise after it."""
    from matplotlib.backend_bases import FigureCanvasBase

    if path.suffix.lower()[1:] not in FigureCanvasBase.get_supported_filetypes():
        raise InvalidInput(f"Cannot draw to {path}. Name a .png, .svg or .pdf file.")


def plot(
    histories: Mapping[str, tuple[Sequence[Episode], Sequence[Mapping[str, float]]]], path: Path
) -> None:
    """Draw the running means of reward and steps from each run's curve, or the loss from its log if it had no games."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.5), layout="constrained")
    measures = ("reward", "steps") if any(curve for curve, _ in histories.values()) else ("loss",)
    for panel, measure in enumerate(measures, 1):
        axes = figure.add_subplot(1, len(measures), panel, ylabel=measure)
        for name, (curve, log) in histories.items():
            values = [getattr(episode, measure) for episode in curve] or [row[measure] for row in log]
            window = min(_WINDOW, len(values)) if curve else 1
            running = np.convolve(values, np.ones(window) / window, "valid")
            axes.plot(range(window, len(values) + 1), running, label=name)
            axes.set_xlabel("training games" if curve else "updates")
    axes.legend()
    with atomic_write(path) as file:
        figure.savefig(file, format=path.suffix.lower()[1:])


def _write(path: Path, data: bytes) -> None:
    with atomic_write(path) as file:
        file.write(data)
