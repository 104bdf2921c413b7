import json

import pytest

from kgcache.errors import InvalidInput
from kgcache.trees.spec import TreeSpec
from kgcache.validation import parsed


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
