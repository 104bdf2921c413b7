"""The `option=value` pairs in a name of games, such as `scienceworld:boil,fold=dev,games=10`."""

from kgcache.errors import InvalidInput


class Options:
    """An engine takes the options that it knows one by one, and then refuses any that are left.

    >>> options = Options("alfworld", {"games": "10", "only": "Mug+Egg", "colour": "red"})
    >>> options.number("games", 100), sorted(options.words("only"))
    (10, ['egg', 'mug'])
    >>> options.refuse_others()
    Traceback (most recent call last):
    kgcache.errors.InvalidInput: alfworld has no option colour. It has games, only.
    """

    def __init__(self, engine: str, values: dict[str, str]) -> None:
        self._engine, self._values, self._known = engine, dict(values), list[str]()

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

    def refuse_others(self) -> None:
        if self._values:
            known = ", ".join(self._known)
            raise InvalidInput(f"{self._engine} has no option {min(self._values)}. It has {known}.")
