"""Validating input with pydantic in bounded memory, and turning its errors into sentences that a user can act on."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, TypeVar, get_args

import msgspec
import numpy as np
from pydantic import BaseModel, ValidationError

from kgcache import limits
from kgcache.errors import InvalidInput

Model = TypeVar("Model", bound=BaseModel)

_SHOWN = 3
_UNION_TAG = re.compile(r"(literal|list|tuple|dict|constrained)[\[-]|\[key]$")  # not a field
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
    """Read untrusted JSON in memory that is proportional to its size.

    pydantic keeps every error that it finds, at about 1 KB each, and a large body can hold millions. So every list
    and map of `model` must be declared `fail_fast`, and msgspec first looks for unknown fields in a large body.
    """
    raw = raw.removeprefix(b"\xef\xbb\xbf")
    try:
        if len(raw) > limits.LARGE_BYTES:
            _check_counts(raw)
            _refuse_unknown_fields(model, raw)
        return model.__pydantic_validator__.validate_json(raw)  # type: ignore[no-any-return]
    except RecursionError:
        raise InvalidInput("Invalid JSON: it is nested past the recursion limit.") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InvalidInput(f"Invalid JSON: {error}.") from None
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
    """The subject and the predicate of a sentence about one error."""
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
    """Count the values before parsing. The parser can spend 300 bytes on one that takes two characters to write."""
    bare = raw.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NOT_MARKS)
    marks = np.frombuffer(bare, np.uint8)
    outside = marks[~np.logical_xor.accumulate(marks == ord('"'))].tobytes()
    limits.check(outside.count(b"[") + outside.count(b"{"), limits.CONTAINERS, "lists and objects in JSON")
    limits.check(outside.count(b",") + outside.count(b":"), limits.VALUES, "values in JSON")


def _refuse_unknown_fields(model: type[BaseModel], raw: bytes | msgspec.Raw) -> None:
    """Raise at the first unknown field of `model` or of a model within it. Other errors are left to pydantic."""
    decoder, inner_models = _outline(model)
    try:
        fields = decoder.decode(raw)
        for name, inner in inner_models:
            if value := getattr(fields, name):
                is_list = memoryview(value)[0] == ord("[")
                for item in msgspec.json.decode(value, type=list[msgspec.Raw]) if is_list else [value]:
                    if memoryview(item)[0] != ord("{"):
                        break  # pydantic stops here too
                    _refuse_unknown_fields(inner, item)
    except msgspec.ValidationError as error:
        if unknown := re.search(r"unknown field `(.*)`", str(error), re.DOTALL):
            raise InvalidInput(f"{_unknown(unknown[1], model)}.") from None


@cache
def _outline(model: type[BaseModel]) -> tuple["msgspec.json.Decoder[Any]", list[tuple[str, type[BaseModel]]]]:
    """A decoder that knows only the names of the model's fields, and the fields that hold further models."""
    fields = model.model_fields
    struct = msgspec.defstruct(
        model.__name__,
        [(name, msgspec.Raw, None) for name in fields],
        rename={name: field.alias for name, field in fields.items() if field.alias},
        forbid_unknown_fields=model.model_config.get("extra") == "forbid",
    )
    inner_models = [
        (name, kind)
        for name, field in fields.items()
        for kind in (field.annotation, *get_args(field.annotation))
        if isinstance(kind, type) and issubclass(kind, BaseModel)
    ]
    return msgspec.json.Decoder(struct), inner_models
