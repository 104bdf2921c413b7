"""The wrapper on each real engine, and the examples that use it."""

import runpy
import shutil
import tarfile
from pathlib import Path

import gymnasium
import pytest
import textworld
import textworld.gym
from gymnasium.utils.env_checker import check_env

from kgcache import KGCache
from kgcache.policy.transcripts import read_transcripts
from kgclient import AbstractionWrapper
from kgclient.gymnasium import ClassObservation, VectorAbstractionWrapper
from kgclient.indices import ClassIndices
from tests.service.calls import metric

INFOS = textworld.EnvInfos(
    description=True, inventory=True, admissible_commands=True, objective=True, won=True
)
ROOT = Path(__file__).parents[2]
SOLUTION = ["take apple", "open fridge", "insert apple into fridge"]

java = pytest.mark.skipif(not shutil.which("java"), reason="the engine needs Java")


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
def phi(client):
    def phi(texts):
        return client.abstract(texts)["phi"] if isinstance(texts, str) else [phi(text) for text in texts]

    return phi


def test_a_textworld_game_is_won_through_the_wrapper_with_one_call_a_step(game, server, client, phi):
    def calls():
        return metric(server.url, 'kgcache_request_seconds_count{route="POST /abstract')

    with AbstractionWrapper(textworld.gym.make(textworld.gym.register_game(game, INFOS)), client) as env:
        before = calls()
        _, info = env.reset()
        assert info["phi_commands"][info["commands"].index("take apple")][-1] == "take entity"
        assert "fridge" not in info["phi_description"][-1]
        for command in SOLUTION:
            observation, _, done, info = env.step(command)
    assert done and info["won"]
    assert calls() - before == 1 + len(SOLUTION)
    assert [info["phi"], info["phi_goal"]] == phi([observation, info["objective"]])


def test_textworlds_game_states_in_process(game, phi):
    with AbstractionWrapper(textworld.start(game, INFOS), KGCache()) as env:
        env.reset()
        state, _, _ = env.step("take apple")
    assert state["phi_inventory"] == phi(state["inventory"])
    assert state["mentions"][0]["text"] == "apple"


def test_a_batch_of_textworld_games_gets_a_list_of_each(game, client, phi):
    batch = textworld.gym.make(textworld.gym.register_games([game], INFOS, batch_size=2, asynchronous=False))
    with AbstractionWrapper(batch, client, originals=True) as env:
        env.reset()
        observations, _, _, infos = env.step(["take apple", "open fridge"])
    assert infos["phi"] == phi(observations)
    assert infos["phi_commands"] == phi(infos["admissible_commands"])
    assert infos["tree"] == client.tree()["id"]
    assert [layers[-1].get("drop entity") for layers in infos["originals"]] == [["drop apple"], None]


@pytest.mark.parametrize("kind", ["state", "gym", "batch"])
def test_textworld_is_recorded_through_each_of_its_interfaces(game, client, tmp_path, kind):
    size = 1 if kind == "batch" else None
    registered = textworld.gym.register_games([game], INFOS, batch_size=size, asynchronous=False)
    engine = textworld.start(game, INFOS) if kind == "state" else textworld.gym.make(registered)
    with AbstractionWrapper(engine, client, record=tmp_path / "log") as env:
        env.reset()
        for command in SOLUTION:
            env.step([command] if size else command)
    [episode] = read_transcripts(tmp_path / "log")
    assert [(move.command, move.reward) for move in episode.moves] == list(
        zip(SOLUTION, [0, 0, 1], strict=True)
    )
    assert episode.won and episode.goal and all(move.command in move.commands for move in episode.moves)


@java
def test_textworld_express(client, phi):
    engine = pytest.importorskip("textworld_express").TextWorldExpressEnv()
    with AbstractionWrapper(engine, client) as env:
        _, info = env.reset(seed=1, gameName="twc", gameParams="numLocations=1,numItemsToPutAway=1")
        take = next(command for command in info["commands"] if command.startswith("take"))
        observation, reward, _, info = env.step(take)
    assert reward > 0 and info["mentions_inventory"]
    assert [info[key] for key in ("phi", "phi_description", "phi_goal", "phi_commands")] == phi(
        [observation, info["look"], info["taskDescription"], info["validActions"]]
    )


@java
def test_scienceworld(client, phi):
    with AbstractionWrapper(pytest.importorskip("scienceworld").ScienceWorldEnv(), client) as env:
        env.load("boil", 0, "easy")
        env.reset()
        *_, info = env.step("teleport to kitchen")
    assert info["phi_commands"] == [state["phi"] for state in states(client, info["valid"])]
    assert info["phi_commands"][info["valid"].index("open fridge")][-1] == "open entity"
    assert [info[key] for key in ("phi_description", "phi_inventory", "phi_goal")] == phi(
        [info["look"], info["inv"], info["taskDesc"]]
    )


def states(client, texts):
    for start in range(0, len(texts), 1000):
        yield from client.abstract_batch(texts[start : start + 1000])["states"]


def test_alfworld(client, phi, data, tmp_path):
    alfred = pytest.importorskip("alfworld.agents.environment.alfred_tw_env")
    with tarfile.open(data / "games/alfworld/games.tar.xz") as games:
        (path := tmp_path / "game.tw-pddl").write_bytes(games.extractfile(games.next()).read())
    infos, wrappers = textworld.EnvInfos(admissible_commands=True), [alfred.AlfredDemangler()]
    name = textworld.gym.register_games([str(path)], infos, batch_size=1, wrappers=wrappers)
    with AbstractionWrapper(textworld.gym.make(name), client, annotate=[1, 2, 3], originals=True) as env:
        env.reset()
        observations, _, _, info = env.step(["go to desk 1"])
    assert info["phi"] == phi(observations)
    (commands,), (annotated,), (originals,) = info["commands"], info["annotated_commands"], info["originals"]
    assert annotated[commands.index("go to bed 1")].startswith("go to bed 1 (")
    assert {"go to bed 1", "go to drawer 1"} <= set(originals[-1]["go to entity 1"])
    arrays = ClassIndices(client.vocabulary(), {"commands": (99, 2)})(info)
    assert arrays["command_mask"].sum(1).tolist() == [len(commands)]


@pytest.mark.filterwarnings("ignore:Unable to find valid actions")
def test_jericho(game, client, phi):
    engine = pytest.importorskip("jericho").FrotzEnv(game)
    with pytest.warns(UserWarning, match="Found no commands"):
        AbstractionWrapper(engine, client).reset()
    with AbstractionWrapper(engine, client, commands="get_valid_actions") as env:
        # Jericho works out commands only for the games that it knows.
        assert env.reset()[1]["phi_commands"] == []
        observation, _, _, info = env.step("take apple")
    assert info["phi"] == phi(observation) and "apple" not in info["phi"][-1]


@pytest.mark.filterwarnings("error:Found no", "ignore:.*different from the unwrapped version")
def test_babyai(client, phi):
    pytest.importorskip("minigrid")
    name = "BabyAI-GoToRedBall-v0"
    with AbstractionWrapper(gymnasium.make(name), client) as env:
        observation, info = env.reset(seed=0)
        assert info["phi"] == phi(observation["mission"]) and info["phi"][-1].endswith("red entity")
    with ClassObservation(gymnasium.make(name), client, shapes={"text": 2}) as env:
        check_env(env, skip_render_check=True)
        assert set(env.reset()[0]) == {"image", "direction", "mission", "classes"}
    with VectorAbstractionWrapper(gymnasium.make_vec("BabyAI-GoToObj-v0", 3), client) as env:
        env.reset(seed=0)
        observations, *_, infos = env.step([0, 1, 2])
    assert list(infos["phi"]) == phi(observations["mission"])


@java
def test_the_network_example_learns():
    pytest.importorskip("stable_baselines3")
    engine = pytest.importorskip("textworld_express").TextWorldExpressEnv()
    example = runpy.run_path(str(ROOT / "examples/network.py"))
    with example["wrapped"](engine, KGCache(), 0) as env:
        model = example["train"](env, classes=True, seed=0, steps=1024)
        assert example["accuracy"](model, env, 100) > 0.5  # chance is a quarter
