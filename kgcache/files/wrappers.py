"""What a mapping at the top of a document is: one record, or a wrapper around the part that matters."""

from kgcache import limits
from kgcache.files import headings
from kgcache.files.account import Reading
from kgcache.files.columns import CODE
from kgcache.files.values import Value, text_of

_LABEL_SETS = headings.words("id2label, label2id, name, class name, category, class, label, edge, link")
_LISTS = headings.words("object, entity, item, sample")
_WRAPPERS = _LABEL_SETS + _LISTS + headings.words("data, node, taxonomy, hierarchy, tree")
_WHOLE = "(all)"


def unwrap(value: dict[str, Value], reading: Reading, pairs: bool) -> Value:
    """The part of a data set's description, or of a model's settings, that lists its classes."""
    parts = {key: inner for key, inner in value.items() if not isinstance(inner, str)}
    if not parts or len(parts) > limits.FILE_COLUMNS or is_record(value):
        return value
    keys, likely = list(parts), _WHOLE
    named = [key for key in keys if headings.is_plural(key) or headings.key(key) not in _LISTS]
    if (at := headings.find(named, _WRAPPERS, partly=False)) is not None:
        # "trees" beside "animals" is one class among others.
        sure = headings.key(named[at]) in (_LABEL_SETS if pairs else _LABEL_SETS + _LISTS)
        alone = all(_shape(parts[key]) == (dict, str) for key in keys if key != named[at])
        likely = named[at] if sure or alone or _shape(parts[named[at]]) == (list, dict) else _WHOLE
    elif len(parts) == 1 < len(value) and isinstance(parts[keys[0]], list):
        likely = keys[0]
    if (key := reading.choose("key", [_WHOLE, *keys], likely)) == _WHOLE:
        return value
    if headings.key(key) in ("edge", "link") and "nodes" in parts:
        return _between_names(parts[key], parts["nodes"])
    reading.note(f"Only {key[:60]!r} was read, not the other keys", [other for other in keys if other != key])
    return parts[key]


def _between_names(links: Value, nodes: Value) -> Value:
    """A graph as NetworkX and D3 save it, whose links give their nodes by id or by position."""
    records = (node for node in nodes if isinstance(node, dict))
    names = {
        text_of(n.get("id", str(at))): text_of(n.get("name", n.get("label", "")))
        for at, n in enumerate(records)
    }
    for link in (link for link in links if isinstance(link, dict)):
        link |= {
            end: names.get(text_of(link[end])) or link[end] for end in ("source", "target") if end in link
        }
    return links


def is_record(value: dict[str, Value]) -> bool:
    """Whether a mapping describes one thing, like a line of JSON Lines, or has names for keys."""
    if len(value) > limits.FILE_COLUMNS or any(_shape(inner)[1] is dict for inner in value.values()):
        return False
    texts = [key for key, inner in value.items() if isinstance(inner, str) and not headings.is_plural(key)]
    named = [key for key in texts if headings.role(key) == "name"]
    if not any(value[key] and not CODE.fullmatch(str(value[key])) for key in named):
        return False
    lists = [
        key for key, inner in value.items() if not isinstance(inner, str) and headings.key(key) in _WRAPPERS
    ]
    known = 2 * sum(bool(headings.role(key)) for key in value) >= len(value)
    chained = any(isinstance(inner, str) and inner in value for inner in value.values())
    return not lists and not chained and (known or "name" in map(headings.key, named))


def _shape(value: Value) -> tuple[type, type | None]:
    """Its type, and that of its first item."""
    items = [] if isinstance(value, str) else value.values() if isinstance(value, dict) else value
    return type(value), next(map(type, items), None)
