"""YAML, built from the parser's events, so that depth and aliases are counted before they cost anything."""

from typing import Any, NamedTuple

from kgcache import limits
from kgcache.files.account import Reading
from kgcache.files.values import Value, mapping, too_deep
from kgcache.pacing import paced

_NULLS = ("~", "null", "Null", "NULL")
_VALUE_CHARS = 50  # a longer text counts as several values
_FOLDED_CHARS = (
    30  # lines that YAML would join into one name are the items of an outline, unless they are long
)


class NotYaml(Exception):
    pass


class _Built(NamedTuple):
    value: Value
    size: int = 1
    """With aliases written out."""
    height: int = 0


def load(text: str, reading: Reading) -> Value:
    import yaml

    stack: list[tuple[str | None, list[_Built]]] = [(None, [])]
    anchors: dict[str | None, _Built] = {}
    size = 0
    try:
        for event in paced(yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))):
            anchor = getattr(event, "anchor", None)
            match event:
                case yaml.CollectionStartEvent():
                    stack.append((anchor, []))
                    built, size = None, size + 1
                case yaml.CollectionEndEvent():
                    anchor, items = stack.pop()
                    built = _collection(items, keyed=isinstance(event, yaml.MappingEndEvent))
                case yaml.ScalarEvent():
                    built = _scalar(event)
                    size += built.size
                case yaml.AliasEvent() if anchor in anchors:
                    built = anchors[anchor]
                    size += built.size
                case yaml.AliasEvent():
                    raise NotYaml(f"*{anchor} names nothing above it")
                case _:
                    continue
            limits.check(size, limits.YAML_VALUES, "values in a YAML file")
            if len(stack) + (built.height if built else 0) > limits.NESTING:
                raise too_deep()
            if built:
                anchors[anchor] = built
                stack[-1][1].append(built)
    except yaml.YAMLError as error:
        raise NotYaml(" ".join(str(error).replace('in "<unicode string>", ', "at ").split())) from error
    documents = [document.value for document in stack[0][1] if document.value]
    return documents[0] if len(documents) == 1 else documents


def _scalar(event: Any) -> _Built:
    lines = event.end_mark.line - event.start_mark.line + 1
    if not event.style and lines > 1 and len(event.value) < lines * _FOLDED_CHARS:
        raise NotYaml(f"line {event.end_mark.line + 1} runs on from the one above")
    text = "" if not event.style and event.value in _NULLS else event.value.strip()
    return _Built(text, 1 + len(text) // _VALUE_CHARS)


def _collection(items: list[_Built], keyed: bool) -> _Built:
    values = [item.value for item in items]
    size, height = 1 + sum(item.size for item in items), 1 + max((item.height for item in items), default=0)
    if not keyed:
        return _Built(values, size, height)
    keys = [key for key in values[::2] if isinstance(key, str)]
    if 2 * len(keys) < len(values):
        raise NotYaml("a key is a list or a mapping")
    pairs = mapping(list(zip(keys, values[1::2], strict=True)))
    bases = pairs.pop("<<", [])
    for base in bases if isinstance(bases, list) else [bases]:
        for key, value in base.items() if isinstance(base, dict) else ():
            pairs.setdefault(key, value)
    return _Built(pairs, size, height)
