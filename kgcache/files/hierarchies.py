"""Hierarchies as files have them, and the rules that make a tree of one."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files.account import Reading, some
from kgcache.files.headings import CODE, WORDNET_ID
from kgcache.lexicon.ids import synset
from kgcache.names import normalize
from kgcache.pacing import paced

LAYER_MARK = re.compile(r"(?<=\S) \(layer (\d{1,6})\)$")
"""Ends the name of a class that is empty or named like an object, and gives its layer."""
NO_PARENTS = "No row has a parent. Give two columns headed 'child' and 'parent', or build from the names."

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]")


def marked(label: str, layer: int) -> str:
    return f"{label[: limits.NAME_CHARS - 16]} (layer {layer})"


def key_of(name: str) -> str:
    """Two spellings are one name whatever their capitals, accents or last full stop. Ids must be equal."""
    return name if CODE.fullmatch(name) else normalize(name[: limits.NAME_CHARS + 1]).removesuffix(".")


def check_name(name: str) -> str:
    if len(name) > (most := limits.NAME_CHARS) or not normalize(name) or _CONTROL.search(name):
        raise InvalidInput(f"{name[:60]!r} is not a name: 1 to {most} characters, and no control codes.")
    return name


class Hierarchy:
    """Numbered nodes, with any number of parents each. The reader decides what makes two mentions one node."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.names: list[str] = []
        self.ids: dict[int, str] = {}
        self.parents: dict[int, dict[int, int]] = {}  # in the file's order, with how often each is given
        self._numbers: dict[Hashable, int] = {}
        self._edges = 0

    def node(self, key: Hashable, name: str, id: str = "") -> int:
        """The node with this key, which is added if it is new. Of its spellings it keeps the plainest."""
        self.reading.use((name, id))
        number, name = self._numbers.setdefault(key, len(self.names)), re.sub("  +", " ", name)
        if number == len(self.names):
            limits.check(number, 2 * limits.OBJECTS, "names in a hierarchy")
            self.names.append(check_name(name))
        elif name != (known := self.names[number]):
            self.names[number], other = sorted((known, name), key=lambda s: (len(s), s.swapcase()))
            self.reading.note("Merged with another spelling of the same name", [other])
        if id:
            self.ids.setdefault(number, id)
        return number

    def child(self, name: str, parent: int | None) -> int:
        """The node of this name under `parent`. Under another parent the name is another node."""
        return self.link(self.node((parent, key_of(name)), name), parent)

    def path(self, names: Iterable[str]) -> None:
        parent = None
        for name in filter(None, names):
            parent = self.child(name, parent)

    def link(self, child: int, parent: int | None = None) -> int:
        if parent is not None:
            above = self.parents.setdefault(child, {})
            self._edges += parent not in above
            limits.check(self._edges, limits.FILE_LINES, "edges in a hierarchy")
            above[parent] = above.get(parent, 0) + 1
        return child

    def objects(self) -> list[int]:
        """The leaves, but for those that are marked as classes."""
        inner = {parent for above in self.parents.values() for parent in above}
        return [n for n, name in enumerate(self.names) if n not in inner and not LAYER_MARK.search(name)]

    def rename(self, names: Mapping[str, str] | None) -> None:
        """Give nodes that have only an id their `names` from a second file, or else WordNet's."""
        wordnet, nameless = self.reading.nouns.wordnet, []
        for node, name in enumerate(self.names):
            concept = synset(wordnet, name) if WORDNET_ID.fullmatch(name) else None
            if better := (names or {}).get(name) or (concept and wordnet.label(concept)):
                self.ids[node], self.names[node] = name, better
            elif CODE.fullmatch(name):
                nameless.append(name)
        if names is not None and not any(id in names for id in self.ids.values()):
            raise InvalidInput(f"The file of names has none of these ids: {some(self.names)}.")
        if names is not None or 2 * len(nameless) > len(self.names):
            self.reading.note("These have only an id; a second file of names can name them", nameless)


class FileTree:
    """A hierarchy with one root, one parent for each other node, and a name of its own for each node."""

    def __init__(self, found: Hierarchy) -> None:
        if not found.parents:
            raise InvalidInput(NO_PARENTS)
        self._found, self._note, names = found, found.reading.note, found.names
        self.objects = found.objects()
        limits.check(len(self.objects), limits.OBJECTS, "objects")
        repeated = [node for node in self.objects if max(found.parents.get(node, {0: 1}).values()) > 1]
        self._note("Listed more than once in one class, and kept once", [found.names[n] for n in repeated])
        self._join_roots()
        self.depths = _depths(found)
        self.layers = max(self.depths)
        # The deepest parent is never above another, so choosing it also drops every redundant edge.
        self.parents: dict[int, int] = {}
        for child, above in found.parents.items():
            self.parents[child] = kept = max(above, key=self.depths.__getitem__)
            dropped = [f"{names[child]} under {names[kept]}, not {names[n]}" for n in above if n != kept]
            self._note("Of several parents, the deepest and then the first was kept", dropped)

    def edges(self) -> list[tuple[str, str]]:
        """Each child and its parent."""
        reading, names = self._found.reading, self.names()
        for node in self.objects:
            if (id := self._found.ids.get(node)) and (concept := synset(reading.nouns.wordnet, id)):
                reading.senses[names[node]] = concept
        return [(names[child], names[parent]) for child, parent in self.parents.items()]

    def names(self) -> dict[int, str]:
        """Objects keep their names first. A later namesake adds its parent's, and a class may add its layer."""
        labels, leaves, used = self._found.names, set(self.objects), set(self.parents.values())
        classes = sorted(set(range(len(labels))) - leaves, key=lambda node: (self.depths[node], node))
        hints = {child: LAYER_MARK.sub("", labels[parent]) for child, parent in self.parents.items()}
        names = distinct({leaf: labels[leaf] for leaf in self.objects}, hints)
        objects = set(map(normalize, names.values()))
        own = distinct({node: labels[node] for node in classes}, hints)
        self._note("Namesakes were told apart", [new for n, new in (names | own).items() if new != labels[n]])
        self._note("Classes that hold no object", [own[node] for node in classes if node not in used])
        for node, name in own.items():
            plain = LAYER_MARK.search(name) or (node in used and normalize(name) not in objects)
            names[node] = name if plain else marked(name, max(self.layers - self.depths[node], 1))
        return names

    def _join_roots(self) -> None:
        found = self._found
        roots = [node for node in range(len(found.names)) if node not in found.parents]
        if len(roots) > 1:
            taken = set(map(normalize, found.names))
            name = next((word for word in ("entity", "root", "everything") if word not in taken), "entity")
            self._note(f"Roots put under a common one, {name!r}", [found.names[root] for root in roots])
            lone = [found.names[leaf] for leaf in self.objects if leaf not in found.parents]
            self._note("Objects with no class", lone)
            common = found.node(object(), name)
            for root in roots:
                found.link(root, common)


def distinct(names: Mapping[int, str], hints: Mapping[int, str]) -> dict[int, str]:
    """The first of each name keeps it. The others add their hint: "crane (bird)", and then "crane (bird 2)"."""
    plain, taken, tries = set(map(normalize, names.values())), set(), Counter[str]()
    result = {}
    for node, name in names.items():
        own, stem = name, f"{name[:120]} ({hints.get(node, 'other')[:60]}"
        while normalize(own) in taken or (own != name and normalize(own) in plain):
            tries[key := normalize(stem)] += 1
            own = f"{stem})" if tries[key] == 1 else f"{stem} {tries[key]})"
        taken.add(normalize(own))
        result[node] = own
    return result


def _depths(found: Hierarchy) -> list[int]:
    """The longest way from each node to the root."""
    depths = [0] * len(found.names)
    try:
        for node in paced(TopologicalSorter(found.parents).static_order()):
            depths[node] = max((depths[parent] + 1 for parent in found.parents.get(node, ())), default=0)
    except CycleError as error:
        cycle = [found.names[node] for node in reversed(error.args[1])]
        raise InvalidInput(f"There is a cycle: {some(cycle, ' → ', 10)}. Remove one of its edges.") from error
    return depths
