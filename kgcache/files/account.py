"""How a file is being read: what the user asked for, what was chosen for them, and what they should know."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct

from kgcache.errors import InvalidInput
from kgcache.names import normalize

_SHOWN = 5


@dataclass(frozen=True)
class Options:
    """How to read a file. What is left out is worked out from the file, or asked."""

    encoding: str | None = None
    form: str | None = None
    key: str | None = None
    header: str | None = None
    column: str | None = None
    parent_column: str | None = None
    label_column: str | None = None
    direction: str | None = None
    paths: str | None = None
    synonyms: str | None = None
    members: str | None = None


class Choice(Struct, frozen=True):
    """A way in which the file could be read otherwise."""

    option: str
    taken: str | None
    """None while the choice is the user's to make."""
    values: list[str]


class Ambiguous(InvalidInput):
    """The file can be read in several ways, and the user must say which."""

    def __init__(self, question: str, choice: Choice) -> None:
        super().__init__(question)
        self.choice = choice


class Concept(NamedTuple):
    id: str
    label: str


@dataclass
class Reading:
    options: Options = field(default_factory=Options)
    look_up: Callable[[str], Concept | None] = lambda _: None
    """The concept that a WordNet id stands for."""
    choices: dict[str, Choice] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    senses: dict[str, str] = field(default_factory=dict)
    """Name → concept, where the file gives WordNet ids."""
    is_hierarchy: bool = False
    """A file that was read for its names also has classes for them."""

    def choose(self, option: str, values: Sequence[str], likely: str | None, question: str = "") -> str:
        """The user's value for `option`, or else the `likely` one. With neither, `question` is asked."""
        if asked := getattr(self.options, option):
            likely = next((value for value in values if normalize(value) == normalize(asked)), None)
            question = f"This file has no {option.replace('_', ' ')} {asked[:60]!r}."
        return self.take(option, values, likely, question)

    def take(self, option: str, values: Sequence[str], taken: str | None, question: str = "") -> str:
        self.choices[option] = Choice(option, taken, list(dict.fromkeys([*values, *filter(None, [taken])])))
        if taken is None:
            raise Ambiguous(question, self.choices[option])
        return taken

    def agree(self, option: str, likely: bool | None, question: str = "") -> bool:
        """`choose`, between yes and no."""
        answer = None if likely is None else "yes" if likely else "no"
        return self.choose(option, ("yes", "no"), answer, question) == "yes"

    def note(self, what: str, names: Sequence[str]) -> None:
        """Tell the user what was done to `names`, if there are any."""
        if names:
            self.notes.append(f"{what} ({len(names):,}): {some(names)}.")


def some(names: Sequence[str], separator: str = ", ", most: int = _SHOWN) -> str:
    """The first few, for a message.

    >>> some(["a", "b", "c"], most=2)
    "'a', 'b', …"
    """
    shown = [repr(name[:80]) for name in names[:most]]
    return separator.join(shown if len(names) <= most else [*shown, "…"])
