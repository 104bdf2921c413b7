"""The experiments by name, and their settings files."""

import tomllib
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from kgcache.errors import InvalidInput, NotFound
from kgcache.experiments.experiment import Experiment
from kgcache.validation import validated

# Each is imported only when it is chosen, so that the toy tree needs no game engine.
EXPERIMENTS = {
    "abstraction": "kgcache.experiments.abstraction:Abstraction",
    "toy": "kgcache.experiments.paper.toy:Toy",
    "twc": "kgcache.experiments.paper.twc:TWC",
    "wordcraft": "kgcache.experiments.paper.wordcraft:Wordcraft",
}


def configure(name: str, file: Path | None = None, quick: bool = False, **given: Any) -> Experiment:
    """Make the experiment `name`. Settings that are `given` override the file's, which override the quick ones."""
    if name not in EXPERIMENTS:
        raise NotFound.among("experiment", name, EXPERIMENTS)
    kind: type[Experiment] = resolve_name(EXPERIMENTS[name])
    return validated(kind, {**(kind.quick if quick else {}), **(_read(file) if file else {}), **given})


def _read(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InvalidInput(f"Cannot read settings from {file}: {error}. Give a UTF-8 TOML file.") from error
