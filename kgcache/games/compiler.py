"""Compile TextWorld `.json` games to Z-machine stories, once for each content."""

import hashlib
import tempfile
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from filelock import FileLock

from kgcache.errors import InvalidInput, MissingExtra
from kgcache.settings import Settings


def story_path(definition: bytes, home: Path | None = None) -> Path:
    """Where the story for a game's JSON is kept, whether or not it has been compiled."""
    try:
        engine = version("textworld")
    except PackageNotFoundError:
        raise MissingExtra.named("games") from None
    digest = hashlib.sha256(engine.encode() + definition).hexdigest()[:24]
    return (home or Settings().home) / "games" / digest / "game.z8"


def compile_game(path: Path, home: Path | None = None) -> Path:
    """Return the game's story, compiling it unless this or another process already has."""
    story = story_path(path.read_bytes(), home)
    if story.exists():
        return story
    story.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(story.with_suffix(".lock")):
        if not story.exists():
            _compile(path, story)
    return story


def _compile(path: Path, story: Path) -> None:
    import textworld
    from textworld.generator.inform7 import compile_inform7_game, generate_inform7_source

    game = textworld.Game.load(str(path))
    with tempfile.TemporaryDirectory(dir=story.parent) as scratch:
        draft = Path(scratch, story.name)
        compile_inform7_game(generate_inform7_source(game), str(draft))
        game.save(str(story.with_suffix(".json")))
        draft.replace(story)  # last, so that a story that exists is whole
