"""JSON, JSON Lines, YAML and Python's literals as lists, mappings and text, within bounds."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, TypeAlias

from kgcache import limits
from kgcache.errors import InvalidInput, TooLarge
from kgcache.files.reading import Reading
from kgcache.files.text import REMARK

Value: TypeAlias = "str | list[Value] | dict[str, Value]"
"""Every scalar is kept as it was written, so that `no` and `007` stay themselves. Null is empty."""

_BRACKET = re.compile(r"""\s*(?:\w+ *= *)?(\{|\[(?![\w ]*\] *\w)|\(\s*['"(])""")
_YAML = re.compile(r"\s*(?:---\s*\n|%YAML|- - |(?:- +)?[^\n:]{1,200}:(?:\s|\Z))")
_YAML_LINE = re.compile(r"^[ \t-]*[^\n:]{1,200}: +\S", re.MULTILINE)
_PYTHON = re.compile(r"""("[^"\n]*"|'[^'\n]*')|([()]|\bNone\b|\bu(?=['"]))""")
_FOLDED_CHARS = 30  # lines that YAML joins into one name are the items of an outline, unless they are long


def load(text: str, reading: Reading) -> "Value | None":
    """The document, or None if the text is not one."""
    text = REMARK.sub("", text)
    bracket = _BRACKET.match(text)
    if not (bracket or _YAML.match(text)):
        return None
    limits.check(sum(map(text.count, ",[{")), limits.FILE_VALUES, "values in a file")
    if bracket:
        return _bracketed("\n" * text.count("\n", 0, bracket.start(1)) + text[bracket.start(1) :], reading)
    try:
        value = _yaml(text, reading, strict=True)
    except ValueError as error:
        head = [line for line in text[:20_000].split("\n") if line.strip()]
        if isinstance(error, InvalidInput):
            raise
        if 2 * sum(bool(_YAML_LINE.match(line)) for line in head) > len(head) and "," not in head[0]:
            raise InvalidInput(f"The file is not valid YAML: {error}.") from error
        return None
    return None if isinstance(value, str) else value


def _bracketed(text: str, reading: Reading) -> Value:
    try:
        values = [_plain(value, 1) for value in reading.pace(_json(text))]
        return values[0] if len(values) == 1 else values
    except RecursionError as error:
        raise _too_deep() from error
    except json.JSONDecodeError as error:
        # YAML's brackets take what JSON's refuse: single quotes or none, and a last comma.
        if "'" in text or '"' in text:
            text = _PYTHON.sub(lambda m: m[1] or {"(": "[", ")": "]", "None": "~", "u": ""}[m[2]], text)
        try:
            return _yaml(text, reading, strict=False)
        except InvalidInput:
            raise
        except ValueError:
            raise InvalidInput(f"The file is not valid JSON: {error}.") from error


def _json(text: str) -> Iterator[Any]:
    """One value, or one on each line."""
    decoder = json.JSONDecoder(
        parse_int=str, parse_float=str, parse_constant=lambda _: "", object_pairs_hook=_mapping
    )
    start, at, count = re.compile(r"\S"), 0, 0
    while found := start.search(text, at):
        limits.check(count := count + 1, limits.FILE_LINES, "lines in a file")
        value, at = decoder.raw_decode(text, found.start())
        yield value


def _plain(value: Any, depth: int) -> Any:
    """Make JSON's values `Value`s, in place."""
    if isinstance(value, str):
        if not value.isascii() and re.search("[\ud800-\udfff]", value):
            raise InvalidInput("The file is not valid JSON: an escape spells half a character.")
        return value.strip()
    if not isinstance(value, list | dict):
        return "" if value is None else str(value)
    if depth > limits.NESTING:
        raise _too_deep()
    for key, inner in enumerate(value) if isinstance(value, list) else value.items():
        _plain(key, depth)
        value[key] = _plain(inner, depth + 1)
    return value


def _yaml(text: str, reading: Reading, strict: bool) -> Value:
    """Built from the parser's events, so that depth and aliases are counted before they cost anything."""
    import yaml

    stack: list[tuple[list[Any], Any, int]] = [([], None, 0)]
    anchors: dict[str | None, tuple[Value, int, int]] = {}
    size = deepest = 0
    try:
        for event in reading.pace(yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))):
            if isinstance(event, yaml.CollectionStartEvent):
                stack.append(([], event, size))
                size, deepest = size + 1, max(deepest, len(stack))
            elif isinstance(event, yaml.CollectionEndEvent):
                items, start, before = stack.pop()
                value = items if isinstance(event, yaml.SequenceEndEvent) else _mapping(_paired(items))
                anchors[start.anchor] = value, size - before, deepest - len(stack)
                stack[-1][0].append(value)
            elif isinstance(event, yaml.ScalarEvent):
                lines = event.end_mark.line - event.start_mark.line + 1  # type: ignore[union-attr]
                if not event.style and lines > 1 and (not strict or len(event.value) < lines * _FOLDED_CHARS):
                    raise ValueError(f"line {event.end_mark.line + 1} runs on from the one above")  # type: ignore[union-attr]
                word = "" if not event.style and event.value in ("~", "null", "Null", "NULL") else event.value
                anchors[event.anchor], size = (word.strip(), 1, 0), size + 1
                stack[-1][0].append(word.strip())
            elif isinstance(event, yaml.AliasEvent):
                if event.anchor not in anchors:
                    raise ValueError(f"*{event.anchor} names nothing above it")
                aliased, count, height = anchors[event.anchor]
                size, deepest = size + count, max(deepest, len(stack) + height)
                stack[-1][0].append(aliased)
            limits.check(size, limits.YAML_VALUES, "values in a YAML file")
            if deepest > limits.NESTING:
                raise _too_deep()
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).replace('in "<unicode string>", ', "at ").split())) from error
    documents = [document for document in stack[0][0] if document]
    return documents[0] if len(documents) == 1 else documents  # type: ignore[no-any-return]


def _paired(items: list[Any]) -> list[tuple[str, Any]]:
    if not all(isinstance(key, str) for key in items[::2]):
        raise ValueError("a key is a list or a mapping")
    pairs = dict(_mapping(list(zip(items[::2], items[1::2], strict=True))))
    merged = pairs.pop("<<", [])
    for base in merged if isinstance(merged, list) else [merged]:
        pairs = base | pairs if isinstance(base, dict) else pairs
    return list(pairs.items())


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = {key.strip(): value for key, value in pairs}
    if len(mapping) < len(pairs):
        ((key, _),) = Counter(key.strip() for key, _ in pairs).most_common(1)
        raise InvalidInput(
            f"The key {key[:80]!r} comes twice in one mapping, so one value would be lost. Join them."
        )
    return mapping


def _too_deep() -> TooLarge:
    return TooLarge(f"The file nests deeper than the limit of {limits.NESTING}.")
