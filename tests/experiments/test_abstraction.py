import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from kgcache.errors import InvalidInput
from kgcache.experiments import suites
from kgcache.experiments.experiment import Run
from kgcache.experiments.registry import configure
from kgcache.experiments.report import write_report
from kgcache.experiments.sweep import Sweep
from tests.policy.house import SEEN, UNSEEN, houses


class Scripted(SimpleNamespace):
    __hash__ = object.__hash__


def test_a_head_is_the_last_word_of_what_is_taken():
    steps = ["go to desk 1", "take soapbar 2 from sink basin 1", "take clean blue Socks", "put mug in box"]
    assert suites.heads(Scripted(walkthrough=lambda: steps)) == {"soapbar", "sock"}


@pytest.fixture
def house_suite(monkeypatch):
    folds = {"train": houses(SEEN, 200), "test": houses(UNSEEN, 100)}
    monkeypatch.setattr(suites, "_games", lambda source: folds[source.rpartition("=")[2]])
    return folds


def test_held_out_games_share_no_head_with_training_and_change_with_the_seed(house_suite):
    house_suite["test"] = houses(SEEN, 200, seed=1)
    seen = []
    for seed in range(3):
        parts = suites.split(suites.SUITES["twc1"], Path(), (10, 12), seed)
        train, test = ({thing for game in games for thing in game.goals} for games in parts)
        assert [len(games) for games in parts] == [10, 12]
        assert not train & test
        seen.append(train)
    assert seen[0] != seen[1] != seen[2]


def test_classes_save_steps_on_new_objects_and_the_report_says_how_many(house_suite, tmp_path):
    settings = {"tasks": ["twc1-40"], "seeds": 2, "test_games": 20, "methods": ["base", "residual"]}
    training = {"episodes": 60, "max_steps": 20, "hidden": 16, "features": 500, "learning_rate": 0.01}
    sweep = Sweep(configure("abstraction", training=training, curve_points=0, **settings), tmp_path)
    sweep.finish(cores=1)
    steps = [record.result.metrics["steps"] for record in sweep.records()]
    gain = (steps[1] + steps[3] - steps[0] - steps[2]) / 2
    assert gain < -1
    report = write_report(sweep)
    [difference] = [it for it in report.summaries["twc1-40"].differences if it.metric == "steps"]
    assert difference.estimate.mean == pytest.approx(gain)
    assert "wholly by imitating" in report.page.read_text()


@pytest.mark.skipif(not shutil.which("java"), reason="TextWorldExpress needs Java")
def test_a_refined_run_on_the_real_engine_trains_on_another_tree():
    pytest.importorskip("textworld_express")
    experiment = configure(
        "abstraction",
        test_games=3,
        curve_points=0,
        training={"episodes": 20, "hidden": 16, "max_steps": 20, "features": 500},
    )
    first, second = (experiment.perform(Run("twc1-30", method, 0)) for method in ("residual", "refined"))
    assert first.tree != second.tree
    assert len(second.episodes["test"].steps) == 3


def test_what_cannot_run_is_explained(tmp_path):
    with pytest.raises(InvalidInput, match="a task is one of twc1"):
        configure("abstraction", tasks=["twc1-0"])
    with pytest.raises(InvalidInput, match="--data"):
        Sweep(configure("abstraction", tasks=["alfworld"]), tmp_path)
    assert "alfworld" not in {run.task for run in configure("abstraction").runs()}
