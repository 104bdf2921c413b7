"""Open the games that a name on the command line stands for, whatever their engine."""

from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from kgcache.errors import InvalidInput
from kgcache.games import custom, express, textworld
from kgcache.games.alfworld import game as alfworld
from kgcache.games.alfworld import named
from kgcache.games.options import Options
from kgcache.games.scienceworld import game as scienceworld
from kgcache.games.textworld import cooking
from kgcache.policy.game import Playable
from kgcache.policy.logs.demonstrations import Logs, log_files, read_logs
from kgcache.progress import Progress, silent

_ENGINES: dict[str, Callable[[str, Options], Sequence[Playable]]] = {
    "alfworld": named.named_games,
    "python": custom.named_games,
    "textworld": cooking.named_games,
    "textworld-express": express.named_games,
    "scienceworld": scienceworld.named_games,
}


class Sources(NamedTuple):
    games: list[Playable]
    logs: Logs | None


def open_sources(
    sources: Sequence[str], fold: str = "train", *, texts: bool = True, progress: Progress = silent
) -> Sources:
    """Open a mixture of games and logs of play."""
    files = {source: log_files(source) for source in sources}
    logs = list(dict.fromkeys(chain(*files.values())))
    games = [
        game for source in sources if not files[source] for game in open_games(source, fold, texts=texts)
    ]
    return Sources(games, read_logs(logs, progress) if logs else None)


def open_games(
    source: str | Path, fold: str = "train", *, stock: bool = False, texts: bool = True
) -> Sequence[Playable]:
    """A folder or file of TextWorld or ALFWorld games, or `ENGINE:TASK,option=value,…`.

    A user's own games are `python:MODULE:FACTORY`. `fold` is the default for an engine's option of that name.
    With `stock`, every step is played by the engine itself. Without `texts`, TextWorld gives only the
    admissible commands, which is quicker.
    """
    engine, _, rest = str(source).partition(":")
    if engine not in _ENGINES:
        path = Path(source)
        if path.match(alfworld.PATTERN) or any(path.rglob(alfworld.PATTERN)):
            return _some(alfworld.load_games(path, stock=stock), source)
        if rest and not path.exists():
            raise InvalidInput(
                f"There is no engine {engine!r}. Name a folder, or one of: {', '.join(_ENGINES)}."
            )
        return textworld.load_games(path, observe=texts, describe=texts, cache=not stock)

    task, *settings = (part.strip() for part in rest.split(","))
    return _some(_ENGINES[engine](task, Options(engine, settings, fold, stock)), source)


def _some(games: Sequence[Playable], source: str | Path) -> Sequence[Playable]:
    if not games:
        raise InvalidInput(f"{source} names no game that can be played.")
    return games
