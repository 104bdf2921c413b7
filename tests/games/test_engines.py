import json
import random
import shutil
import sys
import tarfile

import pytest

from kgcache.errors import Conflict, InvalidInput, MissingExtra
from kgcache.games import java
from kgcache.games.alfworld.game import StockAlfworldGame
from kgcache.games.catalog import open_games
from kgcache.policy.agent import Agent
from kgcache.policy.bundle import SHIPPED
from kgcache.policy.evaluation import evaluate, means

needs_java = pytest.mark.skipif(not shutil.which("java"), reason="needs Java")
OPEN = "includeDoors=0,limitInventorySize=0"

DOMAIN = """(define (domain shed) (:predicates (in ?o - object ?r - box) (open ?r - box) (held ?o - object))
(:action Open :parameters (?r - box) :precondition (not (open ?r)) :effect (open ?r))
(:action Take :parameters (?o - object ?r - box) :precondition (and (in ?o ?r) (open ?r)) ; a comment
  :effect (and (held ?o) (not (in ?o ?r)))))"""
PROBLEM = """(define (problem p) (:domain shed) (:objects Saw_bar_a Saw_bar_b Awl_bar_a - object Box_bar_a - box)
(:init (in Saw_bar_a Box_bar_a) (in Saw_bar_b Box_bar_a) (in Awl_bar_a Box_bar_a))
(:goal (exists (?o - object) (and (held ?o) (not (= ?o Awl_bar_a))))))"""
GRAMMAR = '''grammar :: """{"intro": [{"rhs": "A shed.\\n\\nYour task is to: get a saw."}],
"opened": [{"rhs": "It holds [{o.indefinite + ' ' + o.name | in(o:object, r:box)}]."}]}""";
action Open { template :: "open {r}"; feedback :: "#opened#"; }
action Take { template :: "take {o} from {r}"; feedback :: "Taken."; }'''


def follows_its_walkthrough(game):
    commands, turn = game.walkthrough(), game.reset()
    assert turn.goal
    assert turn.score < turn.max_score
    for command in commands:
        if not turn.done:
            turn = game.step(command)
    return turn.done and turn.score == turn.max_score


@pytest.fixture(scope="module")
def alfworld(data, tmp_path_factory):
    """A game of each task type."""
    folder = tmp_path_factory.mktemp("alfworld")
    with tarfile.open(data / "games/alfworld/games.tar.xz") as archive:
        games = (m for m in archive if m.isfile() and "valid_seen/" in m.name)
        for kind, member in {
            m.name.split("/")[-3].split("-")[0]: archive.extractfile(m).read() for m in games
        }.items():
            (folder / f"{kind}.tw-pddl").write_bytes(member)
    return open_games(folder)


def test_a_pddl_game_is_played_from_its_own_rules_and_grammar(tmp_path):
    definition = {"pddl_domain": DOMAIN, "pddl_problem": PROBLEM, "grammar": GRAMMAR}
    (tmp_path / "a.tw-pddl").write_text(json.dumps(definition))
    (tmp_path / "b.tw-pddl").write_text(json.dumps(definition | {"solvable": False}))
    [game] = open_games(tmp_path)
    turn = game.reset()
    assert (turn.goal, turn.commands) == ("get a saw.", ("open box 1",))
    assert game.step("take saw 1 from box 1").observation == "Nothing happens."
    assert game.step("open box 1").observation == "It holds a awl 1, a saw 2, and a saw 1."
    assert not game.step("take awl 1 from box 1").done
    assert game.step("take saw 1 from box 1").reward == 1

    (tmp_path / "b.tw-pddl").write_text(json.dumps(definition | {"pddl_problem": "(define"}))
    with pytest.raises(InvalidInput, match="is not an ALFWorld game"):
        open_games(tmp_path)


def test_alfworld_is_interpreted_as_its_own_engine_plays_it(alfworld):
    pytest.importorskip("alfworld")
    arguments, rng = list(sys.argv), random.Random(0)
    assert all(map(follows_its_walkthrough, alfworld))
    ours = alfworld[0]
    stock, planned = StockAlfworldGame(ours.room, ours.name, ours.condition), ours.walkthrough()[:-1]
    turn = ours.reset()
    assert turn == stock.reset()
    for step in range(25):
        verb = rng.choice(sorted({command.split()[0] for command in turn.commands}))
        command = rng.choice(planned[step : step + 1] or [c for c in turn.commands if c.startswith(verb)])
        turn = ours.step(command)
        assert turn == stock.step(command)
        if turn.done:
            break
    assert sys.argv == arguments


def test_errands_wins_alfworld_games(alfworld):
    assert (
        means(evaluate(Agent.load(SHIPPED / "errands.safetensors").act, alfworld, 1, greedy=True))[0] >= 0.8
    )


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
def test_scienceworld_follows_its_walkthrough():
    pytest.importorskip("scienceworld")
    [game] = open_games("scienceworld:lifespan-longest-lived,simplify=easy,games=1")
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
    ],
)
def test_a_mistaken_name_of_games_is_explained(source, cause):
    with pytest.raises(InvalidInput, match=cause):
        open_games(source)
