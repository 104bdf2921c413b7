"""pydantic's findings as one sentence that a user can act on."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from kgcache.errors import InvalidInput

Model = TypeVar("Model", bound=BaseModel)

_SHOWN = 3
_UNION_TAG = re.compile(r"(literal|list)\[")  # pydantic names the branch of a union among the fields


def validated(model: type[Model], fields: Mapping[str, Any]) -> Model:
    try:
        return model(**fields)
    except ValidationError as error:
        raise explain(error.errors(include_input=False), model) from error


def explain(faults: Sequence[Mapping[str, Any]], model: type[BaseModel] | None = None) -> InvalidInput:
    sentences = [_sentence(fault, model) for fault in faults[:_SHOWN]]
    if len(faults) > _SHOWN:
        sentences.append(f"And {len(faults) - _SHOWN:,} more.")
    return InvalidInput(" ".join(sentences))


def _sentence(fault: Mapping[str, Any], model: type[BaseModel] | None) -> str:
    place = ".".join(str(part)[:60] for part in fault["loc"] if not _UNION_TAG.match(str(part)))
    if model and (prefix := model.model_config.get("env_prefix")):
        place = f"{prefix}{place.upper()}"
    if fault["type"] == "extra_forbidden" and model and len(fault["loc"]) == 1:
        return f"Unknown field {place!r}; the fields are {', '.join(model.model_fields)}."
    message = fault["msg"].removeprefix("Value error, ").rstrip(".")
    return f"{place}: {message}." if place else f"{message}."
