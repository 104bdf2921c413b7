"""JSON, JSON Lines, YAML and Python's literals as lists, mappings and text, within bounds."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import yaml
from kgcache.files.account import Reading
from kgcache.files.decoding import REMARK
from kgcache.files.values import Value, mapping, too_deep
from kgcache.pacing import paced

_BRACKET = re.compile(r"""\s*+(?:\w++ *+= *+)?(\{|\[(?![\w ]*+\] *+\w)|\(\s*+['"(])""")
_YAML = re.compile(r"\s*+(?:---\s|%YAML|- - |[^\n:]{1,200}+:(?:\s|\Z))")
_YAML_LINE = re.compile(r"[^:]++: ++\S")
_LABEL_MAP = re.compile(r"\s*+item:? *+\{")
_LABEL_FIELD = re.compile(r"""\b(id|name|display_name) *+: *+(?:"([^"\n]*+)"|'([^'\n]*+)'|(\d+))""")
_PYTHON = re.compile(r"""("[^"\n]*+"|'[^'\n]*+')|([()]|\bNone\b|\bu(?=['"]))""")
_PYTHON_AS_YAML = {"(": "[", ")": "]", "None": "~", "u": ""}


def load(text: str, reading: Reading) -> "Value | None":
    """The document, or None if the text is not one."""
    limits.check(text.count("\n"), limits.FILE_VALUES, "lines in a file")
    text = REMARK.sub("", text)
    if _LABEL_MAP.match(text):
        return _label_map(text)
    bracket = _BRACKET.match(text)
    if not (bracket or _YAML.match(text)):
        return None
    limits.check(text.count(","), limits.FILE_VALUES, "values in a file")
    limits.check(text.count("[") + text.count("{"), 2 * limits.FILE_LINES, "lists and mappings in a file")
    if bracket:
        return _bracketed("\n" * text.count("\n", 0, bracket.start(1)) + text[bracket.start(1) :], reading)
    limits.check(text.count("\n"), limits.YAML_VALUES, "lines in a YAML file")
    try:
        value = yaml.load(text, reading)
    except yaml.NotYaml as error:
        head = [line for line in text[:20_000].split("\n") if line.strip()]
        if head and "," not in head[0] and 2 * sum(bool(_YAML_LINE.match(line)) for line in head) > len(head):
            raise InvalidInput(f"The file is not valid YAML: {error}.") from error
        return None
    return None if isinstance(value, str) else value


def _bracketed(text: str, reading: Reading) -> Value:
    try:
        values: list[Value] = [_plain(value, 1, reading) for value in paced(_json(text))]
    except RecursionError as error:
        raise too_deep() from error
    except json.JSONDecodeError as error:
        # YAML's brackets take what JSON's refuse: single quotes or none, and a last comma.
        if (quotes := text.count("'") + text.count('"')) + text.count("(") <= 2 * limits.YAML_VALUES:
            with suppress(yaml.NotYaml):
                return yaml.load(
                    _PYTHON.sub(lambda m: m[1] or _PYTHON_AS_YAML[m[2]], text) if quotes else text, reading
                )
        raise InvalidInput(f"The file is not valid JSON: {error}.") from error
    return values[0] if len(values) == 1 else values


def _label_map(text: str) -> Value:
    """TensorFlow's `item { id: 1 name: "apple" }`. An item's own fields come before those of its keypoints."""
    limits.check(text.count(":"), limits.FILE_VALUES, "values in a file")
    limits.check(text.count("{"), limits.FILE_LINES, "items in a file")
    items = (_LABEL_FIELD.findall(item) for item in re.split(r"\bitem:? *+\{", text)[1:])
    return [{field: "".join(value) for field, *value in reversed(fields)} for fields in items]


def _json(text: str) -> Iterator[Any]:
    """One value, or one on each line."""
    decoder = json.JSONDecoder(
        parse_int=str, parse_float=str, parse_constant=lambda _: "", object_pairs_hook=mapping
    )
    start, at, count = re.compile(r"\S"), 0, 0
    while found := start.search(text, at):
        limits.check(count := count + 1, limits.FILE_LINES, "lines in a file")
        value, at = decoder.raw_decode(text, found.start())
        yield value


def _plain(value: Any, depth: int, reading: Reading) -> Any:
    """Make JSON's values `Value`s, in place."""
    if isinstance(value, str):
        if not value.isascii() and re.search("[\ud800-\udfff]", value):
            raise InvalidInput("The file is not valid JSON: an escape spells half a character.")
        return value.strip()
    if not isinstance(value, list | dict):
        return "" if value is None else str(value)
    if depth > limits.NESTING:
        raise too_deep()
    limits.check(len(value), limits.FILE_LINES, "items in a list")
    items = enumerate(value) if isinstance(value, list) else value.items()
    for key, inner in paced(items):
        _plain(key, depth, reading)
        value[key] = _plain(inner, depth + 1, reading)
    return value
