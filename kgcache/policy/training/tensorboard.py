"""Show a training run in TensorBoard."""

from collections.abc import Mapping
from pathlib import Path
from statistics import fmean
from typing import Any, Self

from kgcache.policy.training.trainer import Trainer

_FLUSH_SECONDS = 5


class Dashboard:
    """Writes a trainer's progress to event files in `folder`. Without a folder it does nothing."""

    def __init__(self, folder: Path | None, trainer: Trainer) -> None:
        self._trainer, self._played, self._logged = trainer, len(trainer.curve), len(trainer.log)
        self._writer: Any = None
        if folder:
            from torch.utils.tensorboard import SummaryWriter

            # A resumed run repeats the steps since its checkpoint, so TensorBoard is told to forget those.
            start = trainer.progress[0] + 1
            self._writer = SummaryWriter(str(folder), purge_step=start, flush_secs=_FLUSH_SECONDS)

    def update(self) -> None:
        """Write what the trainer has played and learned since the last call."""
        curve, log = self._trainer.curve, self._trainer.log
        if played := curve[self._played :]:
            self.add("training", {it: fmean(getattr(e, it) for e in played) for it in ("reward", "steps")})
        if len(log) > self._logged:
            self.add("update", {name: value for name, value in log[-1].items() if name != "episodes"})
        self._played, self._logged = len(curve), len(log)

    def add(self, group: str, scalars: Mapping[str, float]) -> None:
        for name, value in scalars.items() if self._writer else ():
            self._writer.add_scalar(f"{group}/{name}", value, self._trainer.progress[0])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._writer:
            self._writer.close()
