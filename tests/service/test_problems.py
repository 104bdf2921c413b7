import json

import pytest

from kgcache.errors import InvalidInput
from kgcache.trees.spec import TreeSpec
from kgcache.validation import parsed
from kgservice.app import create_app


@pytest.mark.parametrize("padding", [0, 20_000], ids=["small", "large"])
@pytest.mark.parametrize(
    ("body", "sentence"),
    [
        ({"objects": ["a", "b" * 201]}, "`objects[1]` should have at most 200 characters."),
        ({"edges": [["a"]]}, "`edges[0][1]` is required."),
        ({"collapse": "all"}, "`collapse` should be 'auto' or 'none', or should be a valid array."),
        ({"senses": {"": "a"}}, "A name in `senses` should have at least 1 character."),
        ({"source": 5}, "`source` should be a valid string, or should be a valid array."),
        ([], "The input should be an object."),
    ],
)
def test_a_fault_reads_as_a_sentence(body, sentence, padding):
    with pytest.raises(InvalidInput) as raised:
        parsed(TreeSpec, json.dumps(body).encode() + b" " * padding)
    assert str(raised.value) == sentence


def collections(schema, path):
    """The lists, maps and tuples of any length in a pydantic schema, each with the names that lead to it."""
    if isinstance(schema, dict):
        if schema.get("type") in ("list", "dict", "set") or "variadic_item_index" in schema:
            yield path, schema
        for key, inner in schema.items():
            if key not in ("metadata", "default"):
                yield from collections(inner, path if "schema" in str(key) else f"{path}.{key}")
    elif isinstance(schema, list | tuple):
        for inner in schema:
            yield from collections(inner, path)


def test_every_collection_in_a_request_stops_at_its_first_error():
    models = {
        route.endpoint.__annotations__["body"]
        for route in create_app().routes
        if getattr(route, "direct", None)
    }
    found = [each for model in models for each in collections(model.__pydantic_core_schema__, model.__name__)]
    assert len(found) > 10
    assert [path for path, schema in found if not schema.get("fail_fast")] == []
