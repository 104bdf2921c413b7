import pytest

from kgcache import KGCache
from kgclient import AbstractionWrapper
from kgclient.indices import ClassIndices
from tests.client.games import Echo, Fixed

COMMANDS = ["put apple in fridge", "look", "take sock"]


@pytest.fixture(scope="module")
def vocabulary(client):
    return client.vocabulary()


@pytest.fixture(scope="module")
def info(client):
    return AbstractionWrapper(Echo(COMMANDS), client).reset()[1]


def test_indices_lead_to_the_labels_of_phi(vocabulary, info):
    arrays = ClassIndices(vocabulary, {"text": 2, "commands": (4, 2)})(info)
    put, look, take, none = arrays["classes_commands"]
    for layer, classes in enumerate(vocabulary["layers"]):
        apple, fridge = (classes[index]["label"] for index in put[:, layer])
        assert info["phi_commands"][0][layer] == f"put {apple} in {fridge}"
        assert info["phi_commands"][2][layer] == f"take {classes[take[0, layer]]['label']}"
    assert arrays["classes"].tolist() == [put[0].tolist(), take[1].tolist()]
    assert {*look.flat, *take[1], *none.flat} == {-1}
    assert arrays["command_mask"].tolist() == [1, 1, 1, 0]


def test_the_vocabulary_is_the_same_in_process(vocabulary):
    assert KGCache().vocabulary() == vocabulary


def test_a_batch_adds_an_axis(vocabulary, info, client):
    indices = ClassIndices(vocabulary, {"text": 2, "commands": (3, 2)})
    batch = Fixed((["Hello.", "an apple"], {"admissible_commands": [None, COMMANDS]}))
    arrays = indices(AbstractionWrapper(batch, client).reset()[1])
    assert {key: array[1].tolist() for key, array in arrays.items()} == {
        key: array.tolist() for key, array in indices(info).items()
    }
    assert arrays["command_mask"][0].max() == 0 and arrays["classes_commands"][0].max() == -1


def test_a_kept_name_holds_its_row_and_has_no_class(client):
    client.build("keeping", objects=["apple", "shirt"], keep=["red box"])
    answer = client.abstract("Put the red box on the apple.", "keeping")
    box, apple = ClassIndices(client.vocabulary("keeping"), {"text": 2})(answer)["classes"]
    assert box.max() == -1 and apple[0] > 0


@pytest.mark.parametrize("shape", [(2, 2), (3, 1)])
def test_what_does_not_fit_is_cut_with_a_warning(vocabulary, info, shape):
    whole = ClassIndices(vocabulary, {"commands": (3, 2)})(info)["classes_commands"]
    with pytest.warns(UserWarning, match="commands did not fit"):
        cut = ClassIndices(vocabulary, {"commands": shape})(info)
    assert cut["classes_commands"].tolist() == whole[: shape[0], : shape[1]].tolist()
    assert cut["command_mask"].all()


@pytest.mark.parametrize(
    ("shapes", "changes", "message"),
    [
        ({"text": 2}, {"tree": "another"}, "another tree"),
        ({"inventory": 2}, {}, "gave no inventory"),
        ({"mentions": 2}, {}, "not one of text"),
        ({"commands": 2}, {}, "how many mentions"),
        ({"text": (2, 2)}, {}, "one number for a text"),
    ],
)
def test_mistakes_are_named(vocabulary, info, shapes, changes, message):
    with pytest.raises((ValueError, LookupError), match=message):
        ClassIndices(vocabulary, shapes)(info | changes)
