"""Parsing JSON, JSON Lines, YAML and Python's literals into lists, mappings and text, within bounds."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, TypeAlias

import yaml

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files.marks import REMARK
from kgcache.pacing import paced

Value: TypeAlias = "str | list[Value] | dict[str, Value]"
"""Every scalar is kept as it was written, so that `no` and `007` stay themselves. Null is empty."""
Fields = dict[str, Value]

BRACKET = re.compile(
    r"""\s*+ (?: (?:\w++[ ]*+){1,3} =[ ]*+ )?    # as in "const names = "
    ( \{ | \[ (?! [\w ]*+\]\s*+\w )              # but not "[Fruit]" above a name
    | \( \s*+ ['"(] )""",
    re.VERBOSE,
)
YAML = re.compile(
    r"""\s*+ (?: ---\s | %YAML | -[ ]-[ ]
    | [^\n:]{1,200}+ : (?:\s|\Z)                 # a key
    | (?: -[ ][^"\n].*+\n )*+ -[ ]".*\\ )        # a list with an escape in a quoted item""",
    re.VERBOSE,
)
_LABEL_MAP_FIELD = re.compile(r"""\b(id|name|display_name) *+: *+(?:"([^"\n]*+)"|'([^'\n]*+)'|(\d+))""")
_PYTHON = re.compile(r"""("[^"\n]*+"|'[^'\n]*+')|([()]|\bNone\b|\bu(?=['"]))""")
_PYTHON_AS_YAML = {"(": "[", ")": "]", "None": "~", "u": ""}


def parse(text: str) -> "Value | None":
    """The document, or None if the text is not one."""
    limits.check(text.count("\n"), limits.FILE_VALUES, "lines in a file")
    text = REMARK.sub("", text)
    bracket, label_map = BRACKET.match(text), re.match(r"\s*+item:? *+\{", text)
    if not (bracket or label_map or YAML.match(text)):
        return None
    limits.check(max(text.count(","), text.count(":")), limits.FILE_VALUES, "values in a file")
    limits.check(text.count("[") + text.count("{"), 2 * limits.FILE_LINES, "lists and mappings in a file")
    if label_map:  # TensorFlow's `item { id: 1 name: "apple" }`, whose own fields come before its keypoints'
        items = (_LABEL_MAP_FIELD.findall(item) for item in re.split(r"\bitem:? *+\{", text)[1:])
        return [{field: "".join(value) for field, *value in reversed(fields)} for fields in items]
    if bracket:  # the lines before it stay, so that an error names the right one
        return _bracketed("\n" * text.count("\n", 0, at := bracket.start(1)) + text[at:].rstrip("; \n"))
    try:
        return None if isinstance(value := _yaml(text), str) else value
    except yaml.YAMLError as error:
        head = [line for line in text[:20_000].split("\n") if line.strip()]
        keyed = sum(bool(re.match(r"[^:]++: ++\S", line)) for line in head)
        if 2 * keyed > len(head) and "," not in head[0]:
            reason = " ".join(str(error).replace('in "<unicode string>", ', "at ").split())
            raise InvalidInput(f"The file is not valid YAML: {reason}.") from error
        return None


def json_values(text: str) -> Iterator[Value]:
    """One value, or one on each line."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, object_pairs_hook=_mapping)
    start, at, count = re.compile(r"\S"), 0, 0
    while found := start.search(text, at):
        limits.check(count := count + 1, limits.FILE_LINES, "lines in a file")
        try:
            value, at = decoder.raw_decode(text, found.start())
        except RecursionError:
            limits.check(limits.NESTING + 1, limits.NESTING, "levels of nesting")
        yield _as_text(value, 1)


def items_of(value: Value) -> list[Value]:
    return [] if isinstance(value, str) else list(value.values()) if isinstance(value, dict) else value


def walk(value: Value, keys: bool = False) -> Iterator[Value]:
    """The value and every one inside it, in order."""
    stack = [value]
    while stack:
        yield (top := stack.pop())
        stack += reversed([*chain(*top.items())] if keys and isinstance(top, dict) else items_of(top))


def values_in(value: Value, keys: bool = True) -> Iterator[str]:
    return (part for part in walk(value, keys) if isinstance(part, str))


def _bracketed(text: str) -> Value:
    try:
        values = list(paced(json_values(text)))
    except json.JSONDecodeError as error:
        # YAML's brackets take what JSON's refuse: single quotes or none, and a last comma.
        if (quotes := text.count("'") + text.count('"')) + text.count("(") <= 2 * limits.YAML_VALUES:
            with suppress(yaml.YAMLError):
                return _yaml(_PYTHON.sub(lambda m: m[1] or _PYTHON_AS_YAML[m[2]], text) if quotes else text)
        raise InvalidInput(f"The file is not valid JSON: {error}.") from error
    return values[0] if len(values) == 1 else values


def _as_text(value: Any, depth: int) -> Any:
    """Turn JSON's scalars into text, in place."""
    if isinstance(value, str):
        if not value.isascii() and re.search("[\ud800-\udfff]", value):
            raise InvalidInput("The file is not valid JSON: an escape spells half a character.")
        return value.strip()
    if not isinstance(value, list | dict):
        return str(value) if isinstance(value, bool) else ""  # null and NaN are empty
    limits.check(depth, limits.NESTING, "levels of nesting")
    limits.check(len(value), limits.FILE_LINES, "items in a list")
    for key, inner in paced(enumerate(value) if isinstance(value, list) else value.items()):
        _as_text(key, depth)
        value[key] = _as_text(inner, depth + 1)
    return value


def _yaml(text: str) -> Value:
    """It is built from the parser's events, so that depth and aliases are counted before they cost anything."""
    stack: list[tuple[str | None, int, list[Any]]] = [(None, 0, [])]  # anchor, size before it, items so far
    anchors: dict[str | None, tuple[Value, int]] = {}
    size = 0
    for event in paced(yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))):
        anchor, before = getattr(event, "anchor", None), size
        if isinstance(event, yaml.CollectionStartEvent):
            limits.check(len(stack), limits.NESTING, "levels of nesting")
            stack.append((anchor, size, []))
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            anchor, before, items = stack.pop()
            value, count = _merged(items) if isinstance(event, yaml.MappingEndEvent) else items, 1
        elif isinstance(event, yaml.ScalarEvent):
            value, count = _scalar(event), 1 + len(event.value) // 50  # a long text counts as several values
        elif not isinstance(event, yaml.AliasEvent):
            continue
        elif anchor in anchors:
            value, count = anchors[anchor]
        else:
            raise yaml.YAMLError(f"*{anchor} names nothing above it")
        limits.check(size := size + count, limits.YAML_VALUES, "values in a YAML file")
        anchors[anchor] = value, size - before
        stack[-1][2].append(value)
    documents = [_as_text(document, 1) for document in stack[0][2] if document]
    return documents[0] if len(documents) == 1 else documents


def _scalar(event: Any) -> Any:
    lines = event.end_mark.line - event.start_mark.line + 1
    # YAML would join short lines into one name, but they are the items of an outline.
    if not event.style and lines > 1 and len(event.value) < 30 * lines:
        raise yaml.YAMLError(f"line {event.end_mark.line + 1} runs on from the one above")
    return "" if not event.style and event.value in ("~", "null", "Null", "NULL") else event.value


def _merged(items: list[Any]) -> Any:
    """A mapping from its keys and values in turn, with those that `<<` takes over from other mappings."""
    if not all(isinstance(key, str) for key in items[::2]):
        raise yaml.YAMLError("a key is a list or a mapping")
    pairs = _mapping(list(zip(items[::2], items[1::2], strict=True)))
    bases = pairs.pop("<<") if isinstance(pairs.get("<<"), list) else [pairs.pop("<<", {})]
    return {k: v for base in reversed(bases) if isinstance(base, dict) for k, v in base.items()} | pairs


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Parsers let a repeated key replace the first, which would lose a class in silence."""
    limits.check(len(pairs), limits.FILE_LINES, "keys in a mapping")
    found = {key.strip(): value for key, value in pairs}
    if len(found) < len(pairs):
        ((key, _),) = Counter(key.strip() for key, _ in pairs).most_common(1)
        raise InvalidInput(f"The key {key[:80]!r} comes twice in one mapping. Join its two values.")
    return found
