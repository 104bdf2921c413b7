"""The account of how a file was read: the choices that were made, and what became of every value.

A loader enters the file's values with `expect` before anything is decided about them. A reader then calls
`use` for those in its result, and `skip` for those that the file itself shows to be something else, such as
a title. `close` finds what remains. It reports that too, and if there are names among it, it asks the user.
So a wrong guess in any reader ends in a question, and never in lost names.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NoReturn

from msgspec import Struct

from kgcache.errors import InvalidInput
from kgcache.files.headings import Nouns, could_be_name
from kgcache.names import normalize

Pair = tuple[str, str]


@dataclass(frozen=True)
class Options:
    """How to read a file. What is left out is worked out from the file, or asked."""

    encoding: str | None = None
    sheet: str | None = None
    form: str | None = None
    key: str | None = None
    header: str | None = None
    total: str | None = None
    sections: str | None = None
    column: str | None = None
    parent_column: str | None = None
    label_column: str | None = None
    direction: str | None = None
    paths: str | None = None
    synonyms: str | None = None
    members: str | None = None
    parents: str | None = None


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


@dataclass
class Reading:
    options: Options = field(default_factory=Options)
    nouns: Nouns = field(default_factory=Nouns)
    choices: dict[str, Choice] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    senses: dict[str, str] = field(default_factory=dict)  # the concept of each name that has a WordNet id
    has_classes: bool = False  # whether a file that was read for its names could also be read as a hierarchy
    defaults: dict[str, str] = field(default_factory=dict)  # answers to take instead of asking
    _noted: dict[str, tuple[int, list[str]]] = field(default_factory=dict)
    _expected: dict[str, str] = field(default_factory=dict)
    _accounted: set[str] = field(default_factory=lambda: {""})

    def expect(self, values: Iterable[str], option: str = "form") -> None:
        """Enter values of the file. If they are left over, `option` is the choice to ask the user about."""
        self._expected.update(dict.fromkeys(values, option))

    def use(self, values: Iterable[str]) -> None:
        self._accounted.update(values)

    def divide(self, value: str, parts: list[str]) -> list[str]:
        """Account for a value by its parts, such as a path by its steps. Each must be accounted for in turn."""
        if parts != [value] and (option := self._expected.get(value)):
            self.expect(parts, option)
            self._accounted.add(value)
        return parts

    def skip(self, what: str, values: Iterable[str], shown: Sequence[str] | None = None) -> None:
        """Leave values out, and tell the user what they were. `shown` stands for them in the note."""
        self.use(listed := [value for value in values if value])
        self.note(f"Left out {what}", list(dict.fromkeys(listed)) if shown is None else shown)

    def close(self) -> None:
        """Report the values that are not accounted for. Only the user may choose to leave names out."""
        left = {value: option for value, option in self._expected.items() if value not in self._accounted}
        lost = [value for value in left if not getattr(self.options, left[value]) and could_be_name(value)]
        if lost:
            choice = self.choices[left[lost[0]]]
            question = f"With {choice.option} {choice.taken!r}, names would be left out ({len(lost):,}): "
            self.ask(choice.option, choice.values, f"{question}{some(lost)}.")
        self.skip("other values", left)

    def choose(self, option: str, values: Sequence[str], likely: str | None, question: str = "") -> str:
        """The user's value for `option`, or else the `likely` one. With neither, `question` is asked."""
        if asked := getattr(self.options, option):
            likely = next((value for value in values if normalize(value) == normalize(asked)), None)
            question = f"This file has no {option.replace('_', ' ')} {asked[:60]!r}."
        return self.take(option, values, likely or self.defaults.get(option), question)

    def agree(self, option: str, likely: bool | None, question: str = "", pair: Pair = ("yes", "no")) -> bool:
        """Whether the first of two values is chosen."""
        return self.choose(option, pair, None if likely is None else pair[not likely], question) == pair[0]

    def take(self, option: str, values: Sequence[str], taken: str | None, question: str = "") -> str:
        """Record a choice, or ask `question` if nothing was taken."""
        if taken is None:
            self.ask(option, values, question)
        self.choices[option] = Choice(option, taken, list(dict.fromkeys([*values, taken])))
        return taken

    def ask(self, option: str, values: Sequence[str], question: str) -> NoReturn:
        raise Ambiguous(question, Choice(option, None, list(dict.fromkeys(values))))

    def note(self, what: str, names: Sequence[str]) -> None:
        """Tell the user what was done to `names`, if there are any. Notes of one kind are joined."""
        if names:
            at, listed = self._noted.setdefault(what, (len(self.notes), []))
            listed += names
            self.notes[at : at + 1] = [f"{what} ({len(listed):,}): {some(listed)}."]


def some(names: Sequence[str], separator: str = ", ", most: int = 5) -> str:
    """The first few, for a message."""
    shown = [repr(name[:80]) for name in names[:most]]
    return separator.join(shown if len(names) <= most else [*shown, "…"])
