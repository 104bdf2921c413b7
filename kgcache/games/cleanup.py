"""Lay out clean-up games: a few furnished rooms, and objects to put back where they belong."""

import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from kgcache.errors import Conflict, InvalidInput
from kgcache.games.household import Household, Thing, household
from kgcache.games.textworld.maker import INVENTORY, Layout, make_game
from kgcache.names import normalize
from kgcache.progress import Progress, silent

_PAPER_KINDS = ("food", "clothing")
_SPLITS = "train", "valid", "test"
_GENERATED = re.compile(r"(train|valid|test)-\d{5}\.json")
_ATTEMPTS = 500


@dataclass(frozen=True, kw_only=True)
class Cleanup:
    """What games to make. The defaults give games of the paper's size."""

    train: int = 90
    valid: int = 10
    test: int = 10
    unseen: float = 0.25  # the share of each place's objects that only test games misplace
    objects: int = 2  # misplaced objects, which are worth a point each
    distractors: int = 4  # objects that are already in place
    rooms: int = 2
    furniture: int = 5  # pieces in a room, unless its objects need more
    room_names: tuple[str, ...] = ()  # the rooms to choose from; by default all
    kinds: tuple[str, ...] = ()  # what is misplaced; by default food and clothing, or all of a user's objects
    closed: float = 0.0  # the chance that a container or door starts closed
    carried: float = 0.0  # the chance that a misplaced object starts in the inventory
    floor: float = 0.0  # the chance that any other starts on the floor, rather than in any wrong place
    scatter: bool = False  # whether an object may start in another room than its place
    seed: int = 0

    def __post_init__(self) -> None:
        ranges = dict.fromkeys(("unseen", "closed", "carried", "floor"), (0, 1))
        ranges |= dict.fromkeys(_SPLITS, (0, 100_000))
        ranges |= {"objects": (1, 20), "distractors": (0, 20), "rooms": (1, 8), "furniture": (2, 20)}
        for name, (low, high) in ranges.items():
            if not low <= getattr(self, name) <= high:
                raise InvalidInput(f"{name} must be from {low} to {high:,}, not {getattr(self, name)}.")


def generate(
    folder: Path,
    cleanup: Cleanup,
    house: Household | None = None,
    progress: Progress = silent,
    *,
    replace: bool = False,
) -> dict[str, list[Path]]:
    """Write games to `train`, `valid` and `test` under `folder`. The same arguments give the same files.

    Games that were generated there before are removed with `replace`, and refused without it. They stay until all
    the new games have been made.
    """
    planned = list(plan(cleanup, house))
    earlier = games_under(folder)
    if foreign := [path for path in earlier if not _GENERATED.fullmatch(path.name)]:
        raise Conflict(f"{foreign[0]} would be mixed with the new games. Choose an empty folder.")
    if earlier and not replace:
        raise Conflict(
            f"{folder} already has {len(earlier):,} games. Choose an empty folder, or add --replace."
        )
    folder.mkdir(parents=True, exist_ok=True)
    games: dict[str, list[Path]] = {}
    with tempfile.TemporaryDirectory(dir=folder, prefix=".") as staging:
        for done, (split, number, layout) in enumerate(planned, 1):
            path = folder / split / f"{split}-{number:05}.json"
            Path(staging, path.name).write_bytes(make_game(layout))
            games.setdefault(split, []).append(path)
            progress("Generating games", done, len(planned))
        for path in earlier:
            path.unlink()
        for split, paths in games.items():
            (folder / split).mkdir(exist_ok=True)
            for path in paths:
                shutil.move(Path(staging, path.name), path)
    return games


def games_under(folder: Path) -> list[Path]:
    """The games that are in a folder's `train`, `valid` and `test`."""
    return sorted(path for split in _SPLITS for path in (folder / split).glob("*.[jJ][sS][oO][nN]"))


def plan(cleanup: Cleanup, house: Household | None = None) -> Iterator[tuple[str, int, Layout]]:
    """Lay out the games without making them, and give each one's split, number and layout."""
    house = house or household()
    _check_among("room", cleanup.room_names, list(house.rooms))
    _check_among("kind", cleanup.kinds, sorted({thing.kind for thing in house.things}))
    misplaced = [thing for thing in house.things if thing.kind in (cleanup.kinds or (*_PAPER_KINDS, ""))]
    others = [thing for thing in house.things if thing not in misplaced]
    seen, unseen = _split(misplaced, cleanup.unseen if cleanup.test else 0, Random(cleanup.seed))
    trained: set[str] = set()
    for split, count in ("train", cleanup.train), ("valid", cleanup.valid), ("test", cleanup.test):
        if split == "valid" and trained:
            seen = [thing for thing in seen if thing.name in trained]
        for number in range(count):
            rng = Random(f"{cleanup.seed} {split} {number}")
            layout = _lay_out(cleanup, house, unseen if split == "test" else seen, others or seen, rng)
            if layout is None:
                raise InvalidInput(
                    f"Too few objects belong in these rooms to fill a {split} game. "
                    f"List more objects or rooms, or ask for fewer objects, distractors or {split} games."
                )
            trained.update(layout.goals)
            yield split, number, layout


def _check_among(what: str, chosen: Sequence[str], known: Sequence[str]) -> None:
    for name in chosen:
        if name not in known:
            choices = ", ".join(filter(None, known)) or "none, with your own objects"
            raise InvalidInput(f"There is no {what} {name!r}. Choose from: {choices}.")


def _split(things: list[Thing], share: float, rng: Random) -> tuple[list[Thing], list[Thing]]:
    """Hold out a share of the things that have the same places, but never all of them."""
    groups: dict[tuple[str, ...], list[Thing]] = {}
    for thing in things:
        groups.setdefault(thing.places, []).append(thing)
    unseen = [
        thing
        for group in groups.values()
        for thing in rng.sample(group, min(round(share * len(group)), len(group) - 1))
    ]
    return [thing for thing in things if thing not in unseen], unseen


def _lay_out(
    cleanup: Cleanup, house: Household, misplaced: list[Thing], tidy: list[Thing], rng: Random
) -> Layout | None:
    names = list(dict.fromkeys(cleanup.room_names or house.rooms))
    if cleanup.rooms > len(names):
        raise InvalidInput(
            f"A game cannot have {cleanup.rooms} rooms when there are {len(names)} to choose from."
        )
    for _ in range(_ATTEMPTS):
        draft = _Draft(house, rng.sample(names, cleanup.rooms), rng)
        goals = draft.choose(misplaced, cleanup.objects)
        distractors = draft.choose(tidy, cleanup.distractors)
        if len(goals) == cleanup.objects and len(distractors) == cleanup.distractors:
            return draft.finish(cleanup, goals, distractors)
    return None


class _Draft:
    """A layout in the making. Its rooms gain the furniture that each chosen object needs."""

    def __init__(self, house: Household, rooms: list[str], rng: Random) -> None:
        self.house, self.rooms, self.rng = house, rooms, rng
        self.furniture = {piece: room for room in rooms for piece in house.rooms[room].fixed}
        self.spare = {piece: room for room in rooms for piece in house.rooms[room].extra} | self.furniture
        self.things: list[str] = []

    def choose(self, things: list[Thing], count: int) -> list[Thing]:
        """Choose up to `count` things that belong in these rooms, and add a place for each that lacks one."""
        chosen: list[Thing] = []
        for thing in self.rng.sample(things, len(things)):
            if len(chosen) == count:
                break
            places = [place for place in thing.places if place in self.spare]
            if not places or any(_confusable(thing.name, other) for other in self.things):
                continue
            if any(_words(piece) <= _words(thing.name) for piece in self.spare):
                continue
            if not any(place in self.furniture for place in places):
                place = self.rng.choice(places)
                self.furniture[place] = self.spare[place]
            self.things.append(thing.name)
            chosen.append(thing)
        return chosen

    def finish(self, cleanup: Cleanup, misplaced: list[Thing], distractors: list[Thing]) -> Layout:
        rng, furniture = self.rng, self.furniture
        for piece, room in rng.sample(list(self.spare.items()), len(self.spare)):
            if list(furniture.values()).count(room) < cleanup.furniture:
                furniture[piece] = room
        homes = {thing.name: [p for p in thing.places if p in furniture] for thing in misplaced + distractors}
        starts = {thing.name: rng.choice(homes[thing.name]) for thing in distractors}
        for thing in misplaced:
            room = rng.choice(self.rooms) if cleanup.scatter else furniture[rng.choice(homes[thing.name])]
            wrong = [piece for piece in furniture if furniture[piece] == room and piece not in thing.places]
            if cleanup.floor and rng.random() < cleanup.floor:
                wrong = []
            starts[thing.name] = INVENTORY if rng.random() < cleanup.carried else rng.choice([room, *wrong])
        containers = [piece for piece in furniture if self.house.is_container(piece)]
        doors = rng.sample(self.house.doors, len(self.rooms) - 1)
        return Layout(
            rooms=self.rooms,
            doors=doors,
            furniture=furniture,
            containers=containers,
            closed=[name for name in containers + doors if rng.random() < cleanup.closed],
            starts=dict(rng.sample(list(starts.items()), len(starts))),
            goals={thing.name: homes[thing.name] for thing in misplaced},
            seed=rng.getrandbits(31),
        )


def _words(name: str) -> set[str]:
    return set(normalize(name).split())


def _confusable(one: str, other: str) -> bool:
    """The game's parser cannot always tell "cheese" from "cream cheese"."""
    return _words(one) <= _words(other) or _words(other) <= _words(one)
