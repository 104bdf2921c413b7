"""pydantic's checks at a bounded cost, and its findings as sentences that a user can act on."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import Any, NoReturn, TypeVar

import numpy as np
from pydantic import BaseModel, ValidationError
from pydantic_core import SchemaValidator, core_schema

from kgcache import limits
from kgcache.errors import InvalidInput

Model = TypeVar("Model", bound=BaseModel)

_SHOWN = 3
_UNION_TAG = re.compile(r"(literal|list|tuple|dict|constrained)[\[-]|\[key]$")  # pydantic's, among the fields
_JARGON = re.compile(r"^(Input|String|List|Tuple|Dictionary|Value) (?=should)| after validation|, not more$")
_NOT_MARKS = bytes(set(range(256)) - set(b'"[{,:'))
_PREDICATES = {
    "missing": "is required",
    "extra_forbidden": "is not a known field",
    "string_pattern_mismatch": "has a character that it may not have, such as NUL",
}


def validated(model: type[Model], fields: Mapping[str, Any]) -> Model:
    try:
        return model(**fields)
    except ValidationError as error:
        raise explain(error.errors(include_input=False), model) from error


def parsed(model: type[Model], raw: bytes) -> Model:
    """Read JSON from a stranger, in memory proportional to its size."""
    raw = raw.removeprefix(b"\xef\xbb\xbf")
    try:
        if len(raw) > limits.LARGE_BYTES:
            _check_counts(raw)
            _screen(model).validate_json(raw)
        return model.__pydantic_validator__.validate_json(raw)  # type: ignore[no-any-return]
    except _UnknownField as error:
        raise InvalidInput(f"{error}.") from None
    except ValidationError as error:
        if not raw:
            fields = ", ".join(model.model_fields)
            raise InvalidInput(f"The body is empty. Send a JSON object of {fields}.") from None
        raise explain(error.errors(include_input=False, include_url=False), model) from None


def explain(faults: Sequence[Mapping[str, Any]], model: type[BaseModel] | None = None) -> InvalidInput:
    said: dict[str, list[str]] = {}  # a place has several faults when it may be of several types
    for fault in faults[:_SHOWN]:
        subject, predicate = _clause(fault, model)
        said.setdefault(subject, []).append(predicate)
    sentences = [f"{subject}{', or '.join(predicates)}." for subject, predicates in said.items()]
    if len(faults) > _SHOWN:
        sentences.append(f"There are {len(faults) - _SHOWN:,} more faults.")
    return InvalidInput(" ".join(sentences))


def _clause(fault: Mapping[str, Any], model: type[BaseModel] | None) -> tuple[str, str]:
    """What is at fault, and what is said of it."""
    parts = [part for part in fault["loc"] if not _UNION_TAG.match(str(part))]
    if model and fault["type"] == "extra_forbidden" and len(parts) == 1:
        return _unknown(parts[0], model), ""
    place = "".join(f"[{part}]" if isinstance(part, int) else f".{part[:60]}" for part in parts).strip(".")
    if model and (prefix := model.model_config.get("env_prefix")):
        place = f"{prefix}{place.upper()}"
    message = fault["msg"].removeprefix("Value error, ").rstrip(".")
    predicate = _PREDICATES.get(fault["type"]) or _JARGON.sub("", message)
    if not predicate[:1].islower():
        return f"`{place}`: " if place else "", message
    if "[key]" in fault["loc"]:
        return f"A name in `{place}` ", predicate
    return f"`{place}` " if place else "The input ", predicate


def _unknown(field: str, model: type[BaseModel]) -> str:
    return f"Unknown field {field[:60]!r}; the fields are {', '.join(model.model_fields)}"


def _check_counts(raw: bytes) -> None:
    """The parser spends up to 300 bytes on a value that two characters can spell, before any limit is checked."""
    bare = raw.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NOT_MARKS)
    marks = np.frombuffer(bare, np.uint8)
    outside = marks[~np.logical_xor.accumulate(marks == ord('"'))].tobytes()
    limits.check(outside.count(b"[") + outside.count(b"{"), limits.CONTAINERS, "lists and objects in JSON")
    limits.check(outside.count(b",") + outside.count(b":"), limits.VALUES, "values in JSON")


class _UnknownField(Exception):
    """Not a ValueError, so it ends validation at once."""


@cache
def _screen(model: type[BaseModel]) -> SchemaValidator:
    """The model's checks of types and sizes, stopping at the first fault of each list, map and object.

    pydantic keeps every fault that it finds, at about 1 KB each, and a body can hold millions.
    """

    def refuse(owner: type[BaseModel], field: str) -> NoReturn:
        raise _UnknownField(_unknown(field, owner))

    def convert(schema: Any) -> Any:
        if isinstance(schema, list):
            return list(map(convert, schema))
        if not isinstance(schema, dict):
            return schema
        copy = {key: convert(value) for key, value in schema.items()}
        match copy.get("type"):
            case "list" | "tuple" | "set" | "frozenset" | "dict":
                copy["fail_fast"] = True
            case "model" | "function-after":  # no model is made, so none can be handed to its validators
                inner = copy["schema"] | ({"ref": copy["ref"]} if "ref" in copy else {})
                if copy.get("config", {}).get("extra_fields_behavior") == "forbid":
                    keys = core_schema.no_info_plain_validator_function(partial(refuse, copy["cls"]))
                    inner |= {"extra_behavior": "allow", "extras_keys_schema": keys}
                return inner
        return copy

    return SchemaValidator(convert(model.__pydantic_core_schema__))
