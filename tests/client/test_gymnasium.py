from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AsyncVectorEnv, SyncVectorEnv
from gymnasium.wrappers.vector import DictInfoToList

import kgclient
from kgcache import KGCache
from kgclient.gymnasium import AbstractionWrapper, ClassObservation, VectorAbstractionWrapper
from tests.client.games import Echo

WRAPPERS = [AbstractionWrapper, partial(ClassObservation, shapes={"text": 4, "commands": (3, 2)})]
VECTORS = [SyncVectorEnv, partial(AsyncVectorEnv, shared_memory=False)]
LAYOUTS = {
    "each game": lambda vector, kg: DictInfoToList(vector([lambda: AbstractionWrapper(Echo(), kg)] * 2)),
    "the vector": lambda vector, kg: DictInfoToList(VectorAbstractionWrapper(vector([Echo] * 2), kg)),
    "its lists": lambda vector, kg: VectorAbstractionWrapper(DictInfoToList(vector([Echo] * 2)), kg),
}


@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.filterwarnings("error", "ignore:.*different from the unwrapped version")
def test_the_checker_passes_it(wrapper, client):
    for abstractor in (client, KGCache()):
        with wrapper(gymnasium.make("Echo-v0"), abstractor, annotate=[1], originals=True) as env:
            check_env(env)


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_it_is_made_again_from_its_spec(wrapper, server):
    env = wrapper(gymnasium.make("Echo-v0"), server.url, articles=True, commands="moves")
    env.unwrapped.spec.entry_point = "tests.client.games:Echo"  # JSON holds no class
    again = gymnasium.make(EnvSpec.from_json(env.spec.to_json()))
    _, info = again.reset()
    assert again.observation_space == env.observation_space
    assert (info["phi"][0], info["commands"]) == ("a fruit", ["eat pear"])


def test_other_wrappers_stack_on_it_and_reach_the_game(client):
    env = gymnasium.wrappers.TimeLimit(AbstractionWrapper(Echo(), client), 1)
    env.set_wrapper_attr("commands", ["eat pear"])
    assert env.reset(seed=0)[1]["commands"] == env.env.commands == ["eat pear"]
    *_, truncated, info = env.step("a pear")
    assert truncated and info["phi"][-1] == "a entity"


@pytest.mark.parametrize("vector", VECTORS, ids=["sync", "async"])
@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_a_game_that_ends_in_a_vector_has_both_its_steps_abstracted(vector, layout, client):
    env = layout(partial(vector, autoreset_mode="SameStep"), client)
    env.reset()
    *_, (going, ended) = env.step(("see the dog", "quit with the pear"))
    env.close()
    assert going["phi"][-1] == "see the entity" and "final_info" not in going
    assert (ended["phi"][-1], ended["commands"], ended["tree"]) == ("an entity", ["look"], going["tree"])
    assert ended["final_info"]["phi"][-1] == "quit with the entity"
    assert "phi_commands" not in ended["final_info"]


def test_a_vector_gets_the_same_info_as_from_a_wrapper_on_each_game(client):
    each = SyncVectorEnv([lambda: AbstractionWrapper(Echo(), client)] * 2)
    with VectorAbstractionWrapper(SyncVectorEnv([Echo] * 2), client) as whole:
        np.testing.assert_equal(whole.reset()[1], each.reset()[1])
        for _ in range(2):  # the second resets the game that ended
            np.testing.assert_equal(whole.step(("a dog", "quit"))[-1], each.step(("a dog", "quit"))[-1])
    assert whole.closed


def test_the_plain_wrapper_gives_a_vector_lists(client):
    _, infos = kgclient.AbstractionWrapper(SyncVectorEnv([Echo] * 2), client).reset()
    assert infos["phi"] == [client.abstract("an apple")["phi"]] * 2
    assert infos["tree"] == client.tree()["id"]


def test_resetting_one_game_of_a_vector_keeps_the_others_tree(client):
    old = client.build("vector", objects=["apple", "shirt"])
    env = VectorAbstractionWrapper(SyncVectorEnv([Echo] * 2), client, "vector")
    env.reset()
    client.build("vector", objects=["pear", "shirt"], replace=True)
    _, infos = env.reset(options={"reset_mask": np.array([False, True])})
    assert list(infos["tree"]) == [old["id"]] * 2


@pytest.mark.parametrize("vector", VECTORS, ids=["sync", "async"])
def test_class_observations_are_batched_and_kept_when_a_game_ends(vector):
    kg = KGCache()
    env = vector([lambda: WRAPPERS[1](Echo(), kg)] * 2, autoreset_mode="SameStep")
    env.reset()
    observations, *_, infos = env.step(("a pear and a dog", "quit with a dog"))
    env.close()
    assert observations in env.observation_space
    assert observations["command_mask"].tolist() == [[1, 0, 0]] * 2
    last = infos["final_obs"][1]
    assert last["classes"][0].tolist() == observations["classes"][0, 1].tolist() != [-1] * kg.tree().depth
    assert not last["command_mask"].any()


def test_class_observations_keep_their_tree_when_its_name_moves(client):
    old = client.build("network", objects=["apple", "shirt"])
    env = ClassObservation(Echo(), client, "network", shapes={"text": 1})
    client.build("network", objects=["pear", "shirt"], replace=True)
    assert env.reset()[1]["tree"] == old["id"]


def test_a_vector_is_pointed_to_its_own_wrapper(client):
    with pytest.raises(TypeError, match="VectorAbstractionWrapper"):
        AbstractionWrapper(SyncVectorEnv([Echo]), client)


def test_text_that_shared_memory_would_lose_is_not_abstracted(client):
    with VectorAbstractionWrapper(AsyncVectorEnv([Echo]), client) as env:
        assert env.env.reset()[0] != ("an apple",), "Gymnasium carries text now, so the check can go"
        with pytest.raises(ValueError, match="shared_memory=False"):
            env.reset()
