"""What the keys of a JSON or YAML document are: fields, such as `name` or `children`, or the names of classes.

Each mapping is judged by its own keys and by whether other mappings have them too, so that one key never
switches the whole reading.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse

from kgcache.files import headings
from kgcache.files.account import Reading
from kgcache.files.headings import DETAIL, PARENT, could_be_name, is_among, role, stem, words
from kgcache.files.syntax import Value, values_in
from kgcache.files.tables import SAMPLE_LINES
from kgcache.lexicon.wordnet import WordNet
from kgcache.pacing import paced

Fields = dict[str, Value]

NAME_KEYS = words("name, display name, label, title, text, label name, term, category, class, node, id")
_SUBCLASSES = words("children, child id, subcategory, subclass, hyponym, narrower, kid")
PATH_KEYS = words("path, ancestor, lineage")


class Keys:
    def __init__(self, value: Value, reading: Reading) -> None:
        self._reading, mappings = reading, list(paced(mappings_in(value)))
        self.uses = Counter(key for mapping in mappings for key in mapping)
        """The number of mappings that have each key."""
        known = {key for key in self.uses if stem(key) in _SUBCLASSES}
        self.subclasses = known or _recursive_keys(mappings)
        """The keys under which nodes have their subclasses."""
        self.details: dict[str, str] = {}
        """The first value of each field that was left out."""
        is_nested = reading.options.form == "nested" or reading.options.members
        self._attributes = (
            set() if is_nested else _attributes(mappings[:SAMPLE_LINES], reading.lexicon.wordnet)
        )

    def name(self, node: Fields) -> str:
        """A key such as `label` may be a thing's own name, unless it recurs or stands beside a list."""
        fields = {key: value for key, value in node.items() if self.uses[key] > 1 or stem(key) == "name"}
        return (
            field_of(node if any(map(items_of, node.values())) else fields, NAME_KEYS)
            if len(node) < 100
            else ""
        )

    def has_subclasses(self, node: Fields) -> bool:
        return any(key in self.subclasses and items_of(inner) for key, inner in node.items())

    def is_bare(self, node: Fields) -> bool:
        """Whether a mapping with no name has only its children and details, and no classes beside them."""
        lists = {key for key, inner in node.items() if not isinstance(inner, str) and stem(key) not in DETAIL}
        known = {key for key in lists if self.uses[key] > 1 and stem(key) in _SUBCLASSES + headings.MEMBERS}
        is_node = lists <= {"children", *known} and bool(lists or "name" in node)
        return is_node and all(map(self.is_field, node.keys() - lists))

    def is_field(self, key: str) -> bool:
        return self.uses[key] > 1 or bool(role(key)) or stem(key) in DETAIL

    def lists(self, key: str, value: Value) -> bool:
        """Whether a field may list further things, and does not merely describe its record."""
        if isinstance(value, str):  # as in {"name": "Food", "fruit": "apple, pear"}
            unknown = "," in value and not self.is_field(key)
            return unknown and headings.are_things(self._reading.lexicon.wordnet, value.split(",", 30))
        if key in self._attributes or stem(key) in DETAIL or is_among(key, PARENT + PATH_KEYS):
            return False
        if isinstance(value, list):
            is_parents = stem(key) == "category" and not any(mappings_in(value))
            texts, lexicon = filter(could_be_name, values_in(value, keys=False)), self._reading.lexicon
            return not is_parents and not all(headings.describes(lexicon, text) for text in texts)
        names = [*filterfalse(self.is_field, value), "" if self.is_field(key) else self.name(value)]
        return any(map(could_be_name, names)) or any(self.lists(*field) for field in value.items())

    def leave_out(self, key: str, value: Value) -> None:
        self._reading.use(values_in({key: value}))
        if text := next(filter(None, values_in(value, keys=False)), ""):
            self.details.setdefault(key, text)


def _recursive_keys(mappings: Iterable[Fields]) -> set[str]:
    """The keys of lists whose first item has the same key again."""
    lists = (
        (key, inner) for mapping in mappings for key, inner in mapping.items() if isinstance(inner, list)
    )
    return {key for key, items in lists if items and isinstance(items[0], dict) and key in items[0]}


def _attributes(records: Iterable[Fields], wordnet: WordNet) -> set[str]:
    """The keys whose lists describe particular things, as `"stores": ["Aldi"]` does an apple."""
    lists: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)
    for record in records:
        name = field_of(record, NAME_KEYS)
        for key, inner in record.items():
            is_flat = isinstance(inner, list) and all(isinstance(item, str) for item in inner)
            if name and is_flat and stem(key) not in headings.MEMBERS + _SUBCLASSES:
                lists[key].append((name, [str(item) for item in items_of(inner)[:30]]))
    return {key for key, named in lists.items() if len(named) > 1 and _describe(named, wordnet)}


def _describe(lists: Sequence[tuple[str, list[str]]], wordnet: WordNet) -> bool:
    """Lists describe the names that they stand beside if they hold no things, or the same ones again and again."""
    if 2 * sum(headings.is_particular(wordnet, name) for name, _ in lists) <= len(lists):
        return False
    if any(headings.is_class_of(wordnet, name, items) for name, items in lists):
        return False
    listed = [item for _, items in lists for item in items]
    return len(set(listed)) < 0.7 * len(listed) or not any(
        headings.is_thing(wordnet, item) for item in listed
    )


def field_of(node: Fields, wanted: Sequence[str]) -> str:
    texts = {stem(key): value for key, value in node.items() if value and isinstance(value, str)}
    return next((texts[word] for word in wanted if word in texts), "")


def items_of(value: Value) -> list[Value]:
    return [] if isinstance(value, str) else list(value.values()) if isinstance(value, dict) else value


def mappings_in(value: Value) -> Iterator[Fields]:
    stack = [value]
    while stack:
        if isinstance(top := stack.pop(), dict):
            yield top
        stack += [item for item in items_of(top) if not isinstance(item, str)]
