"""Perform an experiment's runs, and keep each result so that an interrupted sweep can resume."""

import inspect
import re
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path

import msgspec
import torch
from msgspec import Struct

from kgcache.errors import Conflict, InvalidInput
from kgcache.experiments import workers
from kgcache.experiments.experiment import Experiment, Result, Run
from kgcache.experiments.fingerprints import content_digest, digest, library_digest, versions
from kgcache.progress import Progress, silent
from kgcache.store.atomic import atomic_write


class Record(Struct, frozen=True):
    """A finished run, as it is kept and reported."""

    run: Run
    result: Result
    versions: dict[str, str]
    cpu_seconds: float
    code: str
    """The hash of the library that produced the result."""


class Sweep:
    """An experiment's runs, and the folder that keeps them.

    A run's file is named by a hash of the code, the settings and the inputs, so a result is reused only while
    all three are the same.
    """

    def __init__(self, experiment: Experiment, folder: Path) -> None:
        self.experiment, self.folder = experiment, folder
        runs = list(dict.fromkeys(experiment.runs()))
        if not runs:
            raise InvalidInput(
                "These settings leave nothing to run: name a task and a method that go together."
            )
        inputs = {run: experiment.inputs(run) for run in runs}
        contents = {path: content_digest(path) for path in dict.fromkeys(chain(*inputs.values()))}
        # A user's subclass of Experiment lies outside the library.
        code = library_digest(), versions(), content_digest(Path(inspect.getfile(type(experiment))))
        self.files = {}
        for run in runs:
            key = digest((code, run, experiment.deciding_settings(run), [contents[it] for it in inputs[run]]))
            name = f"{file_name(run.task)}_{file_name(run.method)}_{run.seed}_{key[:12]}.json"
            self.files[run] = folder / "runs" / name

    def records(self) -> list[Record]:
        """The finished runs. One whose file was cut short or damaged counts as unfinished."""
        records = []
        for file in self.files.values():
            try:
                records.append(msgspec.json.decode(file.read_bytes(), type=Record))
            except (FileNotFoundError, msgspec.DecodeError):
                continue
        return records

    def finish(
        self,
        cores: int | None = None,
        ray: str | None = None,
        progress: Progress = silent,
        announce: Callable[[Record], object] | None = None,
    ) -> None:
        """Perform the unfinished runs on local `cores` (by default all), or on the Ray cluster at `ray`."""
        finished = {record.run for record in self.records()}
        runs = [run for run in self.files if run not in finished]
        if not runs:
            return
        (self.folder / "runs").mkdir(parents=True, exist_ok=True)
        progress("runs", len(finished), len(self.files))
        self.experiment.prepare(runs)
        work = partial(perform, self.experiment, code=library_digest())
        results = workers.on_ray(work, runs, ray) if ray else workers.on_cores(work, runs, cores)
        with closing(results):
            for done, record in enumerate(results, len(finished) + 1):
                with atomic_write(self.files[record.run]) as file:
                    file.write(msgspec.json.encode(record))
                if announce:
                    announce(record)
                progress("runs", done, len(self.files))


def perform(experiment: Experiment, run: Run, code: str | None = None) -> Record:
    """Perform one run. `code` is the hash of the library that the sweep expects its workers to have."""
    if code not in (None, library_digest()):
        raise Conflict(
            "A worker has other code than this command started with. "
            "Install the same kgcache on every node, and do not edit it during a sweep."
        )
    # A parallel sum is added up in an order that depends on the number of threads, so one thread is repeatable.
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(run.seed)
            start = time.process_time()
            result = experiment.perform(run)
    finally:
        torch.set_num_threads(threads)
    return Record(run, result, versions(), round(time.process_time() - start, 2), library_digest())


def file_name(name: str) -> str:
    """Make a task's or a method's name safe to use in a path.

    >>> file_name("residual:my/tree")
    'residual-my-tree'
    """
    return re.sub(r"[^\w-]+", "-", name, flags=re.ASCII)[:80]
