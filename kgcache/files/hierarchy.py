"""Nodes and their parents as a file has them, which need not be a tree yet."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Mapping

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files.account import Reading
from kgcache.files.columns import CODE, WORDNET_ID
from kgcache.names import normalize

NO_PARENTS = (
    "No row has a parent. Give two columns, headed 'child' and 'parent', or build a tree of these names."
)


def key_of(name: str) -> str:
    """Two mentions of a class are one whatever their capitals, accents or last full stop. Ids must be equal."""
    return name if CODE.fullmatch(name) else normalize(name[: limits.NAME_CHARS + 1]).removesuffix(".")


def check_name(name: str) -> None:
    if len(name) > limits.NAME_CHARS or not normalize(name) or re.search(r"[\x00-\x08\x0e-\x1f\x7f]", name):
        raise InvalidInput(
            f"{name[:60]!r} is not a name: 1 to {limits.NAME_CHARS} characters, and no control codes."
        )


class Hierarchy:
    """Nodes are numbered in the order of the file. What makes two mentions one node is up to its reader."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.names: list[str] = []
        self.ids: dict[int, str] = {}
        self.parents: dict[int, list[int]] = {}
        self._numbers: dict[Hashable, int] = {}
        self._edges: set[tuple[int, int]] = set()
        self._repeated: set[int] = set()
        self._respelt: dict[str, None] = {}

    def node(self, key: Hashable, name: str, id: str = "") -> int:
        """The node with this key, which is added if it is new. Of its spellings it keeps the plainest."""
        number = self._numbers.setdefault(key, len(self.names))
        if number == len(self.names):
            limits.check(number, 2 * limits.OBJECTS, "names in a hierarchy")
            check_name(name)
            self.names.append(name)
        elif name != self.names[number]:
            self.names[number], other = sorted((self.names[number], name), key=_oddness)
            self._respelt[other] = None
        if id:
            self.ids.setdefault(number, id)
        return number

    def named(self, name: str) -> int:
        """The node of this name, wherever it stands."""
        return self.node(key_of(name), name)

    def child(self, name: str, parent: int | None) -> int:
        """The node of this name under `parent`. Under another parent the name is another node."""
        return self.link(self.node((parent, key_of(name)), name), parent)

    def path(self, names: Iterable[str]) -> None:
        parent = None
        for name in filter(None, names):
            parent = self.child(name, parent)

    def link(self, child: int, parent: int | None) -> int:
        if (child, parent) in self._edges:
            self._repeated.add(child)
        elif parent is not None:
            limits.check(len(self._edges), limits.FILE_LINES, "edges in a hierarchy")
            self._edges.add((child, parent))
            self.parents.setdefault(child, []).append(parent)
        return child

    def leaves(self) -> list[int]:
        inner = {parent for _, parent in self._edges}
        return [node for node in range(len(self.names)) if node not in inner]

    def note_merges(self) -> None:
        self.reading.note("Merged with another spelling of the same name", list(self._respelt))
        repeated = [self.names[leaf] for leaf in self.leaves() if leaf in self._repeated]
        self.reading.note("Listed more than once in one class, and kept once", repeated)

    def rename(self, names: Mapping[str, str] | None) -> None:
        """Give nodes that have only an id their `names` from a second file, or else WordNet's."""
        nameless = []
        for node, name in enumerate(self.names):
            found = self.reading.look_up(name) if WORDNET_ID.fullmatch(name) else None
            if better := (names or {}).get(name) or (found and found.label):
                self.ids[node], self.names[node] = name, better
            elif CODE.fullmatch(name):
                nameless.append(name)
        if names is not None and not any(id in names for id in self.ids.values()):
            raise InvalidInput(
                f"The file of names has none of the hierarchy's ids, such as {self.names[0]!r}."
            )
        if names is not None or 2 * len(nameless) > len(self.names):
            self.reading.note("These have only an id; a second file of names can name them", nameless)


def _oddness(name: str) -> tuple[bool, bool, int, str]:
    return not unicodedata.is_normalized("NFKC", name), name.endswith("."), sum(map(str.isupper, name)), name
