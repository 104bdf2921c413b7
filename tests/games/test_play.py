import json
import re
import shutil
import subprocess
import sys
import sysconfig
from random import Random

import pytest

from kgcache.errors import InvalidInput
from kgcache.games.catalog import open_games
from kgcache.games.textworld import Game, load_games
from kgcache.games.textworld.compiler import compile_game
from kgcache.games.textworld.maker import INVENTORY, Layout, make_game

textworld = pytest.importorskip("textworld")
pytestmark = pytest.mark.filterwarnings("ignore:Game .* is not fully supported")

# This house has closed things, crowded places, a floor, and names that the parser confuses.
AWKWARD = Layout(
    rooms=["kitchen", "bedroom"],
    doors=["oak door"],
    furniture={"fridge": "kitchen", "table": "kitchen", "wardrobe": "bedroom"},
    containers=["fridge", "wardrobe"],
    closed=["fridge", "oak door"],
    starts={
        "table lamp": "table",
        "cheese": "table",
        "cream cheese": "fridge",
        "egg": "kitchen",
        "hat": INVENTORY,
    },
    goals={"cheese": ["fridge"], "hat": ["wardrobe", "table"]},
    seed=1,
)


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    path = tmp_path_factory.mktemp("awkward") / "awkward.json"
    path.write_bytes(make_game(AWKWARD))
    return path


def walk(game, seed, steps=40, prefix=()):
    """Play `prefix` and then at random, with each verb as likely as any other. Gives (command, turn) pairs."""
    rng, turn, planned = Random(seed), game.reset(), list(prefix)
    yield None, turn
    for _ in range(len(planned) + steps):
        if turn.done:
            return
        verb = rng.choice(sorted({command.split()[0] for command in turn.commands}))
        command = planned.pop(0) if planned else rng.choice([c for c in turn.commands if c.startswith(verb)])
        turn = game.step(command)
        yield command, turn


def without_blank_lines(turn):
    return turn._replace(observation=re.sub(r"\n+", "\n", turn.observation))


def endings_as_textworld_plays_it(path, folder, walks):
    """Compare walks with a story that TextWorld compiled itself, and return the last turn of each.

    The first walk is the walkthrough. The others leave it part of the way through.
    """
    options = textworld.GameOptions()
    options.path = str(folder / "stock.z8")
    story = textworld.generator.compile_game(textworld.Game.load(str(path)), options)
    stock = textworld.start(
        story, textworld.EnvInfos(admissible_commands=True, description=True, inventory=True)
    )
    game, endings = Game(path), []
    walkthrough = game.walkthrough()
    for seed in range(walks):
        prefix = walkthrough[: len(walkthrough) * (walks - seed) // walks]
        for command, turn in walk(game, seed, 25, prefix):
            state = stock.step(command)[0] if command else stock.reset()
            assert without_blank_lines(turn).observation == re.sub(r"\n+", "\n", state.feedback)
            assert turn.commands == tuple(state.admissible_commands)
            assert (turn.score, turn.max_score, turn.done) == (state.score, state.max_score, bool(state.done))
            expected = ("", "") if turn.done else (state.description, state.inventory)
            assert (turn.description, turn.inventory) == expected
        endings.append(turn)
    assert (endings[0].done, endings[0].score) == (True, endings[0].max_score)
    return endings


def test_simulated_play_is_textworld_play(awkward, tmp_path):
    assert not all(turn.done for turn in endings_as_textworld_plays_it(awkward, tmp_path, walks=10))


@pytest.mark.parametrize("folder", ["twc-classes/train", "twc/hard/train"])
def test_simulated_play_is_textworld_play_on_public_games(data, folder, tmp_path):
    endings_as_textworld_plays_it(load_games(data / "games" / folder)[1].path, tmp_path, walks=3)


@pytest.mark.parametrize("options", ["", ",take=1,go=6,drop=0,cook=0,open=0"])
def test_simulated_play_is_textworld_play_on_cooking_games(options, tmp_path):
    [game] = open_games(f"textworld:cooking,games=1{options}")
    endings = endings_as_textworld_plays_it(game.path, tmp_path, walks=6)
    assert any("You lost!" in turn.observation for turn in endings)


def test_simulated_play_is_textworld_play_on_a_random_quest_with_keys(tmp_path):
    options = textworld.GameOptions()
    options.seeds, options.nb_rooms, options.nb_objects, options.quest_length = 3, 4, 14, 6
    textworld.generator.make_game(options).save(str(path := tmp_path / "quest.json"))
    assert any(command.startswith("unlock") for command in Game(path).walkthrough())
    endings_as_textworld_plays_it(path, tmp_path, walks=4)


def test_a_cooking_game_is_the_one_that_tw_make_makes(tmp_path):
    settings = "--recipe 3 --take 3 --go 12 --cook --cut --open --drop --split test --seed 20001 --silent"
    script = shutil.which("tw-make", path=sysconfig.get_path("scripts"))
    subprocess.run(
        [sys.executable, script, "tw-cooking", *settings.split(), "--output", tmp_path / "made.z8"],
        check=True,
    )
    [made], [named] = open_games(tmp_path), open_games("textworld:cooking,first=1,games=1", "test")
    assert made.walkthrough() == named.walkthrough()
    assert list(walk(made, 0, prefix=made.walkthrough())) == list(walk(named, 0, prefix=made.walkthrough()))


def test_a_cooking_walkthrough_has_only_admissible_commands():
    for game in open_games("textworld:cooking,games=4"):
        turn = game.reset()
        for command in game.walkthrough():
            assert command in turn.commands
            turn = game.step(command)
        assert (turn.done, turn.score) == (True, turn.max_score)


def test_putting_a_thing_back_changes_the_order_that_it_is_listed_in(awkward):
    simulated, stock = Game(awkward), Game(awkward, cache=False)
    for name in "cheese", "table lamp":
        for game in simulated, stock:
            game.reset()
        commands = [f"take {name} from table", f"put {name} on table", "look"]
        turns = [[game.step(command).description for command in commands] for game in (simulated, stock)]
        assert turns[0] == turns[1]


def test_text_that_is_not_asked_for_is_empty_and_nothing_else_changes(awkward):
    for seed in range(3):
        full = [turn for _, turn in walk(Game(awkward), seed)]
        bare = [turn for _, turn in walk(Game(awkward, observe=False, describe=False), seed)]
        assert bare == [turn._replace(observation="", description="", inventory="", goal="") for turn in full]
        assert sum(turn.reward for turn in bare) == bare[-1].score


def test_simulated_play_compiles_nothing(small_games, tmp_path):
    assert len(list(walk(Game(load_games(small_games / "train")[0].path, tmp_path), seed=0))) > 1
    assert not list(tmp_path.iterdir())


def test_commands_that_are_not_admissible_are_played_too(small_games):
    path = load_games(small_games / "train")[0].path
    simulated, stock = Game(path, describe=False), Game(path, describe=False, cache=False)
    for _ in range(2):
        assert without_blank_lines(simulated.reset()) == without_blank_lines(stock.reset())
        for command in "close fridge", "xyzzy", "inventory", "OPEN the fridge", "close fridge":
            assert without_blank_lines(turn := simulated.step(command)) == without_blank_lines(
                stock.step(command)
            )
        assert "You close the fridge." in turn.observation


def test_a_game_whose_text_varies_is_played_by_textworld(small_games, tmp_path):
    definition = json.loads(load_games(small_games / "train")[0].path.read_text())
    dict(definition["infos"])["r_0"]["desc"] = "It is [one of]day[or]night[cycling]."
    (path := tmp_path / "varying.json").write_text(json.dumps(definition), encoding="utf-8-sig")
    game = Game(path, describe=False)
    game.reset()
    assert ["day" in game.step("look").observation for _ in range(3)] == [False, True, False]


def test_a_game_with_rules_of_its_own_is_played_by_textworld(small_games, tmp_path):
    definition = json.loads(load_games(small_games / "train")[0].path.read_text())
    definition["KB"]["logic"] = definition["KB"]["logic"].replace('"close {c}"', '"shut {c}"')
    (path := tmp_path / "shut.json").write_text(json.dumps(definition))
    assert "shut fridge" in Game(path).reset().commands


def test_processes_share_one_home(small_games, tmp_path):
    script = """
import pathlib, sys
from kgcache.games.catalog import open_games
from kgcache.games.textworld import Game
game = Game(sys.argv[1], pathlib.Path(sys.argv[2]), cache=False)
turn = game.reset()
for _ in range(20):
    print(turn := game.step(turn.commands[0]))
"""
    command = [sys.executable, "-c", script, load_games(small_games / "train")[1].path, tmp_path]
    players = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    first, second = (player.communicate()[0] for player in players)
    assert [player.returncode for player in players] == [0, 0]
    assert first == second
    assert len(list(tmp_path.glob("games/*/game.z8"))) == 1


def test_stories_are_kept_by_content(small_games, tmp_path):
    first, second = (game.path for game in load_games(small_games / "train")[:2])
    copy = shutil.copy(first, tmp_path / "copy.json")
    assert compile_game(copy) == compile_game(first) != compile_game(second)


def test_compiling_needs_no_home_folder(small_games, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "no" / "such"))
    assert compile_game(load_games(small_games / "train")[0].path, tmp_path).is_file()


@pytest.mark.parametrize("content", [b"", b"[1]", b'{"world": []}', b"\xff\xfe{}"])
def test_a_file_that_is_no_game_is_named(content, tmp_path):
    (path := tmp_path / "notes.json").write_bytes(content)
    with pytest.raises(InvalidInput, match=r"notes.json is not a TextWorld game"):
        Game(path).reset()


def test_a_game_that_inform_refuses_is_named_and_not_kept(small_games, tmp_path):
    definition = json.loads(load_games(small_games / "train")[0].path.read_text())
    dict(definition["infos"])["r_0"]["desc"] = "[no such phrase]"
    (path := tmp_path / "broken.json").write_text(json.dumps(definition))
    with pytest.raises(InvalidInput, match=r"Inform cannot compile .*broken.json.*no such phrase"):
        compile_game(path, tmp_path)
    assert not list(tmp_path.glob("games/*/game.z8"))


def test_mistakes_in_play_are_explained(small_games, tmp_path):
    game = load_games(small_games / "train")[0]
    with pytest.raises(InvalidInput, match="reset"):
        game.step("look")
    game.reset()
    with pytest.raises(InvalidInput, match="one line"):
        game.step("look\nlook")
    with pytest.raises(InvalidInput, match=r"Name one of: .*train"):
        load_games(small_games)
    with pytest.raises(InvalidInput, match="There is no folder"):
        load_games(tmp_path / "missing")
