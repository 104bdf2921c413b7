import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kgcache.errors import KGCacheError
from kgcache.policy.bundle import load
from kgservice.cli import app
from tests.games.samples import small_games  # noqa: F401


@pytest.fixture
def run(tmp_path, monkeypatch, small_games):  # noqa: F811
    monkeypatch.chdir(tmp_path)
    (tmp_path / "games").symlink_to(small_games)

    def invoke(line):
        result = CliRunner().invoke(app, f"{line} --json", catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return invoke


def test_a_policy_learns_real_games_and_plays_them_from_the_store_or_its_file(run, tmp_path):
    [trained] = run(
        "train games/train --episodes 120 --set max_steps=15 --name kitchen --plot plots/curve.svg"
    )
    assert trained["reward"] == 1
    assert {path.name for path in tmp_path.glob("p*.*")} == {
        "policy.safetensors",
        "policy.curve.csv",
        "policy.log.csv",
    }
    assert "training games" in (tmp_path / "plots/curve.svg").read_text()

    report = run("evaluate games/train --policy kitchen --policy policy.safetensors --out out/report.json")
    stored, file = report["results"]
    assert json.loads((tmp_path / "out/report.json").read_text()) == report
    assert stored["id"] == file["id"] == trained["id"]
    assert stored["episodes"] == file["episodes"]
    assert len(stored["episodes"]) == 4 * 5
    assert stored["reward"] == 1
    assert stored["steps"] < 5


def test_seeds_get_a_bundle_each_and_none_is_overwritten_unasked(run, tmp_path):
    (tmp_path / "vectors.txt").write_text("peach 1 0 0\ninsert 0 1 0\nhowever 0 0 1\n")
    line = "train games/train --episodes 4 --set max_steps=3 --seed 3 --seeds 2 --embeddings vectors.txt"
    rows = run(line)
    assert [row["bundle"] for row in rows] == ["policy-3.safetensors", "policy-4.safetensors"]
    assert rows[0]["id"] != rows[1]["id"]
    assert "peach" in load(tmp_path / "policy-3.safetensors").words.pretrained
    assert "however" not in load(tmp_path / "policy-3.safetensors").words.pretrained
    with pytest.raises(KGCacheError, match="add --replace"):
        run(line)
    assert run(f"{line} --replace") == rows


def test_evaluating_through_a_service_gives_the_same_episodes(run, server):
    line = "evaluate games/test --plays 2 --max-steps 10 --seed 7"
    assert run(f"{line} --url {server.url}") == run(line)
    with pytest.raises(KGCacheError, match="Nearest: tidy"):
        run(f"{line} --url {server.url} --policy tidi")


def test_the_example_agent_finishes_a_game(server, small_games):  # noqa: F811
    example, game = Path(__file__).parents[2] / "examples/agent.py", min(small_games.glob("test/*.json"))
    output = subprocess.check_output(
        [sys.executable, example, game], env=os.environ | {"KGCACHE_URL": server.url}, text=True
    )
    assert output.endswith("Scored 1 of 1.\n")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train games", "Name one of"),
        ("train games/train --set gamma=2", "gamma"),
        ("train games/train --set gama=0.5", "the fields are"),
        ("train games/train --set gamma", "NAME=VALUE"),
        ("train games/train --set seed=1", "--seed 1"),
        ("train games/train --tree nowhere", "no tree"),
        ("train games/train --out games", "is a folder"),
        ("train games/train --plot curve.xyz", "Cannot draw"),
        ("train games/train --name tidy", "add --replace"),
        ("train games/train --embeddings absent.txt", "Cannot read vectors"),
        ("evaluate games/test --policy absent.safetensors", "Cannot read the policy"),
        ("evaluate games/test --policy a.safetensors --url http://127.0.0.1:9", "has stored"),
    ],
)
def test_a_mistake_is_named_before_any_training(run, tmp_path, line, cause):
    with pytest.raises(KGCacheError, match=cause):
        run(line)
    assert not list(tmp_path.glob("policy*"))
