import json

import pytest
from typer.testing import CliRunner

from kgcache import KGCache
from kgcache.errors import InvalidInput
from kgcache.policy import probing
from kgcache.policy.evaluation import play
from kgcache.policy.transcripts import write_transcripts
from kgservice.cli import app
from tests.policy.house import SEEN, houses


def test_the_command_finds_the_object_in_the_lowest_layer_and_less_at_the_root(
    agent, bundle, tmp_path, monkeypatch
):
    monkeypatch.setenv("KGCACHE_HOME", str(tmp_path))
    KGCache().policies.put("house", bundle)
    write_transcripts(
        tmp_path / "played.jsonl", [play(agent.act, game, 0, 12) for game in houses(SEEN, 60, 1)]
    )
    done = CliRunner().invoke(
        app, ["policies", "analyze", "house", str(tmp_path / "played.jsonl"), "--steps", "40", "--json"]
    )
    found = json.loads(done.stdout)

    depth = agent.manifest.tree.depth
    rows = {(row["layer"], row["variable"]): row for row in found["bounds"]}
    assert len(rows) == (depth + 1) ** 2
    assert found["held_out"] < found["samples"] / 3
    assert rows[0, "object"]["infonce"] > rows[depth, "object"]["infonce"] + 0.5
    assert rows[depth, "action"]["infonce"] > 0.5
    assert rows[0, "object"]["club"] > rows[0, "object"]["mine"] > 0.5
    for row in rows.values():
        assert row["infonce"] <= min(found["infonce_ceiling"], row["entropy"]) + 1e-4


def test_many_plays_of_one_game_are_too_few(agent, games):
    with pytest.raises(InvalidInput, match=r"Too few.*Games: 1\b"):
        probing.probe(agent, 20 * [play(agent.act, games[0], 0)])
