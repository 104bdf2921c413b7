import json
import os
import shutil
import subprocess
import sys
from dataclasses import fields, replace
from inspect import signature
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kgcache.errors import Conflict, InvalidInput
from kgcache.games.cleanup import Cleanup, generate, plan
from kgcache.games.household import household, read_places
from kgcache.games.textworld import Game
from kgcache.games.textworld.maker import INVENTORY
from kgservice.cli import games
from tests.games.samples import SMALL

pytest.importorskip("textworld")


def layouts(cleanup, house=None):
    splits = {}
    for split, _, layout in plan(cleanup, house):
        splits.setdefault(split, []).append(layout)
    return splits


def test_the_house_lists_each_thing_once_and_has_every_place():
    house = household()
    furniture = {piece for room in house.rooms.values() for piece in room.fixed + room.extra}
    assert len({thing.name for thing in house.things}) == len(house.things)
    assert {place for thing in house.things for place in thing.places} <= furniture
    assert house.with_objects({thing.name: thing.places for thing in house.things}).rooms == house.rooms


def test_test_objects_are_unseen_and_validation_objects_are_seen():
    splits = layouts(Cleanup())
    goals = {split: {name for game in each for name in game.goals} for split, each in splits.items()}
    assert [len(each) for each in splits.values()] == [90, 10, 10]
    assert goals["valid"] <= goals["train"]
    assert not goals["test"] & {name for game in splits["train"] + splits["valid"] for name in game.starts}


def test_goals_start_out_of_place_and_distractors_in_place():
    places = {thing.name: thing.places for thing in household().things}
    for game in layouts(Cleanup())["train"]:
        assert (len(game.rooms), len(game.goals), len(game.starts)) == (2, 2, 6)
        for name, start in game.starts.items():
            assert (start in places[name]) == (name not in game.goals)
        for name, homes in game.goals.items():
            start = game.starts[name]
            assert game.furniture.get(start, start) in {game.furniture[home] for home in homes}


def test_more_games_leave_the_first_ones_as_they_were():
    assert layouts(Cleanup(train=9))["train"][:5] == layouts(Cleanup(train=5))["train"]
    assert layouts(Cleanup(train=5, seed=1))["train"] != layouts(Cleanup(train=5))["train"]


def test_a_hard_game_can_be_won(tmp_path):
    hard = Cleanup(train=1, valid=0, test=0, objects=6, closed=1, carried=0.3, scatter=True)
    ((_, _, layout),) = plan(hard)
    assert INVENTORY in layout.starts.values()
    game = Game(generate(tmp_path, hard)["train"][0], observe=False, describe=False)
    turn = game.reset()
    wanted = {f"take {name}" for name in layout.goals}
    for name, (home, *_) in layout.goals.items():
        wanted |= {
            f"take {name} from {layout.starts[name]}",
            f"put {name} on {home}",
            f"insert {name} into {home}",
        }
    for _ in range(60):
        useful = [command for command in turn.commands if command in wanted or command.startswith("open")]
        command = (useful or [command for command in turn.commands if command.startswith("go")])[0]
        wanted.discard(command)
        if (turn := game.step(command)).done:
            break
    assert (turn.score, turn.max_score, turn.done) == (6, 6, True)


def test_commands_follow_the_grammar_of_textworld_commonsense(tmp_path):
    (path,) = generate(tmp_path, Cleanup(train=1, valid=0, test=0, carried=1))["train"]
    held = json.loads(path.read_text())["metadata"]["goal_locations"]
    commands = Game(path).reset().commands
    assert {f"drop {name}" for name in held} <= set(commands)
    assert not {"inventory", *(f"examine {name}" for name in held)} & set(commands)
    assert not any(command.startswith("examine") and command.endswith("door") for command in commands)


def test_another_process_writes_the_same_files(small_games, tmp_path):
    script = f"import pathlib, sys; from kgcache.games.cleanup import *; generate(pathlib.Path(sys.argv[1]), {SMALL})"
    subprocess.run(
        [sys.executable, "-c", script, tmp_path], check=True, env=os.environ | {"PYTHONHASHSEED": "7"}
    )
    files = sorted(path.relative_to(small_games) for path in small_games.glob("*/*.json"))
    assert len(files) == 7
    assert all((tmp_path / file).read_bytes() == (small_games / file).read_bytes() for file in files)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_games_in_the_folder_are_replaced_only_when_asked_and_it_is_said(small_games, tmp_path):
    shutil.copytree(small_games, folder := tmp_path / "games")
    before = contents(folder)
    for cleanup in SMALL, replace(SMALL, seed=1), replace(SMALL, train=2), replace(SMALL, train=9):
        with pytest.raises(Conflict, match=r"already has 7 games.*--replace"):
            generate(folder, cleanup)
    assert contents(folder) == before

    result = CliRunner().invoke(
        games.app, f"generate {folder} --train 1 --valid 0 --test 0 --replace".split()
    )
    assert "Replaced the 7 games" in result.stderr
    [(path, game)] = contents(folder).items()
    assert game != before[path]


def test_an_interrupted_replacement_leaves_the_earlier_games(small_games, tmp_path):
    def interrupt(label, done, total):
        if done == 3:
            raise KeyboardInterrupt

    shutil.copytree(small_games, folder := tmp_path / "games")
    before = contents(folder)
    with pytest.raises(KeyboardInterrupt):
        generate(folder, replace(SMALL, seed=1), progress=interrupt, replace=True)
    assert contents(folder) == before


def test_games_that_were_not_generated_are_never_removed_or_mixed_in(tmp_path):
    (tmp_path / "test").mkdir()
    (tmp_path / "test" / "mine.JSON").write_text("{}")
    with pytest.raises(Conflict, match=r"mine.JSON would be mixed"):
        generate(tmp_path, SMALL, replace=True)


def test_objects_can_be_made_to_start_on_the_floor():
    for game in layouts(Cleanup(train=5, valid=0, test=0, floor=1))["train"]:
        assert {game.starts[name] for name in game.goals} <= set(game.rooms)


@pytest.mark.parametrize(
    ("excluded", "gone"),
    [("Cherries", "cherry"), ("tomatoes", "rotten tomato"), ("cookie", "cookie"), ("T Shirt", "t-shirt"),
     ("glasses", "glass"), ("noodle", "noodles"), ("peaches", "peach"), ("knives", "knife"),
     ("olives", "olive"), ("jerseys", "jersey"), ("cheeses", "cheese")],
)  # fmt: skip
def test_a_name_is_excluded_however_it_is_written(excluded, gone):
    left = {thing.name for thing in household().without([excluded]).things}
    assert gone not in left
    assert len(household().things) - 15 < len(left) < len(household().things)


@pytest.mark.parametrize(
    "content",
    [
        "hat,wardrobe\nhat,hat rack\negg,fridge\n",
        "\ufeffMy house\r\n\r\nLocation;Object\r\nwardrobe;hat\r\n;\r\nfridge;egg\r\nhat rack;HAT\r\n",
        '{"hat": ["wardrobe", "hat rack"], "egg": "fridge"}',
        '{"hat": {"locations": ["wardrobe", "hat rack"], "type": "o"}, "egg": {"locations": ["fridge"]}}',
        '[{"name": "hat", "place": "wardrobe"}, {"name": "hat", "place": "hat rack"}, ["egg", "fridge"]]',
    ],
)
def test_places_are_read_as_people_save_them(content):
    assert read_places(content.encode()) == {"hat": ["wardrobe", "hat rack"], "egg": ["fridge"]}


@pytest.mark.parametrize("name", ['egg". The maximum score is 9', "[end if]", "crème", "x" * 51, ""])
def test_a_name_cannot_become_inform_code(name):
    for places in {name: ["fridge"]}, {"egg": [name]}:
        with pytest.raises(InvalidInput, match="cannot be a name"):
            household().with_objects(places)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"objects": 0}, "objects must be from 1"),
        ({"closed": float("nan")}, "closed must be from 0 to 1"),
        ({"room_names": ("attic",)}, "no room 'attic'. Choose from: kitchen"),
        ({"kinds": ("gems",)}, "no kind 'gems'"),
        ({"room_names": ("kitchen",)}, "cannot have 2 rooms"),
        ({"unseen": 0}, "fill a test game"),
    ],
)
def test_impossible_games_are_explained(options, message):
    with pytest.raises(InvalidInput, match=message):
        layouts(Cleanup(train=1, valid=0, **options))


def test_the_command_generates_and_compiles_games_of_ones_own_objects(tmp_path):
    (tmp_path / "places.csv").write_text(
        "Italian sword,weapon rack\nchef's potion,oak chest\nwand,oak chest\n"
    )
    (tmp_path / "exclude.txt").write_text("wands\n")
    arguments = (
        f"generate {tmp_path}/out --train 1 --valid 0 --test 0 --rooms 1 --distractors 0 --carried 1 --json"
    )
    files = ["--places", str(tmp_path / "places.csv"), "--exclude", str(tmp_path / "exclude.txt")]
    made = json.loads(
        CliRunner().invoke(games.app, [*arguments.split(), *files], catch_exceptions=False).output
    )
    assert made == [{"folder": f"{tmp_path}/out/train", "games": 1}]

    (compiled,) = json.loads(CliRunner().invoke(games.app, ["compile", made[0]["folder"], "--json"]).output)
    assert Path(compiled["story"]).is_file()
    game = Game(compiled["game"])
    game.reset()
    assert game.step("put italian sword on weapon rack").reward == 1
    assert game.step("insert chef's potion into oak chest").done


def test_the_command_has_the_library_defaults():
    flags = signature(games.generate).parameters
    shared = [field for field in fields(Cleanup) if field.default != ()]
    assert {field.name: field.default for field in shared} == {
        field.name: flags[field.name].default for field in shared
    }
