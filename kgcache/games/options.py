"""The `option=value` pairs in a name of games, such as `scienceworld:boil,fold=dev,games=10`."""

from collections.abc import Iterable

from kgcache.errors import InvalidInput

FIRST_SEEDS = {"train": 0, "dev": 10_000, "test": 20_000}
"""Where each fold's seeds begin, for the engines that make a game from a seed."""
_FOLD_SIZE = 10_000


class Options:
    """An engine takes the options that it knows one by one, and then refuses any that are left.

    >>> options = Options("alfworld", ["games=10", "only=Mug+Egg", "colour=red"])
    >>> options.number("games", 100), sorted(options.words("only"))
    (10, ['egg', 'mug'])
    >>> options.refuse_others()
    Traceback (most recent call last):
    kgcache.errors.InvalidInput: alfworld has no option colour. It has games, only.
    """

    def __init__(
        self, engine: str, settings: Iterable[str], fold: str = "train", stock: bool = False
    ) -> None:
        self._engine, self._default_fold, self._known = engine, fold, list[str]()
        self.stock = stock
        """Whether every step must be played by the engine itself, and none by a simulator of ours."""
        self._values: dict[str, str] = {}
        for name, equals, value in (setting.partition("=") for setting in settings if setting):
            if not equals:
                raise InvalidInput(f"The option {name!r} has no value. After each comma, write NAME=VALUE.")
            if name.strip() in self._values:
                raise InvalidInput(f"The option {name} is given twice.")
            self._values[name.strip()] = value.strip()

    def text(self, name: str, default: str = "") -> str:
        self._known.append(name)
        return self._values.pop(name, default)

    def choice(self, name: str, default: str, *others: str) -> str:
        if (value := self.text(name, default)) not in (default, *others):
            raise InvalidInput(f"There is no {name} {value!r}. Choose from: {', '.join((default, *others))}.")
        return value

    def number(self, name: str, default: int) -> int:
        if not (value := self.text(name, str(default))).isdecimal():
            raise InvalidInput(f"{name} must be a whole number, not {value!r}.")
        return int(value)

    def words(self, name: str) -> set[str]:
        """The words of a value such as `Mug+Egg`, in lower case."""
        return set(self.text(name).lower().replace("+", " ").split())

    def fold(self) -> str:
        if (fold := self.text("fold", self._default_fold)) not in FIRST_SEEDS:
            raise InvalidInput(f"There is no fold {fold!r}. Choose from: {', '.join(FIRST_SEEDS)}.")
        return fold

    def span(self) -> range:
        """The numbers, within a fold, of the games that `first` and `games` ask for."""
        first, count = self.text("first", "0"), self.text("games", "100")
        if not (first.isdecimal() and count.isdecimal() and int(first) + int(count) <= _FOLD_SIZE):
            raise InvalidInput(
                f"first and games must be whole numbers that add up to at most {_FOLD_SIZE:,}."
            )
        return range(int(first), int(first) + int(count))

    def others(self) -> dict[str, str]:
        """The options that have not been taken, for an engine that checks them itself."""
        return self._values

    def refuse_others(self) -> None:
        if self._values:
            known = ", ".join(self._known)
            raise InvalidInput(f"{self._engine} has no option {min(self._values)}. It has {known}.")
