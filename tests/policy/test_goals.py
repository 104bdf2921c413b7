import numpy as np
import pytest
from msgspec import structs
from pydantic import ValidationError

from kgcache import limits
from kgcache.policy.agent import Agent
from kgcache.policy.bundle import SHIPPED
from kgcache.policy.evaluation import play
from kgcache.policy.game import Turn
from kgcache.policy.hyperparameters import Hyperparameters
from kgcache.policy.reader.goals import GoalFeatures
from kgcache.policy.reader.policy import ReaderPolicy
from kgcache.policy.reader.texts import TextParser
from kgcache.policy.step import Step
from kgcache.policy.training import Trainer
from kgcache.policy.training.goals import goals_matter, learn_goals
from kgcache.text.abstractor import Abstractor
from tests.policy.errand import THINGS, Errand, errands
from tests.policy.garden import Garden


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    hyper = Hyperparameters(episodes=240, hidden=24, max_steps=16, imitation=1, text_dropout=0, epochs=1)
    path = tmp_path_factory.mktemp("errands") / "policy.safetensors"
    Trainer(errands(300), hyper=hyper).train().save(path)
    return Agent.load(path)


def played(agent, game):
    return [move.command for move in play(agent.act, game, 0, 20, greedy=True).moves]


@pytest.mark.parametrize(
    "game",
    [
        Errand("Put a soap bar in the desk.", "soapbar", "desk"),
        Errand("Place some rag on the couch.", "cloth", "sofa"),
        Errand("Put a microwaved shirt in the trash can.", "shirt", "garbagecan", heat=True),
        Errand("Put a pencil in the desk.", "pencil", "desk", things=(*THINGS, "pencil")),
        Errand("Put a utensil in the desk.", "spatula", "desk", things=("apple", "shirt", "spatula")),
        Errand("Move the hammer to the sofa.", "hammer", "sofa", show_goal=False),
    ],
    ids=["spacing", "training", "concept", "unseen thing", "unseen class", "only in the observation"],
)
def test_a_goal_meets_its_things_by_meaning(agent, game):
    assert played(agent, game) == game.walkthrough()


def test_it_searches_for_a_new_kind_of_thing_rather_than_take_one_that_it_knows(agent):
    commands = ["take apple 1 from shelf 1", "take cloth 1 from shelf 1", "go to sofa 1", "go to desk 1"]
    step = Step(observation="", commands=commands, goal="Put a pencil in the desk.")
    policy = ReaderPolicy(agent.bundle)
    assert policy.observe(agent.id, step)[1].task.thing == "pencil"


def test_it_makes_a_second_guess_when_the_first_does_not_win(agent):
    commands = played(agent, Errand("Put a apple in the desk.", "apple", "desk", heat=True))
    assert commands[3:] == [
        "put apple 1 in desk 1",
        "take apple 1 from desk 1",
        "go to microwave 1",
        "heat apple 1 with microwave 1",
        "go to desk 1",
        "put apple 1 in desk 1",
    ]


def test_a_long_goal_is_read_to_its_end_and_remembered_whole():
    agent, commands = (
        Agent.load(SHIPPED / "errands.safetensors"),
        ["take egg 1 from desk 1", "take mug 1 from desk 1"],
    )
    filler = "Please be quick and careful about this. " * 190
    for index, thing in enumerate(["egg", "mug"]):
        goal = f"{filler}heat some {thing} and put it in cabinet."
        first = agent.act(
            Step(observation="", commands=["go to desk 1", "go to cabinet 1"], goal=goal, greedy=True)
        )
        assert (
            agent.act(Step(observation="", commands=commands, memory=first.memory, greedy=True)).index
            == index
        )


@pytest.mark.parametrize(
    ("field", "most"),
    [("goal", limits.GOAL_CHARS), ("last_command", limits.COMMAND_CHARS)]
    + [(name, limits.GAME_TEXT_CHARS) for name in ("observation", "description", "inventory")],
)
def test_a_text_past_its_limit_is_refused(agent, field, most):
    fields = {"observation": "", "commands": ["look"]}
    assert len(agent.act(Step(**fields | {field: "😀" * most})).memory) <= limits.MEMORY_BYTES
    with pytest.raises(ValidationError, match=field):
        Step(**fields | {field: "a" * (most + 1)})


@pytest.mark.parametrize(
    ("fields", "warning"),
    [
        ({}, None),
        ({"commands": ["take peach 1 from shelf 1", "take jacket 1 from shelf 1"]}, None),
        ({"goal": None}, "needs a goal"),
        ({"goal": " "}, "needs a goal"),
        ({"goal": "Stelle einen heißen Becher weg."}, "the goal's words are new"),
        (
            {"commands": ["grab apple 1", "walk to desk 1", "go to sofa 1"]},
            "verbs are new to this policy, such as 'grab'",
        ),
        (
            {"commands": ["go to zorb 1", "go to quux 1", "go to sofa 1"]},
            "names in this step's commands are new",
        ),
    ],
)
def test_it_warns_of_a_missing_goal_and_of_new_words(agent, fields, warning):
    usual = {"observation": "", "commands": ["go to desk 1", "go to sofa 1"], "goal": "Put a rag in the bin."}
    said = agent.act(Step(**usual | fields)).warning
    assert warning in said if warning else said is None


@pytest.mark.parametrize(
    ("goals", "matter"),
    [
        (["Tidy up.", "Tidy up.", "", "Put everything where it belongs."], False),
        (["Fetch the apple.", "Fetch the shirt."], True),
        (["Eat.", "Sleep.", "Cook.", "Wash.", "Leave."], True),
    ],
)
def test_a_goal_is_needed_only_if_it_tells_the_games_apart(goals, matter):
    assert goals_matter(Turn("", "", "", (), 0, 0, 1, False, goal) for goal in goals) is matter


def test_no_goal_model_takes_the_place_of_goals_that_also_name_a_room(tree):
    """A task has only a thing and a target, so the networks would never learn where to go."""
    features, games = GoalFeatures(TextParser(Abstractor(tree)), True), [Garden(seed) for seed in range(150)]
    assert learn_goals(games, features, 0) is None


def test_an_upper_layer_sees_whether_a_name_matches_the_goal_but_not_the_name(agent):
    def root_logits(goal, things):
        step = Step(observation="", commands=[f"take {thing} 1 from shelf 1" for thing in things], goal=goal)
        return agent.act(step.model_copy(update={"explain": True})).logits[-1]

    asked, other, another = root_logits("Put a hammer in the desk.", ["hammer", "apple", "shirt"])
    assert asked > other == pytest.approx(another, abs=1e-5)
    swapped = root_logits("Put a shirt in the desk.", ["shirt", "hammer", "apple"])
    np.testing.assert_allclose(swapped, [asked, other, another], atol=1e-5)


def test_the_repeat_penalty_is_the_bundles_own(agent):
    def logit(penalty):
        reader = structs.replace(agent.bundle.settings.reader, repeat_penalty=penalty)
        settings = structs.replace(agent.bundle.settings, reader=reader)
        changed = Agent(
            type(agent.bundle)(agent.bundle.tree, settings, agent.bundle.words, agent.bundle.arrays)
        )
        step = Step(observation="", commands=["go to desk 1"], explain=True)
        return changed.act(step.model_copy(update={"memory": changed.act(step).memory})).logits[-1][0]

    assert logit(0) - logit(3) == pytest.approx(3 / agent.bundle.settings.temperature)
