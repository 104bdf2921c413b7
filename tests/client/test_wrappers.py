import subprocess
import sys

import numpy as np
import pytest

from kgcache import KGCache
from kgclient import AbstractionWrapper
from tests.client.games import Echo, Fixed

PLACES = {
    "a key": (Echo(["eat pear"], "menu"), "menu"),
    "a method": (Echo(), "moves"),
    "a function": (Echo([{"say": "eat pear"}], "menu"), lambda _, info: (it["say"] for it in info["menu"])),
    "an array in the observation": (Fixed(({"text": "Hi", "menu": np.array(["eat pear"])}, {})), "menu"),
}


@pytest.mark.parametrize(("game", "place"), PLACES.values(), ids=PLACES)
def test_the_user_can_say_where_the_commands_are(game, place):
    _, info = AbstractionWrapper(game, KGCache(), commands=place).reset()
    assert info["commands"] == ["eat pear"]
    assert [phi[-1] for phi in info["phi_commands"]] == ["eat entity"]


def test_the_user_can_say_where_the_text_is_and_leave_a_field_out(client):
    game = Fixed(({"message": "a dog", "name": "Rex"}, {"inventory": "a bone", "quest": "Find the cat."}))
    _, info = AbstractionWrapper(
        game, client, text="message", goal="quest", inventory=None, commands=None
    ).reset()
    assert {key: phi[-1] for key, phi in info.items() if key.startswith("phi")} == {
        "phi": "a entity",
        "phi_goal": "Find the entity.",
    }


def test_a_usual_key_that_holds_no_text_is_passed_over(client):
    _, info = AbstractionWrapper(Echo(key="valid_actions", valid=True, goal=np.zeros(3)), client).reset()
    assert info["commands"] == ["look"] and "phi_goal" not in info


@pytest.mark.parametrize(
    ("game", "options", "error", "message"),
    [
        (Fixed((np.zeros((7, 7)), {"story": "a dog"})), {}, LookupError, "no text.*'story'"),
        (Fixed(({"a": "a dog", "b": "a cat"}, {})), {}, LookupError, "no text.*'a', 'b'"),
        (Echo(key="menu"), {"commands": "meny"}, LookupError, "no commands.*'menu'"),
        (Echo(key="menu"), {"originals": True}, LookupError, "no commands"),
        (Echo(), {"goal": "quest"}, LookupError, "no goal"),
        (Echo(menu=[1, 2]), {"commands": "menu"}, TypeError, r"not to \[1, 2\]"),
        (Echo(menu="look"), {"commands": "menu"}, TypeError, "a list of strings"),
        (Echo(), {"commands": ["look"]}, TypeError, "a function"),
        (Echo(), {"comands": "menu"}, TypeError, "neither an option"),
        (Fixed("a dog"), {}, TypeError, "an info last"),
    ],
)
def test_what_cannot_be_found_is_an_error(client, game, options, error, message):
    with pytest.raises(error, match=message):
        AbstractionWrapper(game, client, **options).reset()


@pytest.mark.filterwarnings("error")
def test_missing_commands_are_reported_unless_the_user_expects_none(client):
    with pytest.warns(UserWarning, match="no commands.*'menu'") as caught:
        AbstractionWrapper(Echo(key="menu"), client).reset()
    assert caught[0].filename == __file__
    assert AbstractionWrapper(Echo(key="menu"), client, commands=None).reset()[1]["phi"]


def test_a_language_models_options_reach_every_field(server, client):
    commands = ["take apple", "take pear", "look"]
    env = AbstractionWrapper(
        Echo(commands, inventory="a plum"), server.url, annotate=[1], articles=True, originals=True
    )
    _, info = env.reset()
    answer = client.abstract_batch(commands, annotate=[1], originals=True)
    assert (info["phi"][0], info["phi_inventory"][-1]) == ("a fruit", "an entity")
    assert (info["annotated"], info["annotated_inventory"]) == ("an apple (fruit)", "a plum (fruit)")
    assert info["annotated_commands"] == [state["annotated"] for state in answer["states"]]
    assert info["originals"] == answer["originals"]
    assert info["originals"][0] == {"take fruit": ["take apple", "take pear"], "look": ["look"]}


def test_anything_with_abstract_batch_will_do(client):
    class Mine:
        def abstract_batch(self, texts, tree, only_listed):
            return client.abstract_batch(texts, tree, only_listed)

    assert AbstractionWrapper(Echo(), Mine()).reset()[1]["phi"][-1] == "an entity"


def test_leaving_a_with_block_closes_the_game(client):
    game = Fixed(None)
    with AbstractionWrapper(game, client):
        assert not game.closed
    assert game.closed


def test_the_tree_is_pinned_for_an_episode(client):
    old = client.build("pinned", objects=["apple", "shirt"])
    env = AbstractionWrapper(Echo(), client, "pinned")
    env.reset()
    new = client.build("pinned", objects=["pear", "shirt"], replace=True)
    assert env.step("look")[-1]["tree"] == old["id"]
    assert env.reset()[-1]["tree"] == new["id"]


@pytest.mark.parametrize(("count", "padding"), [(1500, 0), (30, 90_000)])
def test_a_batch_that_is_too_large_is_split(client, count, padding):
    commands = [f"take apple{' ' * padding}, {n}" for n in range(count)]
    _, info = AbstractionWrapper(Echo(commands), client).reset()
    assert [phi[-1] for phi in info["phi_commands"]] == [c.replace("apple", "entity") for c in commands]


def test_the_client_and_wrapper_import_neither_numpy_nor_gymnasium():
    script = "import sys, kgclient; assert not {'numpy', 'gymnasium'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_listed_names_are_abstracted_as_modifiers_on_request(client):
    client.build("monsters", objects=["dove", "shirt"])
    game, options = Echo(["eat dove corpse"]), {"tree": "monsters", "modifiers": True}
    _, info = AbstractionWrapper(game, client, only_listed=True, **options).reset()
    assert info["phi_commands"][0][-1] == "eat entity corpse"
    assert "dove" not in client.abstract_entities(["dove corpse"], **options)["phi"][-1]["entities"][0]
