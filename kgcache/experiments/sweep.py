"""Perform an experiment's runs, keeping each one so that a sweep resumes."""

import hashlib
import platform
import time
from contextlib import closing
from functools import partial
from importlib import metadata
from itertools import chain
from pathlib import Path

import msgspec
import torch
from msgspec import Struct

from kgcache.errors import InvalidInput
from kgcache.experiments import workers
from kgcache.experiments.experiment import Experiment, Result, Run
from kgcache.progress import Progress, silent
from kgcache.store.atomic import atomic_write


class Record(Struct, frozen=True):
    """A finished run, as it is kept and reported."""

    run: Run
    result: Result
    versions: dict[str, str]
    cpu_seconds: float


class Sweep:
    """An experiment's runs and the folder that keeps them."""

    def __init__(self, experiment: Experiment, folder: Path) -> None:
        self.experiment, self.folder = experiment, folder
        runs = list(dict.fromkeys(experiment.runs()))
        if not runs:
            raise InvalidInput(
                "These settings leave nothing to run: name a task and a method that go together."
            )
        inputs = {run: experiment.inputs(run) for run in runs}
        digests = {path: digest(path) for path in dict.fromkeys(chain(*inputs.values()))}
        # Which runs are asked for, and where their inputs lie, does not change any result.
        settings = [item for item in experiment if not isinstance(item[1], Path | None)]
        settings = [item for item in settings if item[0] not in Experiment.model_fields]
        self._files = {}
        for run in runs:
            content = (metadata.version("kgcache"), settings, [digests[path] for path in inputs[run]])
            key = hashlib.sha256(repr(content).encode()).hexdigest()[:12]
            self._files[run] = folder / "runs" / f"{run.task}_{run.method}_{run.seed}_{key}.json"

    def records(self) -> list[Record]:
        """The finished runs. One whose file was cut short or damaged counts as unfinished."""
        records = []
        for file in self._files.values():
            try:
                records.append(msgspec.json.decode(file.read_bytes(), type=Record))
            except (FileNotFoundError, msgspec.DecodeError):
                continue
        return records

    def finish(self, cores: int | None = None, ray: str | None = None, progress: Progress = silent) -> None:
        """Perform the unfinished runs on local `cores` (default: all), or on the Ray cluster at `ray`."""
        finished = {record.run for record in self.records()}
        runs = [run for run in self._files if run not in finished]
        if not runs:
            return
        (self.folder / "runs").mkdir(parents=True, exist_ok=True)
        progress("runs", len(finished), len(self._files))
        self.experiment.prepare(runs)
        work = partial(perform, self.experiment)
        with closing(
            workers.on_ray(work, runs, ray) if ray else workers.on_cores(work, runs, cores)
        ) as records:
            for done, record in enumerate(records, len(finished) + 1):
                with atomic_write(self._files[record.run]) as file:
                    file.write(msgspec.json.encode(record))
                progress("runs", done, len(self._files))


def perform(experiment: Experiment, run: Run) -> Record:
    # One thread, because the order of a parallel sum, and so the result, depends on their number.
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(run.seed)
            start = time.process_time()
            result = experiment.perform(run)
    finally:
        torch.set_num_threads(threads)
    return Record(run, result, _versions(), round(time.process_time() - start, 2))


def digest(path: Path) -> str:
    """A hash of a file's content, or of the names and contents of a folder's files."""
    if path.is_dir():
        members = [(file.name, digest(file)) for file in sorted(path.iterdir())]
        return hashlib.sha256(repr(members).encode()).hexdigest()
    if not path.is_file():
        raise InvalidInput(f"There is no {path}. docs/development.md says where each input comes from.")
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _versions() -> dict[str, str]:
    names = ("kgcache", "numpy", "torch", "textworld", "textworld-express", "gymnasium")
    installed = {name: package.version for name in names for package in metadata.distributions(name=name)}
    return {"python": platform.python_version(), **installed}
