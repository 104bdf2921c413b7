"""The OpenAPI document."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from msgspec import json

from kgservice.problems import MEDIA_TYPE, Problem

_REF = "#/components/schemas/{name}"
_models: list[Any] = [Problem]


def returns(
    model: Any, status: int = 200, description: str = "Success", example: object = None
) -> dict[Any, Any]:
    """`responses` for a route that replies with a TypedDict or Struct, which FastAPI is not asked to check."""
    schema = schema_of(model)
    content = {"schema": schema} if example is None else {"schema": schema, "example": example}
    return {status: {"description": description, "content": {"application/json": content}}}


def takes_file(media_type: str) -> dict[str, Any]:
    """`openapi_extra` for a route whose body is a file."""
    return {"requestBody": {"required": True, "content": {media_type: {"schema": {}}}}}


def takes_json(model: Any) -> dict[str, Any]:
    """`openapi_extra` for a route that reads its body as a Struct by itself."""
    content = {"application/json": {"schema": schema_of(model)}}
    return {"requestBody": {"required": True, "content": content}}


def schema_of(model: Any) -> dict[str, Any]:
    """The schema of a TypedDict or Struct. The type is also added to the document's components."""
    _models.append(model)
    (schema,), _ = json.schema_components([model], ref_template=_REF)
    return schema


def describe(app: FastAPI) -> dict[str, Any]:
    document = get_openapi(
        title=app.title, version=app.version, description=app.description, routes=app.routes
    )
    components = document["components"]
    structs = json.schema_components(_models, ref_template=_REF)[1]
    if namesakes := structs.keys() & components["schemas"].keys():
        raise TypeError(f"A model and a Struct share a name, so one would hide the other: {namesakes}")
    components["schemas"] |= structs
    _simplify(components["schemas"])
    for schema in components["schemas"].values():
        _describe_defaults(schema)
        _join_examples(schema)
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
        for method, operation in path.items():
            if method in ("get", "post"):  # trying PUT or DELETE with an example name would destroy that item
                _offer_examples(operation.get("parameters", ()))
            operation["responses"].pop("422", None)
            operation["responses"]["default"] = error
    return document


def _describe_defaults(schema: dict[str, Any]) -> None:
    """Move defaults into the descriptions. Client generators treat a field with a `default` as always present."""
    for field in schema.get("properties", {}).values():
        if (default := field.pop("default", None)) not in (None, [], (), {}, ""):
            sentence = f"Default: {json.encode(default).decode()}."
            field["description"] = f"{field.get('description', '')} {sentence}".lstrip()


def _join_examples(schema: dict[str, Any]) -> None:
    """Combine the fields' examples into one. Otherwise the API page invents values for the other fields."""
    fields = schema.get("properties", {})
    example = {name: field["examples"][0] for name, field in fields.items() if "examples" in field}
    if example and example.keys() >= set(schema.get("required", ())):
        schema.setdefault("examples", [example])


def _offer_examples(parameters: list[dict[str, Any]]) -> None:
    """Copy each example from the parameter's schema to the parameter, which is where the API page looks."""
    for parameter in parameters:
        if examples := parameter["schema"].get("examples"):
            parameter["example"] = examples[0]


def _simplify(schema: object) -> None:
    """Spell out what client generators misread: a tuple of like items, and an object of any fields."""
    if isinstance(schema, dict):
        if schema.get("type") == "object" and "properties" not in schema:
            schema.setdefault("additionalProperties", True)
        items = schema.get("prefixItems")
        if items and all(item == items[0] for item in items):
            schema["items"] = schema.pop("prefixItems")[0]
        for inner in schema.values():
            _simplify(inner)
