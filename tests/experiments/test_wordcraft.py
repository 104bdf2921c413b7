import json
from itertools import product

import pytest
import torch
from gymnasium.utils.env_checker import check_env

from kgcache.errors import InvalidInput
from kgcache.experiments.experiment import Run
from kgcache.experiments.paper.wordcraft_agent import Picker
from kgcache.experiments.paper.wordcraft_game import Recipe, RecipeBook, WordcraftEnv
from kgcache.experiments.registry import configure
from kgcache.experiments.report import write_report
from kgcache.experiments.sweep import Sweep

# Each class of goal is made from its own pair of things, so a goal's class says all there is to know.
MADE_FROM = {
    ("tree", "sugar"): "apple pear peach plum cherry apricot mango lemon banana grape melon papaya",
    ("wool", "needle"): "shirt sweater coat jacket trousers skirt scarf blouse cardigan sock glove overcoat",
    ("iron", "fire"): "hammer chisel wrench pliers screwdriver shovel axe crowbar mallet trowel hoe hacksaw",
    ("feather", "egg"): "sparrow eagle owl robin parrot pigeon falcon heron penguin finch ostrich woodpecker",
}
BOOK = RecipeBook(
    [
        ("mud", "earth", "water"),
        ("mud", "water", "earth"),
        ("mud", "dust", "rain"),
        ("lake", "water", "water"),
    ]
)


@pytest.fixture(scope="module")
def recipes(tmp_path_factory):
    entities = {goal: {"recipes": [pair]} for pair, goals in MADE_FROM.items() for goal in goals.split()}
    path = tmp_path_factory.mktemp("wordcraft") / "recipes.json"
    path.write_text(json.dumps({"entities": entities}), encoding="utf-8-sig")
    return path


def recipe(*names):
    return Recipe(*(BOOK.entities.index(name) for name in names))


def winning_picks(env, wanted):
    winners = set()
    for picks in product(range(env.slots), repeat=2):
        state, _ = env.reset(seed=0, options={"recipe": wanted})
        assert env.step(picks[0])[1:3] == (0, False)
        _, reward, done, *_ = env.step(picks[1])
        assert done
        if reward:
            winners.add(tuple(BOOK.entities[state["table"][pick]] for pick in picks))
    return winners


def test_the_environment_follows_gymnasium():
    check_env(WordcraftEnv(BOOK, distractors=2), skip_render_check=True)


def test_any_recipe_for_the_goal_wins_in_either_order():
    assert winning_picks(WordcraftEnv(BOOK, distractors=3), recipe("mud", "earth", "water")) == {
        ("earth", "water"),
        ("water", "earth"),
        ("dust", "rain"),
        ("rain", "dust"),
    }


def test_a_thing_can_be_picked_twice():
    assert winning_picks(WordcraftEnv(BOOK), recipe("lake", "water", "water")) == {("water", "water")}


def test_a_table_has_no_repeat_nor_the_goal_and_slots_say_nothing():
    env = WordcraftEnv(BOOK, [recipe("lake", "water", "water")], distractors=2)
    env.reset(seed=0)
    tables = [[BOOK.entities[entity] for entity in env.reset()[0]["table"]] for _ in range(400)]
    assert all(len(set(table)) == 4 and "lake" not in table for table in tables)
    assert all(70 < [table[slot] for table in tables].count("water") < 130 for slot in range(4))


def test_splits_keep_goals_or_recipes_apart(data):
    book = RecipeBook.read(data / "games/wordcraft/alchemy2.json")
    train, test = book.split("goal", 0.1, seed=0)
    seen, unseen = ({recipe.goal for recipe in split} for split in (train, test))
    assert not seen & unseen
    assert len(seen) / len(seen | unseen) == pytest.approx(0.1, abs=0.01)
    train, test = book.split("recipe", 0.8, seed=0)
    assert sorted(train + test) == sorted(book.recipes)
    assert len(train) == round(0.8 * len(book.recipes))


@torch.no_grad()
def test_the_root_cannot_drown_the_layers_below_however_large_its_weights():
    torch.manual_seed(0)
    entities, env = len(BOOK.entities), WordcraftEnv(BOOK, distractors=2)
    vectors = torch.stack([torch.randn(entities, 8), torch.randn(8).expand(entities, 8)])
    picker = Picker(vectors, 8)

    def policy():
        return picker.play([env], [env.reset(seed=0)[0]], greedy=True).logits.sum(0).log_softmax(-1)

    before = policy()
    picker.encode.maps[0].weight[-1] *= 1e6
    torch.testing.assert_close(policy(), before)


def test_abstraction_makes_unseen_goals_where_recipes_follow_class(recipes):
    experiment = configure("wordcraft", data=recipes, batch=64, batches=120, learning_rate=1e-3)

    def reward(method):
        torch.manual_seed(0)
        return experiment.perform(Run("unseen-recipes", method, 0)).metrics["reward, test"]

    assert reward("base") + 0.1 < min(reward("sum"), reward("residual"))


def test_a_sweep_adds_the_pretrained_methods_when_given_vectors(recipes, tmp_path):
    (vectors := tmp_path / "vectors.txt").write_text("apple 1 0 0\ntree 0 1 0\n")
    settings = {"data": recipes, "tasks": ["little-data"], "seeds": 1, "batch": 8, "batches": 10}
    assert [run.method for run in configure("wordcraft", **settings).runs()] == ["base", "sum", "residual"]
    sweep = Sweep(configure("wordcraft", embeddings=vectors, **settings), tmp_path / "out")
    sweep.finish(cores=1)
    assert "| residual-pretrained | 1 |" in write_report(sweep).page.read_text()
    assert [record.result.tree is None for record in sweep.records()] == [True, False, False] * 2


@pytest.mark.parametrize("content", ["", "[]", '{"entities": {"mud": {"recipes": [["earth"]]}}}'])
def test_a_file_that_holds_no_recipes_is_named(content, tmp_path):
    (path := tmp_path / "book.json").write_text(content)
    with pytest.raises(InvalidInput, match=r"Cannot read recipes from .*book.json"):
        RecipeBook.read(path)


def test_what_cannot_run_is_explained():
    with pytest.raises(InvalidInput, match="8 distractors"):
        WordcraftEnv(BOOK, distractors=8)
    with pytest.raises(InvalidInput, match="2 goals are too few"):
        BOOK.split("goal", 0.1, seed=0)
    with pytest.raises(InvalidInput, match="--data"):
        configure("wordcraft").prepare([])
    with pytest.raises(InvalidInput, match="--embeddings"):
        configure("wordcraft", methods=["sum-pretrained"]).runs()
