import json
import shutil
import subprocess
import sys
from random import Random

import pytest

from kgcache.errors import InvalidInput, StoreError
from kgcache.games.textworld import Game, load_games
from kgcache.games.textworld.compiler import compile_game, rules_of
from kgcache.games.textworld.interpreter import Interpreter
from kgcache.games.textworld.maker import INVENTORY, Layout, make_game

textworld = pytest.importorskip("textworld")
pytestmark = pytest.mark.filterwarnings("ignore:Game .* is not fully supported")

# Everything that a reply can depend on: closed things, crowded places, a floor, and names that the parser confuses.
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


def walk(game, seed, steps=40):
    """A random walk that favours moving things, as (command, turn) pairs."""
    rng, turn = Random(seed), game.reset()
    yield None, turn
    while steps and not turn.done:
        weights = [1 if command.startswith(("examine", "close")) else 4 for command in turn.commands]
        (command,) = rng.choices(turn.commands, weights)
        turn, steps = game.step(command), steps - 1
        yield command, turn


def assert_as_textworld_plays_it(path, folder, walks):
    """Against a story that TextWorld compiled, in its own environment. Returns how many walks won."""
    options = textworld.GameOptions()
    options.path = str(folder / "stock.z8")
    story = textworld.generator.compile_game(textworld.Game.load(str(path)), options)
    # TextWorld adds blank lines to the feedback when it also fetches the description.
    plain = textworld.start(story, textworld.EnvInfos(admissible_commands=True))
    full = textworld.start(story, textworld.EnvInfos(description=True, inventory=True))
    game, won = Game(path), 0
    for seed in range(walks):
        for command, turn in walk(game, seed):
            state, views = (env.step(command)[0] if command else env.reset() for env in (plain, full))
            assert turn.observation == state.feedback
            assert turn.commands == tuple(state.admissible_commands)
            assert (turn.score, turn.max_score, turn.done) == (state.score, state.max_score, bool(state.done))
            expected = ("", "") if turn.done else (views.description, views.inventory)
            assert (turn.description, turn.inventory) == expected
        won += turn.done
    return won


def test_cached_play_is_textworld_play(awkward, tmp_path):
    assert 0 < assert_as_textworld_plays_it(awkward, tmp_path, walks=10) < 10


@pytest.mark.parametrize("folder", ["twc-classes/train", "twc/hard/train"])
def test_cached_play_is_textworld_play_on_public_games(data, folder, tmp_path):
    assert_as_textworld_plays_it(load_games(data / "games" / folder)[1].path, tmp_path, walks=2)


def test_putting_a_thing_back_changes_the_order_that_it_is_listed_in(awkward):
    cached, stock = Game(awkward), Game(awkward, cache=False)
    for name in "cheese", "table lamp":
        for game in cached, stock:
            game.reset()
        commands = [f"take {name} from table", f"put {name} on table", "look"]
        turns = [[game.step(command).description for command in commands] for game in (cached, stock)]
        assert turns[0] == turns[1]


def test_text_that_is_not_asked_for_is_empty_and_nothing_else_changes(awkward):
    for seed in range(3):
        full = [turn for _, turn in walk(Game(awkward), seed)]
        bare = [turn for _, turn in walk(Game(awkward, observe=False, describe=False), seed)]
        assert bare == [turn._replace(observation="", description="", inventory="", goal="") for turn in full]
        assert sum(turn.reward for turn in bare) == bare[-1].score


def test_a_second_play_needs_no_interpreter(small_games, monkeypatch):
    path = load_games(small_games / "train")[0].path
    first = list(walk(Game(path), seed=0))
    monkeypatch.delattr(Interpreter, "reach")
    assert list(walk(Game(path), seed=0)) == first


def test_two_plays_of_one_game_can_take_turns(awkward, tmp_path):
    story = compile_game(awkward)
    shutil.copytree(story.parent, tmp_path / "games" / story.parent.name)
    together = list(zip(*(walk(Game(awkward, tmp_path), seed, steps=15) for seed in (0, 1)), strict=False))
    apart = [list(walk(Game(awkward), seed, steps=15)) for seed in (0, 1)]
    assert together == list(zip(*apart, strict=False))


def test_commands_that_are_not_admissible_are_played_too(small_games):
    path = load_games(small_games / "train")[0].path
    cached, stock = Game(path, describe=False), Game(path, describe=False, cache=False)
    for _ in range(2):
        assert cached.reset() == stock.reset()
        for command in "close fridge", "xyzzy", "inventory", "OPEN the fridge", "close fridge":
            assert (turn := cached.step(command)) == stock.step(command)
        assert "You close the fridge." in turn.observation


def test_a_game_whose_text_varies_is_not_cached(small_games, tmp_path):
    definition = json.loads(load_games(small_games / "train")[0].path.read_text())
    dict(definition["infos"])["r_0"]["desc"] = "It is [one of]day[or]night[cycling]."
    (path := tmp_path / "varying.json").write_text(json.dumps(definition), encoding="utf-8-sig")
    game = Game(path, describe=False)
    game.reset()
    assert rules_of(compile_game(path)) is None
    assert ["day" in game.step("look").observation for _ in range(3)] == [False, True, False]


def test_processes_share_one_home(small_games, tmp_path):
    script = """
import pathlib, sys
from kgcache.games.textworld import Game
game = Game(sys.argv[1], pathlib.Path(sys.argv[2]))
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


def test_a_damaged_cache_says_what_to_delete(small_games, tmp_path):
    path = load_games(small_games / "train")[0].path
    story = compile_game(path)
    shutil.copytree(story.parent, tmp_path / "games" / story.parent.name)
    (tmp_path / "games" / "replies.db").write_bytes(b"not a database" * 100)
    with pytest.raises(StoreError, match=r"replies.db is damaged.* Delete it"):
        Game(path, tmp_path).reset()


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
