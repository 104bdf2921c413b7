"""The comparison that `kgcache compare` runs, on whatever games and logs a user names."""

from collections.abc import Mapping, Sequence
from contextlib import chdir
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, get_args

from pydantic import Field

from kgcache.errors import InvalidInput, NotFound
from kgcache.experiments.comparison import Comparison, Method, Split, method_of
from kgcache.experiments.experiment import Result, Run
from kgcache.experiments.fingerprints import content_digest, digest
from kgcache.games.catalog import Sources, open_games, open_sources
from kgcache.games.custom import code_digest
from kgcache.policy.bundle import check_room
from kgcache.policy.game import Playable, Turn, close
from kgcache.policy.logs.demonstrations import HELD_OUT, commands_of, hold_out, log_files, read_logs
from kgcache.policy.training.survey import survey, tree_of
from kgcache.progress import Progress, silent
from kgcache.trees.formats import document
from kgcache.trees.tree import Tree
from kgcache.validation import validated

AUTOMATIC = "auto"
"""The name of the WordNet tree that is built from the objects met in training."""
METHODS = ("base", "sum", "residual")


class CustomComparison(Comparison):
    """Make one with `plan`, which reads the sources and builds the trees."""

    title: ClassVar[str] = "Comparison"

    tasks: tuple[str, ...] = ("test",)
    seeds: int = Field(5, ge=1, le=10_000)
    train: tuple[str, ...]
    test: tuple[str, ...]
    folder: Path
    """Where the sources' relative paths start. A worker may have another working directory."""
    sources_digest: str
    trees: dict[str, bytes] = Field(exclude=True, repr=False)
    """Each tree's export by name, so that a worker needs no store."""
    remarks: tuple[str, ...] = Field(exclude=True)

    def pairs(self) -> list[tuple[str, str]]:
        """Each row is compared with `base`, with the simpler method on its tree, and with the first tree."""
        pairs, first_tree = [], next(iter(self.trees))
        for row in self.methods:
            method, _, tree = row.partition(":")
            simpler = {"residual": "sum", "refined": "residual"}.get(method, "base")
            others = dict.fromkeys(["base", _row(simpler, tree or AUTOMATIC), _row(method, first_tree)])
            pairs += [(row, other) for other in others if other != row and other in self.methods]
        return pairs

    def notes(self, task: str) -> list[str]:
        return list(self.remarks)

    def deciding_settings(self, run: Run) -> dict[str, Any]:
        return super().deciding_settings(run) | {"trees": digest(self._export(run)), "remarks": None}

    def split(self, run: Run) -> Split:
        return _opened(self.train, self.test, self.sources_digest)

    def tree(self, run: Run, split: Split) -> Tree:
        return document.loads(self._export(run))

    def perform(self, run: Run) -> Result:
        with chdir(self.folder):
            return super().perform(run)

    def _export(self, run: Run) -> bytes:
        if method_of(run) == "base":
            return next(iter(self.trees.values()))
        return self.trees[run.method.partition(":")[2] or AUTOMATIC]


def plan(
    train: Sequence[str],
    test: Sequence[str] = (),
    methods: Sequence[str] = METHODS,
    trees: Mapping[str, Tree | None] | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> CustomComparison:
    """Check and read the sources, and plan a row for each method and tree. A tree of None is the automatic one.

    Without a `test`, a part of the training logs is held out.
    """
    for method in methods:
        if method not in get_args(Method):
            raise NotFound.among("method", method, get_args(Method))
    train, test, trees = tuple(train), tuple(dict.fromkeys(test)), trees or {AUTOMATIC: None}
    rows = tuple(dict.fromkeys(_row(method, tree) for method in methods for tree in trees))
    fields = {"train": train, "test": test, "methods": rows, "folder": Path.cwd(), **settings}
    blank = {"sources_digest": "", "trees": {}, "remarks": ()}
    validated(CustomComparison, fields | blank)  # A wrong setting is refused before the slow part.

    sources = open_sources(train, "train", progress=progress)
    split = _split(sources, test)
    exports = {}
    for name, tree in trees.items():
        tree = tree or tree_of([*survey(split.games, progress), *commands_of(split.demonstrations)])
        check_room(tree)
        exports[name] = document.dumps(tree)
    games = [*split.games, *(game for some in split.test_games.values() for game in some)]
    known = digest([[_source_digest(it) for it in (*train, *test)], [_identity(game) for game in games]])
    found = {"sources_digest": known, "trees": exports, "remarks": _remarks(train, test, sources, split)}
    return validated(CustomComparison, fields | found)


def _row(method: str, tree: str) -> str:
    return method if method == "base" or tree == AUTOMATIC else f"{method}:{tree}"


@lru_cache(maxsize=1)
def _opened(train: tuple[str, ...], test: tuple[str, ...], sources_digest: str) -> Split:
    """A worker opens the sources once for all its runs. The digest is here only as part of the cache's key."""
    return _split(open_sources(train, "train"), test)


def _split(sources: Sources, test: Sequence[str]) -> Split:
    demonstrations = sources.logs.demonstrations if sources.logs else []
    named = _test_names(test)
    games = {name: open_games(source, "test") for name, source in named.items() if not log_files(source)}
    logs = {name: read_logs(log_files(it)).demonstrations for name, it in named.items() if name not in games}
    if not test:
        demonstrations, logs["test"] = hold_out(demonstrations)
        if not logs["test"]:
            raise InvalidInput(
                "There is nothing to test on. Name games or logs with --test, "
                f"or train on logs with enough won episodes to hold {HELD_OUT:.0%} of them out."
            )
    return Split(sources.games, games, demonstrations, logs)


def _test_names(test: Sequence[str]) -> dict[str, str]:
    """Test sets are numbered in the tables, because their sources make headings too long for a page."""
    return {f"test {number}" if len(test) > 1 else "test": source for number, source in enumerate(test, 1)}


def _source_digest(source: str) -> object:
    if source.startswith("python:"):
        return code_digest(source.removeprefix("python:").partition(",")[0].strip())
    return [content_digest(file) for file in log_files(source)]


def _identity(game: Playable) -> object:
    """What tells a game from another. A user's game may read data files, so it is known by its first turn."""
    kind = type(game).__module__
    is_users = not kind.startswith("kgcache.") or kind == "kgcache.games.gymnasium"
    if is_users and (start := _start(game)) == _start(game):
        return getattr(game, "content", ""), start._replace(commands=tuple(sorted(start.commands)))
    return game.name, getattr(game, "content", "")


def _start(game: Playable) -> Turn:
    turn = game.reset()
    close(game)
    return turn


def _remarks(train: Sequence[str], test: Sequence[str], sources: Sources, split: Split) -> list[str]:
    """Say what was trained on and what each test set is, and warn if they overlap."""
    parts = {"games": split.games, "logged episodes": split.demonstrations}
    amounts = " and ".join(f"{len(part):,} {kind}" for kind, part in parts.items() if part)
    remarks = [f"Training is on {amounts} of {', '.join(train)}."]
    if sources.logs:
        remarks.append(str(sources.logs.account))
    trained = {digest(_identity(game)) for game in split.games}
    imitated = {digest(episode.moves) for episode in split.demonstrations}
    for name, source in (_test_names(test) or {"test": "the training logs, held out"}).items():
        if games := split.test_games.get(name):
            remark = f"{name.capitalize()} is {len(games):,} games of {source}."
            seen = sum(digest(_identity(game)) in trained for game in games)
        else:
            remark = f"{name.capitalize()} is {len(split.test_logs[name]):,} won episodes of {source}."
            seen = sum(digest(episode.moves) in imitated for episode in split.test_logs[name])
        warning = f" Warning: {seen:,} of them look the same as one in training, and may not be held out."
        remarks.append(remark + warning * bool(seen))
    return remarks
