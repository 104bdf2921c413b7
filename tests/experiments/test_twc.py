import json
import shutil

import pytest
import torch

from kgcache.errors import InvalidInput
from kgcache.experiments.experiment import Run
from kgcache.experiments.paper.baselines import HyperbolicScorer, LocationScorer, read_locations
from kgcache.experiments.paper.twc_games import generated_games, house_without
from kgcache.experiments.registry import configure
from kgcache.experiments.report import write_report
from kgcache.experiments.sweep import Sweep, perform
from kgcache.policy.embeddings import Embeddings
from kgcache.policy.history.commands import Phrase
from kgcache.policy.history.network import HistoryNetwork
from kgcache.policy.history.vocabulary import Vocabulary
from tests.games.samples import small_games  # noqa: F401

SHORT = {"seeds": 1, "plays": 2, "poincare_epochs": 1, "training": {"episodes": 8, "max_steps": 8}}


def goals(folder):
    games = (json.loads(game.read_bytes()) for game in folder.glob("*.json"))
    return {name: places for game in games for name, places in game["metadata"]["goal_locations"].items()}


@pytest.fixture(scope="module")
def folder(small_games, tmp_path_factory):  # noqa: F811
    """A miniature of the public data."""
    folder = tmp_path_factory.mktemp("data")
    classes = shutil.copytree(small_games, folder / "games/twc-classes")
    things = goals(classes / "train") | goals(classes / "test")
    edges = "".join(f"{name},food\n" for name in things)
    (classes / "manual_classes.csv").write_text(f"child,parent\n{edges}food,entity\n")
    (classes / "at_location.tsv").write_text("".join(f"{n}\tAtLocation\t{p[0]}\n" for n, p in things.items()))
    (folder / "isa.csv").write_text(edges)
    return folder


def test_every_row_runs_and_is_reported_beside_the_papers(folder, tmp_path):
    rows = ["Base", "Base-H", "Base-L", "M-R", "M-S", "W-R", "W-S", "C-R", "P-R", "K-R"]
    twc = configure("twc", data=folder, tasks=["classes"], methods=rows, conceptnet=["isa.csv"], **SHORT)
    sweep = Sweep(twc, tmp_path)
    sweep.finish(cores=1)
    results = {record.run.method: record.result for record in sweep.records()}

    assert len({result.policy for result in results.values()}) == len(rows)
    assert len({results[row].tree for row in ("M-R", "W-R", "C-R", "K-R")}) == 4
    assert results["W-R"].tree == results["W-S"].tree
    played = results["W-R"].episodes
    assert {split: len(some.steps) for split, some in played.items()} == {"train": 8, "valid": 2, "test": 4}
    assert results["W-R"].metrics["steps, test"] == sum(played["test"].steps) / 4
    assert "| 24.04 (1.75) |" in write_report(sweep).page.read_text()
    assert perform(twc, Run("classes", "Base-L", 0)).result == results["Base-L"]


def test_only_the_w_rows_keep_the_test_objects_out_of_their_tree(folder):
    twc = configure("twc", data=folder)
    unseen = set(goals(folder / "games/twc-classes/test"))
    assert not unseen & set(twc._tree(Run("classes", "W-R", 0)).listed)
    assert unseen & set(twc._tree(Run("classes", "K-R", 0)).listed)


def test_the_manual_tree_leaves_furniture_as_it_is(folder):
    tree = configure("twc", data=folder)._tree(Run("classes", "M-R", 0))
    assert tree.listed["fridge"].kept
    assert not any(tree.listed[name].kept for name in goals(folder / "games/twc-classes/test"))


def test_generated_games_lack_the_test_objects(folder, tmp_path):
    test = folder / "games/twc-classes/test"
    held_out = {variant: ["fridge"] for name in goals(test) for variant in (name, f"fresh {name}")}
    others = {name: ["shelf"] for name in ("anvil", "banjo", "compass", "drum", "easel", "flute", "globe")}
    (tmp_path / "places.json").write_text(json.dumps(held_out | others))
    folders = generated_games(house_without(tmp_path / "places.json", [test]), 4)
    assert sum(len(list(some.iterdir())) for some in folders) == 4
    assert set() < set().union(*map(goals, folders)) <= set(others)


def added(scorer, *nouns):
    """What a baseline adds to the plain agent's vector of each noun, whose own word is hidden."""
    phrases = [Phrase(noun, classes=((),)) for noun in nouns]
    heads, modifiers = (scorer.embed(phrases) - HistoryNetwork.embed(scorer, phrases))[0].unbind(1)
    assert not modifiers.any()
    return heads


def test_base_h_sees_the_point_of_a_nouns_head():
    points = {"wn:apple.n.01": torch.ones(2)}
    scorer = HyperbolicScorer(points, Vocabulary(Embeddings(8), 1), 4, torch.Generator())
    apple, apples, anvil = added(scorer, "apple", "ripe apples", "anvil")
    assert apple.any() and torch.equal(apple, apples) and not anvil.any()


def test_base_l_attends_to_a_nouns_own_locations(tmp_path):
    edges = tmp_path / "edges.tsv"
    edges.write_text("Sock\tAtLocation\tsock_drawer\nsock\tAtLocation\tfoot\negg\tAtLocation\tnest")
    locations = read_locations(edges)
    assert locations == {"sock": ["sock drawer", "foot"], "egg": ["nest"]}
    scorer = LocationScorer(locations, Vocabulary(Embeddings(8), 1), 4, torch.Generator())
    sock, egg, anvil = added(scorer, "wet socks", "egg", "anvil")
    assert sock.any() and not anvil.any()
    assert torch.allclose(egg, added(scorer, "egg")[0], atol=1e-6), "padding must not count"
    sock.sum().backward()
    assert scorer.query_bias.grad.any()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "--data"),
        ({"data": "nowhere"}, "no nowhere/games/twc"),
        ({"training": {"seed": 3}}, "set `methods` and `seeds`"),
        ({"data": ".", "tasks": ["easy"], "methods": ["M-R"]}, "nothing to run"),
    ],
)
def test_mistakes_are_refused_before_any_training(settings, message, tmp_path):
    with pytest.raises(InvalidInput, match=message):
        Sweep(configure("twc", **settings), tmp_path)
