"""Compile TextWorld `.json` games to Z-machine stories, for TextWorld itself to play. Each is compiled once."""

import hashlib
import os
import subprocess
import tempfile
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock

from kgcache.errors import InvalidInput, MissingExtra
from kgcache.games.textworld.definition import not_a_game
from kgcache.settings import Settings


def compile_game(path: Path, home: Path | None = None) -> Path:
    """Return the game's `.z8` story, compiling it unless this or another process already has."""
    try:
        definition = path.read_bytes()
    except OSError as error:
        raise InvalidInput(f"The game {path} cannot be read: {error.strerror}.") from None
    digest = hashlib.sha256(f"{textworld_version()} ".encode() + definition).hexdigest()[:24]
    story = (home or Settings().home) / "games" / digest / "game.z8"
    if not story.exists():
        game, source = _translate(path, definition)
        story.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(story.with_suffix(".lock")):
            if not story.exists():
                game.save(str(story.with_suffix(".json")))
                _inform(path, source, story)
    return story


@cache
def textworld_version() -> str:
    try:
        return version("textworld")
    except PackageNotFoundError:
        raise MissingExtra.named("games") from None


def _translate(path: Path, definition: bytes) -> tuple[Any, str]:
    """Load the game with TextWorld, and write its Inform 7 source."""
    import textworld
    from textworld.generator.inform7 import generate_inform7_source

    try:
        game = textworld.Game.deserialize(msgspec.json.decode(definition.decode("utf-8-sig")))
        return game, generate_inform7_source(game)
    except Exception as error:  # TextWorld checks nothing, so a wrong file can fail in any way
        raise not_a_game(path, error) from None


def _inform(path: Path, source: str, story: Path) -> None:
    """Run Inform as TextWorld does, but without building its index or adding run-time checks, which are slow."""
    from textworld.generator.inform7.world2inform7 import I7_DEFAULT_PATH

    inform = Path(os.environ.get("INFORM_HOME", I7_DEFAULT_PATH), "share", "inform7")
    compilers = inform / "Compilers"
    with tempfile.TemporaryDirectory(dir=story.parent) as scratch:
        project = Path(scratch).resolve()
        (project / "Source").mkdir()
        (project / "Source" / "story.ni").write_text(source, encoding="utf-8")
        (project / "uuid.txt").touch()
        environment = os.environ | {"HOME": str(project)}  # Inform writes there, and stops if it cannot
        commands: list[list[str | Path]] = [
            [
                compilers / "ni",
                "--internal",
                inform / "Internal",
                "--format=.z8",
                "--noindex",
                "--project",
                project,
            ],
            [compilers / "inform6", "-E2w~Sv8F0", "Build/auto.inf", story.name],
        ]
        for command in commands:
            run = subprocess.run(command, cwd=project, env=environment, capture_output=True)
            if run.returncode:
                report = " ".join((run.stdout + run.stderr).decode(errors="replace").split())
                problem = report.partition(">-->")[2] or report
                raise InvalidInput(f"Inform cannot compile {path}: {problem.strip()[:400]}")
        (project / story.name).replace(story)  # last, so that a story that exists is whole
