"""The OpenAPI document."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from msgspec import json

from kgservice.problems import MEDIA_TYPE, Problem

_REF = "#/components/schemas/{name}"
_replies: list[Any] = [Problem]


def returns(
    model: Any, status: int = 200, description: str = "Success", example: object = None
) -> dict[Any, Any]:
    """`responses` for a route that replies with a TypedDict or Struct, which FastAPI is not asked to check."""
    _replies.append(model)
    (schema,), _ = json.schema_components([model], ref_template=_REF)
    content = {"schema": schema} if example is None else {"schema": schema, "example": example}
    return {status: {"description": description, "content": {"application/json": content}}}


def takes_file(media_type: str) -> dict[str, Any]:
    """`openapi_extra` for a route whose body is a file."""
    return {"requestBody": {"required": True, "content": {media_type: {"schema": {}}}}}


def describe(app: FastAPI) -> dict[str, Any]:
    document = get_openapi(
        title=app.title, version=app.version, description=app.description, routes=app.routes
    )
    components = document["components"]
    components["schemas"] |= json.schema_components(_replies, ref_template=_REF)[1]
    _simplify_tuples(components["schemas"])
    components["securitySchemes"] = {
        "token": {
            "type": "http",
            "scheme": "bearer",
            "description": "The server's KGCACHE_TOKEN, if it has one.",
        }
    }
    for unused in ("HTTPValidationError", "ValidationError"):
        components["schemas"].pop(unused, None)
    error = {
        "description": "An error",
        "content": {MEDIA_TYPE: {"schema": {"$ref": _REF.format(name="Problem")}}},
    }
    for path in document["paths"].values():
        for operation in path.values():
            operation["responses"].pop("422", None)
            operation["responses"]["default"] = error
    return document


def _simplify_tuples(schema: object) -> None:
    """Describe a tuple of like items as an array of fixed length, which more tools read than `prefixItems`."""
    if isinstance(schema, dict):
        items = schema.get("prefixItems")
        if items and all(item == items[0] for item in items):
            schema["items"] = schema.pop("prefixItems")[0]
        for inner in schema.values():
            _simplify_tuples(inner)
