import gzip
import json
import random
import sys
import tarfile
from collections import Counter
from importlib.util import find_spec

import pytest

from kgcache.errors import InvalidInput
from kgcache.games.alfworld.archive import unpack
from kgcache.games.alfworld.game import StockAlfworldGame
from kgcache.games.alfworld.tasks import TEMPLATES, allowed_tasks
from kgcache.games.catalog import open_games
from kgcache.policy.agent import Agent
from kgcache.policy.bundle import SHIPPED
from kgcache.policy.evaluation import evaluate, means
from tests.games.samples import follows_its_walkthrough

needs_package = pytest.mark.skipif(not find_spec("alfworld"), reason="needs the alfworld extra")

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


@pytest.fixture(scope="module")
def seen(data, tmp_path_factory):
    """The folder of the 64 games of `valid_seen`."""
    return unpack(data / "games/alfworld/games.tar.xz", tmp_path_factory.mktemp("alfworld")) / "valid_seen"


@pytest.fixture(scope="module")
def goals(data):
    return data / "games/alfworld/goals.jsonl.gz"


def assert_as_the_stock_engine_plays_it(ours, seed):
    """Follow the walkthrough to the win, and then wander, with each verb as likely as any other."""
    stock = StockAlfworldGame(ours.room, ours.name, ours.condition, ours.goal)
    arguments, rng, walkthrough = list(sys.argv), random.Random(seed), ours.walkthrough()
    assert ours.reset() == stock.reset()
    for command in ("xyzzy", *walkthrough):
        turn = ours.step(command)
        assert turn == stock.step(command)
    assert turn.done
    for _ in range(12):
        verb = rng.choice(sorted({command.split()[0] for command in turn.commands}))
        command = rng.choice([command for command in turn.commands if command.startswith(verb)])
        turn = ours.step(command)
        assert turn == stock.step(command)
    stock.close()
    assert sys.argv == arguments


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


@needs_package
@pytest.mark.parametrize("kind", TEMPLATES)
@pytest.mark.parametrize("wording", ["file", "current"])
def test_the_interpreter_gives_the_stock_engines_turns(seen, kind, wording):
    """Two games for each kind and wording, so four of each kind. The second has a task that is not its file's."""
    games = open_games(f"alfworld:{seen},wording={wording}")
    own, other = [game for game in games if game.task.kind == kind][wording == "current" :: 2][:2]
    task = next(task for task in allowed_tasks(other.room) if task.kind == kind and task != other.task)
    assert_as_the_stock_engine_plays_it(own, seed=0)
    assert_as_the_stock_engine_plays_it(other.with_goal('Put "#1" {here}', 1, task), seed=1)


@needs_package
def test_generated_rooms_can_be_won_and_need_no_download():
    games = open_games("alfworld:generated,games=30")
    assert {game.task.kind for game in games} == set(TEMPLATES)
    assert all(map(follows_its_walkthrough, games))
    for game in games[:3]:
        assert_as_the_stock_engine_plays_it(game, seed=0)


@needs_package
def test_the_current_wording_keeps_the_goal_and_changes_the_commands(seen):
    old, current = (open_games(f"alfworld:{seen},wording={it},only=apple")[0] for it in ("file", "current"))
    assert old.reset().goal == current.reset().goal
    assert (old.walkthrough()[-1].split()[0], current.walkthrough()[-1].split()[0]) == ("put", "move")
    assert set(current.reset().commands) - set(old.reset().commands) == {"help"}
    assert old.content != current.content


def test_every_game_is_read_as_the_task_that_its_folder_names_and_can_be_won(seen):
    for game in open_games(seen):
        kind, thing, _, target, _ = game.name.lower().split("/")[0].split("-")
        assert game.task == (kind, thing, target)
        assert follows_its_walkthrough(game)


def test_every_task_that_a_room_allows_can_be_won(seen):
    for game in open_games(seen)[::16]:
        tasks = allowed_tasks(game.room)
        assert len(tasks) > 10
        assert all(follows_its_walkthrough(game.with_goal("", 1, task)) for task in tasks)


def test_each_game_is_played_with_the_goals_that_people_wrote_for_it(seen, goals):
    rows = [json.loads(line) for line in gzip.decompress(goals.read_bytes()).splitlines()]
    written = [(row["game"], goal) for row in rows if row["split"] == "valid_seen" for goal in row["goals"]]
    games = open_games(f"alfworld:{seen},goals={goals}")
    assert Counter((game.name.partition("#")[0], game.reset().goal) for game in games) == Counter(written)
    assert len({game.name for game in games}) == len(games)

    hidden = open_games(f"alfworld:{seen},goals={goals},goal=hidden")[0].reset()
    assert hidden == games[0].reset()._replace(goal="")
    assert hidden.observation.endswith(f"Your task is to: {games[0].goal}")


def test_training_goals_get_rooms_that_allow_them_and_the_rest_are_reported(seen, tmp_path, caplog):
    trial = {"game": "a/b", "split": "train", "task": "pick_heat_then_place_in_recep", "place": "Fridge"}
    trials = [
        trial | {"object": "Egg", "goals": ["Chill a boiled egg.", "Warm an egg, then store it."]},
        trial | {"object": "Mug", "goals": ["Put a hot cup in the fridge."]},
        trial | {"object": "Pillow", "goals": ["Bake a pillow."]},
        trial | {"object": "Egg", "goals": ["This is a test goal."], "split": "valid_unseen"},
    ]
    (path := tmp_path / "goals.jsonl").write_text(
        "\r\n\r\n".join(map(json.dumps, trials)), encoding="utf-8-sig"
    )
    source = f"alfworld:{seen},goals={path},tasks=any"
    games = open_games(source)
    assert [game.reset().goal for game in games] == trials[0]["goals"] + trials[1]["goals"]
    assert "1 of 4 goals are left out" in caplog.text
    assert all(map(follows_its_walkthrough, games))
    assert games[0].walkthrough()[-1].startswith("put egg")
    assert [game.task.object for game in open_games(f"{source},without=Egg")] == ["mug"]
    with pytest.raises(InvalidInput, match=r"about 'eggs'. Choose from: egg, mug"):
        open_games(f"{source},without=eggs")
    with pytest.raises(InvalidInput, match="no goal for 64 of the games"):
        open_games(f"alfworld:{seen},goals={path}")
    path.write_text(json.dumps(trials[0]) + "\n{}")
    with pytest.raises(InvalidInput, match="Line 2 of"):
        open_games(source)


def test_an_archive_is_not_unpacked_outside_its_folder(tmp_path):
    with tarfile.open(archive := tmp_path / "games.tar", "w") as files:
        files.addfile(tarfile.TarInfo("../outside.tw-pddl"))
    with pytest.raises(InvalidInput, match="unpacked outside"):
        unpack(archive, tmp_path / "games")
    assert list(tmp_path.iterdir()) == [archive]


def test_errands_wins_alfworld_games(seen):
    agent = Agent.load(SHIPPED / "errands.safetensors")
    assert means(evaluate(agent.act, open_games(seen)[::6], 1, greedy=True))[0] >= 0.8
