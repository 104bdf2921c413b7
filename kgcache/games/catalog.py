"""From a name on the command line to games of any engine."""

from collections.abc import Callable, Sequence
from pathlib import Path

from kgcache.errors import InvalidInput
from kgcache.games import express, scienceworld, textworld
from kgcache.games.alfworld import game as alfworld
from kgcache.policy.game import Playable

_ENGINES: dict[str, Callable[[str, dict[str, str], str, int, int], Sequence[Playable]]] = {
    "textworld-express": express.load_games,
    "scienceworld": scienceworld.load_games,
}
_MOST_GAMES = 10_000  # the seeds in a fold of TextWorldExpress


def open_games(
    source: str | Path, fold: str = "train", *, stock: bool = False, texts: bool = True
) -> Sequence[Playable]:
    """A folder or file of TextWorld or ALFWorld games, or `ENGINE:TASK,option=value,…`.

    The options `fold`, `first` (0) and `games` (100) choose among an engine's games. With `stock` no step comes
    from our cache or interpreter. Without `texts` TextWorld gives commands alone, which is quicker.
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
    options = {name: value for name, _, value in (setting.partition("=") for setting in settings if setting)}
    fold, first, count = options.pop("fold", fold), options.pop("first", "0"), options.pop("games", "100")
    if fold not in express.FOLDS:
        raise InvalidInput(f"There is no fold {fold!r}. Choose from: {', '.join(express.FOLDS)}.")
    if not (first.isdecimal() and count.isdecimal() and int(first) + int(count) <= _MOST_GAMES):
        raise InvalidInput(f"first and games must be whole numbers that add up to at most {_MOST_GAMES:,}.")
    return _some(_ENGINES[engine](task, options, fold, int(first), int(count)), source)


def _some(games: Sequence[Playable], source: str | Path) -> Sequence[Playable]:
    if not games:
        raise InvalidInput(f"{source} names no game that can be played.")
    return games
