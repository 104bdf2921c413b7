import shutil

import pytest

from kgcache.errors import Conflict, InvalidInput, MissingExtra
from kgcache.games import java
from kgcache.games.catalog import open_games
from kgcache.policy.agent import Agent
from kgcache.policy.bundle import SHIPPED
from kgcache.policy.evaluation import evaluate, means
from tests.games.samples import follows_its_walkthrough

needs_java = pytest.mark.skipif(not shutil.which("java"), reason="needs Java")
OPEN = "includeDoors=0,limitInventorySize=0"


def test_a_textworld_game_with_no_walkthrough_gets_one_from_its_rules(small_games):
    assert all(map(follows_its_walkthrough, open_games(small_games / "train")))


@needs_java
@pytest.mark.parametrize(
    ("policy", "task"), [("tidy", f"twc,numLocations=1,{OPEN}"), ("cook", "cookingworld")]
)
def test_a_shipped_policy_plays_textworld_express(policy, task):
    pytest.importorskip("textworld_express")
    games = open_games(f"textworld-express:{task},games=5", "dev")
    assert follows_its_walkthrough(games[0])
    agent = Agent.load(SHIPPED / f"{policy}.safetensors")
    assert means(evaluate(agent.act, games, 1, max_steps=100, greedy=True))[0] >= 0.8


@needs_java
def test_games_under_way_have_an_engine_each_or_are_refused(monkeypatch):
    pytest.importorskip("textworld_express")
    monkeypatch.setattr(java, "MOST", 2)
    first, second, third = open_games("textworld-express:twc,games=3")
    openings = first.reset(), second.reset()
    assert openings[0].description != openings[1].description
    assert first.step("look around").description == openings[0].description
    third.reset()
    with pytest.raises(Conflict, match="not under way"):
        first.step("look around")
    assert second.step("look around").description == openings[1].description
    second.close()
    third.close()
    with pytest.raises(InvalidInput, match="refuses twc"):
        open_games("textworld-express:twc,rooms=2")[0].reset()


@needs_java
def test_a_failed_textworld_express_game_scores_nothing():
    pytest.importorskip("textworld_express")
    [game] = open_games("textworld-express:arithmetic,games=1")
    walkthrough = game.walkthrough()
    wrong = next(it for it in game.reset().commands if it.startswith("take") and it not in walkthrough)
    game.step(wrong)
    turn = game.step(f"put {wrong.removeprefix('take ')} in box")
    assert (turn.done, turn.score) == (True, 0)
    assert turn.reward < 0


@needs_java
def test_a_scienceworld_walkthrough_is_admissible_and_wins():
    """The gold path opens doors that are open, and moves the animal under a name that no command has."""
    pytest.importorskip("scienceworld")
    [game] = open_games("scienceworld:find-animal,games=1")
    assert follows_its_walkthrough(game)
    game.reset()
    game.step("open door to kitchen")
    assert len(game.step("go to kitchen").commands) > 2_800
    game.close()


@needs_java
def test_a_scienceworld_step_is_matched_by_its_result_and_not_by_its_spelling():
    """The gold path says "battery anode", to which "battery cathode" is closer than "anode in battery"."""
    pytest.importorskip("scienceworld")
    [game] = open_games("scienceworld:power-component,games=1")
    wired = [step for step in game.walkthrough() if "battery" in step]
    assert ["anode" in step for step in wired] == [True, False]
    assert follows_its_walkthrough(game)


def test_a_missing_java_or_package_is_one_line(monkeypatch):
    engines = java.Engines("scienceworld", lambda: __import__("not_installed"))
    monkeypatch.setattr(shutil, "which", lambda _: None)
    with pytest.raises(MissingExtra, match="needs Java"):
        engines.lend(object())
    monkeypatch.setattr(shutil, "which", lambda _: "java")
    with pytest.raises(MissingExtra, match=r"pip install '.\[scienceworld\]'"):
        engines.lend(object())


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("express:twc", "no engine 'express'"),
        ("textworld-express:twc,fold=valid", "no fold 'valid'"),
        ("textworld-express:twc,games=many", "whole numbers"),
        ("textworld-express:twc,first=9999,games=2", "at most 10,000"),
        ("textworld-express:twc,games=0", "names no game"),
        ("scienceworld:boil,easy=1", "no option easy"),
        ("textworld:baking", "no TextWorld task 'baking'"),
        ("textworld:cooking,go=2", "no go '2'"),
        ("textworld:cooking,recipe=2,take=3", "take must be at most recipe"),
        ("textworld:cooking,cut=0,cut=1", "given twice"),
        ("alfworld:generated,goals", "'goals' has no value"),
        ("python:shop:Shop,hard", "'hard' has no value"),
        ("alfworld:missing", "no folder missing"),
        ("alfworld:generated,wording=new", "no wording 'new'"),
        ("alfworld:generated,fold=dev", "no option fold"),
    ],
)
def test_a_mistaken_name_of_games_is_explained(source, cause):
    with pytest.raises(InvalidInput, match=cause):
        open_games(source)
