"""`train`, `evaluate` and `compare` on the tutorial's environment, and on logs of it."""

import json
import shlex
import sys
from pathlib import Path

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from typer.testing import CliRunner

from kgcache import KGCache
from kgcache.errors import Conflict, InvalidInput, KGCacheError
from kgcache.games import custom
from kgcache.policy.bundle import check
from kgclient import AbstractionWrapper
from kgservice.cli import app


def run(line):
    done = CliRunner().invoke(app, [*shlex.split(line), "--json"], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout), done.stderr


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file() and path.suffix != ".pyc"}


def scalars(folder, tag):
    return [(event.step, event.value) for event in EventAccumulator(folder).Reload().Scalars(tag)]


@pytest.fixture
def log(shop):
    """A recording of a player who puts every fourth object in a wrong place."""
    sys.path.insert(0, ".")
    game = __import__("shop").Shop("train")
    with AbstractionWrapper(game, KGCache(), record="play.jsonl.gz") as env:
        for seed in range(160):
            wrong = [it for it in env.reset(seed=seed)[1]["commands"] if it != game.answer]
            env.step(game.answer if seed % 4 else wrong[0])
    return "play.jsonl.gz"


def test_classes_gain_on_the_tutorials_unseen_objects(shop):
    line = f"compare {shop} --test {shop} --seeds 3 --episodes 100 --workers 1 --tensorboard events"
    found, said = run(line)
    won = {method: row["won"]["mean"] for method, row in found["means"].items()}
    assert list(won) == ["base", "sum", "residual"]
    assert won["base"] < 0.6 and won["residual"] > 0.85
    page = Path(found["report"]).read_text()
    assert "Comparing residual with base, it is higher in score and won; the difference in steps is" in page
    assert "may not be held out" not in page
    assert "9/9 test, residual, seed 2: score" in said
    assert "residual & 3 & " in Path("results/compare/table.tex").read_text()

    last = json.loads(Path("results/compare/results.json").read_text())["runs"][-1]["result"]
    curve = last["curves"]["held-out score"]
    assert curve["x"] == [20, 40, 60, 80, 100]
    assert scalars("events/test/residual/seed-2", "held-out/score") == [
        (x, pytest.approx(y)) for x, y in zip(curve["x"], curve["y"], strict=True)
    ]

    before = files()
    again, said = run(line)
    assert again == found and files() == before
    assert "Reusing 9 of 9 runs" in said


def test_a_comparison_is_done_again_when_the_game_is_edited_but_not_for_another_tree(shop):
    KGCache().build("stock_1", objects=["apple", "shirt", "hammer"], replace=True)
    line = f"compare {shop} --test {shop},fold=train --method residual --seeds 1 --episodes 20 --workers 1"
    assert "may not be held out" in run(line)[1]
    found, said = run(f"{line} --tree auto --tree stock_1")
    assert "Reusing 1 of 2" in said
    assert {(it["method"], it["other"]) for it in found["differences"]} == {("residual:stock_1", "residual")}
    assert r"| residual:stock\_1 | 1 |" in Path(found["report"]).read_text()

    Path("shop.py").write_text(Path("shop.py").read_text().replace("action == ", "action != "))
    del sys.modules["shop"]
    custom._imported.cache_clear()
    said = run(line)[1]
    assert "Reusing" not in said and "now in results/compare/earlier-1" in said


def test_each_test_set_has_its_own_columns(shop, log):
    tests = f"--test {log} --test {shop},games=3 --test {shop},games=4,fold=train"
    found, said = run(f"compare {shop} {tests} --method sum --seeds 1 --episodes 2 --plays 2 --workers 1")
    expected = [f"{metric} (test {number})" for number in (2, 3) for metric in ("score", "won", "steps")]
    assert list(found["means"]["sum"]) == [*expected, "agreement (test 1)"]
    assert f"Test 2 is 3 games of {shop},games=3." in said


def test_testing_during_training_does_not_change_the_policy(shop):
    line = f"compare {shop} --test {shop} --method residual --seeds 1 --episodes 60 --workers 1"
    run(f"{line} --out a")
    run(f"{line} --out b --curve-points 0")
    a, b = (json.loads(Path(it, "results.json").read_text())["runs"][0]["result"]["policy"] for it in "ab")
    assert a == b == run(f"train {shop} --episodes 60")[0][0]["id"]


def test_a_recorded_log_trains_a_policy_that_plays_and_can_go_on_learning(shop, log):
    [row], said = run(f"train {log} --plot loss.svg --tensorboard events")
    assert "Read 160 episodes (120 won) and 160 steps. Skipped episodes that were not won: 40." in said
    assert row["imitated"] + row["held_out"] == 120
    assert row["agreement"] > 0.8 and row["chance"] == pytest.approx(1 / 3)
    assert "updates" in Path("loss.svg").read_text() and scalars("events/policy", "update/loss")

    played, agreed = run(f"evaluate {shop} {log} --policy policy.safetensors --greedy --plays 1")[0][
        "results"
    ]
    assert played["won"] > 0.85 and agreed["agreement"] > 0.95

    # From nothing, the first twenty games would be won at chance.
    for number, sources in enumerate([f"{log} {shop}", f"{shop} --start policy.safetensors"]):
        [further], _ = run(f"train {sources} --episodes 20 --out further{number}")
        rewards = [float(line.split(",")[2]) for line in Path(further["curve"]).read_text().splitlines()[1:]]
        assert len(rewards) == 20 and sum(rewards) > 13 and further["id"] != row["id"]


def test_logs_alone_are_compared_by_agreement_on_held_out_episodes(log):
    found, _ = run(f"compare {log} --method base --method residual --seeds 1 --workers 1 --curve-points 2")
    base, residual = (row["agreement"]["mean"] for row in found["means"].values())
    assert base < residual


def test_runs_with_dots_in_their_names_keep_every_file(shop):
    for out in ("run.checkpoint", "lr0.01", "lr0.02"):
        [row], _ = run(f"train {shop} --episodes 2 --out {out}")
        assert check(Path(out)).id == row["id"]
    run(f"train {shop} --episodes 2 --out lr0.03 --seeds 2")
    stems = ("run.checkpoint", "lr0.01", "lr0.02", "lr0.03-0", "lr0.03-1")
    expected = {stem + end for stem in stems for end in ("", ".curve.csv", ".log.csv")}
    assert set(map(str, files())) == {"shop.py", *expected}
    with pytest.raises(Conflict, match=r"would overwrite the policy run\.checkpoint"):
        run(f"train {shop} --out run --replace")


@pytest.mark.parametrize(
    ("line", "mine"),
    [
        ("train {} --episodes 2 --out a", "a"),
        ("train {} --episodes 2 --out a.safetensors", "a.curve.csv"),
        ("train {} --episodes 2 --out a --seeds 2", "a-1.log.csv"),
        ("train {} --episodes 2 --plot a.svg", "a.svg"),
        ("evaluate {},games=1 --out a", "a"),
        ("evaluate {},games=1 --transcripts a", "a"),
    ],
)
def test_a_users_file_is_overwritten_only_when_asked(shop, line, mine):
    Path(mine).write_text("mine")
    before = files()
    with pytest.raises(Conflict, match="add --replace"):
        run(line.format(shop))
    assert files() == before
    run(f"{line.format(shop)} --replace")
    assert Path(mine).read_bytes() != b"mine"


@pytest.mark.parametrize(
    "line",
    [
        "train a.jsonl --out ./a.jsonl",
        "train {} --out a.svg --plot a.svg",
        "evaluate {} --out a --transcripts a",
    ],
)
def test_no_output_takes_the_place_of_an_input_or_another_output(shop, line):
    with pytest.raises(InvalidInput, match="is already"):
        run(f"{line.format(shop)} --replace")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "nothing to test on"),
        ("--test absent.jsonl", "Cannot read the log"),
        ("--test {} --method resid", "Nearest: residual"),
        ("--test {} --tree nowhere", "no tree"),
        ("--test {} --set gamma=2", "gamma"),
        ("--test {} --set gamma=1 --set gamma=0.5", "twice"),
        ("--test {} --workers 1 --ray 127.0.0.1:9", "not both"),
    ],
)
def test_a_mistake_is_named_before_any_comparing(shop, options, cause):
    with pytest.raises(KGCacheError, match=cause):
        run(f"compare {shop} {options.format(shop)}")
    assert not Path("results").exists()
