"""Training games for the standard TextWorld Commonsense tests, made without their objects."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from filelock import FileLock

from kgcache.errors import InvalidInput
from kgcache.experiments.fingerprints import digest, library_digest
from kgcache.games.cleanup import Cleanup, generate
from kgcache.games.household import Household, household, read_places
from kgcache.games.textworld import game_files
from kgcache.settings import Settings


class _Metadata(msgspec.Struct):
    goal_locations: dict[str, list[str]]


class _Game(msgspec.Struct):
    metadata: _Metadata


def house_without(places: Path, tests: Sequence[Path]) -> Household:
    """The objects of the table `places`, without any whose name contains that of an object in the test games."""
    held_out = [name for folder in tests for game in game_files(folder) for name in _objects(game)]
    return household().with_objects(read_places(places.read_bytes())).without(held_out)


def generated_games(house: Household, count: int) -> tuple[Path, ...]:
    """Three folders, with `count` games in all, shaped like the three levels. They are kept in the data folder."""
    shapes = [(2, 1), (4, 1), (6, 2)]
    key = digest([msgspec.json.encode(house, order="sorted"), count, library_digest()])[:16]
    folder = Settings().home / "experiments" / f"games-{key}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "done").exists():
            for seed, (objects, rooms) in enumerate(shapes):
                games = len(range(seed, count, len(shapes)))
                cleanup = Cleanup(
                    train=games,
                    valid=0,
                    test=0,
                    objects=objects,
                    distractors=0,
                    rooms=rooms,
                    furniture=8,
                    carried=0.2,
                    scatter=True,
                    seed=seed,
                )
                generate(folder / str(seed), cleanup, house, replace=True)
            (folder / "done").touch()
    return tuple(sorted(folder.glob("*/train")))


def _objects(game: Path) -> list[str]:
    try:
        return list(msgspec.json.decode(game.read_bytes(), type=_Game).metadata.goal_locations)
    except msgspec.DecodeError as error:
        raise InvalidInput(f"{game} is not a TextWorld Commonsense game: {error}.") from error
