import gymnasium
import pytest
import textworld
import textworld.gym

import kgclient.gymnasium
from kgcache import KGCache
from kgclient import AbstractionWrapper, Client
from tests.service.calls import metric

INFOS = textworld.EnvInfos(description=True, inventory=True, admissible_commands=True, won=True)
SOLUTION = ["take apple", "open fridge", "insert apple into fridge"]


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    maker = textworld.GameMaker()
    room, apple, fridge = maker.new_room("kitchen"), maker.new("f", "apple"), maker.new("c", "fridge")
    fridge.add_property("closed")
    room.add(apple, fridge)
    maker.set_player(room)
    maker.set_quest_from_commands(SOLUTION)
    return maker.compile(str(tmp_path_factory.mktemp("game") / "game.z8"))


@pytest.fixture(scope="module")
def client(server):
    return Client(server.url)


class Echo(gymnasium.Env):
    observation_space = action_space = gymnasium.spaces.Text(100, charset="abcdefghijklmnopqrstuvwxyz ")

    def __init__(self, commands=("look",)):
        self.commands = list(commands)

    def reset(self, *, seed=None, options=None):
        return "an apple", {"admissible_commands": self.commands}

    def step(self, action):
        return action, 0.0, False, False, {}


def test_a_textworld_game_is_won_through_the_wrapper_with_one_call_a_step(game, server, client):
    def calls():
        return metric(server.url, 'kgcache_request_seconds_count{route="POST /abstract')

    env = AbstractionWrapper(textworld.gym.make(textworld.gym.register_game(game, INFOS)), client)
    before = calls()
    _, info = env.reset()
    assert info["phi_commands"][info["admissible_commands"].index("take apple")][-1] == "take entity"
    assert "fridge" not in info["phi_description"][-1]
    for command in SOLUTION:
        observation, _, done, info = env.step(command)
    assert done and info["won"]
    assert calls() - before == 1 + len(SOLUTION)
    assert info["phi"] == client.abstract(observation)["phi"]
    env.close()


def test_it_works_in_process_on_game_states(game, client):
    env = AbstractionWrapper(textworld.start(game, INFOS), KGCache())
    env.reset()
    state, _, _ = env.step("take apple")
    assert state["phi_inventory"] == client.abstract(state["inventory"])["phi"]
    assert state["mentions"][0]["text"] == "apple"


def test_a_batch_of_games_gets_a_list_of_each(game, client):
    batch = textworld.gym.make(textworld.gym.register_games([game], INFOS, batch_size=2, asynchronous=False))
    env = AbstractionWrapper(batch, client)
    env.reset()
    observations, _, _, infos = env.step(["take apple", "open fridge"])
    assert infos["phi"] == [client.abstract(text)["phi"] for text in observations]
    assert list(map(len, infos["phi_commands"])) == list(map(len, infos["admissible_commands"]))


def test_gymnasium_wrappers_stack_on_it_and_vectors_work(client):
    env = gymnasium.wrappers.TimeLimit(kgclient.gymnasium.AbstractionWrapper(Echo(), client), 1)
    assert env.reset(seed=0)[1]["phi"][-1] == "an entity"
    *_, truncated, info = env.step("a pear")
    assert truncated and info["phi"][-1] == "a entity"
    vector = AbstractionWrapper(gymnasium.vector.SyncVectorEnv([Echo, Echo]), client)
    assert [phi[-1] for phi in vector.reset()[1]["phi"]] == ["an entity"] * 2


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
