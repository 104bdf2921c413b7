"""What a client generator, such as openapi-typescript, makes of the OpenAPI document."""

import pytest

from kgservice.app import create_app


@pytest.fixture(scope="module")
def reference():
    return create_app().openapi()


def fields(reference):
    schemas = reference["components"]["schemas"].values()
    return [field for schema in schemas for field in schema.get("properties", {}).values()]


def test_no_field_has_a_default_which_would_make_it_required(reference):
    assert [field for field in fields(reference) if "default" in field] == []
    question = reference["components"]["schemas"]["TextQuestion"]
    assert question["required"] == ["text"]
    assert question["properties"]["only_listed"]["description"].endswith("Default: false.")


def test_no_object_is_left_to_be_read_as_empty(reference):
    objects = [field for field in fields(reference) if field.get("type") == "object"]
    assert objects and all(field["additionalProperties"] for field in objects)


def test_an_import_takes_what_an_export_gives(reference):
    taken = reference["paths"]["/trees/{tree}"]["put"]["requestBody"]["content"]["application/json"]
    given = reference["paths"]["/trees/{tree}/export"]["get"]["responses"]["200"]["content"]
    assert taken == given["application/json"] == {"schema": {"$ref": "#/components/schemas/Document"}}
    assert {"id", "tree"} <= set(reference["components"]["schemas"]["Document"]["required"])
