import itertools
import sys

import gymnasium
import pytest

from kgcache.errors import InvalidInput, KGCacheError
from kgcache.games.catalog import open_games
from kgcache.games.custom import code_digest, games_of
from kgcache.policy.conformance import checked
from kgcache.policy.evaluation import play
from kgcache.policy.game import Turn
from kgcache.policy.step import Decision
from tests.policy.house import SEEN, House, houses

NUMBERS = itertools.count()


class Counter(gymnasium.Env):
    """Three steps, each of which pays `rewards[command]`. The first observation shows a random number."""

    action_space = gymnasium.spaces.Text(10)

    def __init__(self, rewards=(1, 0), key="admissible_commands", random=True, **info):
        self.rewards, self.key, self.random, self.info = (
            dict(zip("ab", rewards, strict=True)),
            key,
            random,
            info,
        )

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.left = 3
        return f"{self.np_random.integers(10**9) * self.random}", {
            self.key: ["a", "b"],
            "goal": "Count.",
        } | self.info

    def step(self, action):
        self.left -= 1
        return "next", self.rewards[action], not self.left, False, {self.key: ["a", "b"]} | self.info

    def menu(self):
        return ["b"]


def played(game, commands="aaa"):
    left = list(commands)

    def decide(step):
        return Decision(policy="", command=left.pop(0), index=0, probabilities=[], value=0, memory="")

    return play(decide, game, seed=0)


@pytest.fixture
def module(tmp_path, monkeypatch):
    """Write a module into the current folder, and return its name."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def write(code):
        name = f"users_games_{next(NUMBERS)}"
        head = f"from {__name__} import Counter\nfrom tests.policy.house import *\n"
        (tmp_path / f"{name}.py").write_text(head + code)
        return name

    return write


def test_an_environment_gives_a_repeatable_game_for_each_seed_and_each_fold_its_own(module):
    name = module("")
    train, test = (
        [game.reset().observation for game in open_games(f"python:{name}:Counter", fold)]
        for fold in ("train", "test")
    )
    assert len({*train, *test}) == 200
    assert [
        it.reset().observation for it in open_games(f"python:{name}.py:Counter,first=5,games=2")
    ] == train[5:7]


def test_environments_in_a_list_are_a_game_each_unless_the_seed_changes_them():
    assert len(games_of([Counter(random=False) for _ in range(4)])) == 4
    assert len({game.reset() for game in games_of(Counter() for _ in range(4))}) == 100


def test_a_factory_gets_its_options_and_the_fold_and_may_give_our_games(module):
    name = module(
        "def make(fold, count, hard): yield from houses(UNSEEN if fold == 'test' else SEEN, count + hard)"
    )
    games = open_games(f"python:{name}:make,count=3,hard=True", "test")
    assert len(games) == 4 and isinstance(games[0], House)
    assert not {*games[0].goals} & {*SEEN["fridge"], *SEEN["wardrobe"]}


def test_fields_are_found_by_the_wrappers_rules(module):
    [game] = games_of(Counter(key="validActions", max_score=3, inv=["a mug", "a pen"], look="A hall."), 1)
    game.reset()
    assert game.step("a") == Turn(
        "next", "A hall.", "a mug, a pen", ("a", "b"), 1, 1, 3, False, "Count.", False
    )
    [game] = open_games(f"python:{module('')}:Counter,key=moves,commands=menu,goal=,games=1")
    assert (game.reset().commands, game.reset().goal) == (("b",), "")


def test_a_named_field_may_be_given_at_the_start_alone():
    assert played(games_of(Counter(max_score=3), 1, goal="goal")[0]).won


def test_a_discrete_action_space_is_sent_the_commands_index():
    env = Counter(max_score=3)
    env.action_space, env.rewards = gymnasium.spaces.Discrete(2), [0, 1]
    assert played(games_of(gymnasium.Wrapper(env), 1)[0], "bab").reward == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("env", "commands", "reward", "won"),
    [
        (Counter(max_score=3), "aaa", 1, True),
        (Counter(max_score=3), "baa", 2 / 3, False),
        (Counter((1, -0.1)), "bba", 0.8, True),
        (Counter((1, -0.1)), "abb", 0.8, False),
        (Counter(max_score=3, success=False), "aaa", 1, False),
        (gymnasium.wrappers.TimeLimit(Counter(), 1), "a", 1, False),
    ],
)
def test_an_episode_is_won_by_the_games_word_its_full_score_or_a_rewarded_end(env, commands, reward, won):
    transcript = played(games_of(env, 1)[0], commands)
    assert (transcript.reward, transcript.won) == (pytest.approx(reward), won)


def test_scores_above_one_without_a_full_score_are_pointed_out():
    with pytest.warns(UserWarning, match="states no max_score"):
        assert played(games_of(Counter(), 1)[0]).reward == 3


@pytest.mark.parametrize(
    ("code", "target", "message"),
    [
        ("", "", "names no factory"),
        ("def make(): ...", "mak", "Nearest: make"),
        ("make = 3", "make", "not a function"),
        ("def make(): ...", "make", "None is not a game: it lacks `reset` and `step`"),
        ("def make(): return ['go north']", "make", "str is not a game: it lacks `name`, `reset` and `step`"),
        ("def make(): return []", "make", "names no game"),
        ("def make(): return Counter", "make", "it is the class Counter"),
        ("def make(size): ...", "make", "missing a required argument: 'size'"),
        ("def make(): ...", "make,size=3", "unexpected keyword argument 'size'"),
        ("def make(): return 1 / 0", "make", r"ZeroDivisionError at .*users_games.*, line 3"),
        ("import absent_engine", "make", "line 3: No module named 'absent_engine'"),
        ("def make(:", "make", "SyntaxError.*line 3"),
        ("", "Counter,key=menu", "no commands.*'menu'.*,commands=KEY"),
        ("", "Counter,max_score=none", "max_score must be a number"),
        ("def make(): return houses(SEEN, 1)", "make,goal=task", "only to Gymnasium"),
        ("class E(Counter):\n def reset(self, seed=None): return 'hi'", "E", r"reset returned \(str\)"),
        ("class E(Counter):\n def step(self, a): return '', 0, True, {}", "E", "terminated, truncated, info"),
        ("class E(Counter):\n def step(self, a): return '', 0, False, False, {}", "E", "no commands"),
        ("class E:\n def reset(self): ...", "E", "lacks `name` and `step`"),
    ],
)
def test_a_wrong_factory_is_told_what_it_lacks(module, code, target, message):
    with pytest.raises(KGCacheError, match=message):
        open_games(f"python:{module(code)}:{target}")


def test_files_of_one_name_in_two_folders_are_two_modules(module, tmp_path):
    for count in (1, 2):
        (tmp_path / str(count)).mkdir()
        (tmp_path / f"{module(f'make = lambda: houses(SEEN, {count})')}.py").rename(f"{count}/game.py")
        assert len(open_games(f"python:{count}/game.py:make")) == count
    with pytest.raises(KGCacheError, match="no file"):
        open_games("python:3/game.py:make")


def test_a_missing_module_is_named(module):
    with pytest.raises(KGCacheError, match=r"no module 'absent.games' in"):
        open_games("python:absent.games:make")


def test_a_list_of_games_is_checked_for_what_each_returns():
    class Untidy(House):
        def step(self, command):
            return tuple(super().step(command))

    house = houses(SEEN, 1)[0]
    with pytest.raises(InvalidInput, match="Untidy is not a game: its `step` returned a tuple"):
        checked([house, Untidy("untidy", house.goals, house.start)])
    with pytest.raises(InvalidInput, match=r"lacks `name`.*games_of"):
        checked([Counter()])


def test_the_code_of_a_game_includes_the_users_modules_that_it_imports(module, tmp_path):
    digests = []
    for size in (1, 1, 22):
        (tmp_path / "users_sizes.py").write_text(f"SIZE = {size}")
        sys.modules.pop("users_sizes", None)
        digests.append(code_digest(f"{module('from users_sizes import SIZE')}:Counter"))
    assert digests[0] == digests[1] != digests[2]
