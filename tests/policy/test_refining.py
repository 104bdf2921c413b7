import json

from typer.testing import CliRunner

from kgcache import KGCache
from kgcache.policy.transcripts import Move, Transcript, write_transcripts
from kgservice.cli import app
from tests.policy.house import SEEN


def episode(thing, home):
    played = {f"take {thing}": 0.5, f"put {thing} on bed": 0, f"put {thing} in {home}": 0.5}
    return Transcript(
        thing, "", "", 1, True, [Move("", "", "", tuple(played), *move) for move in played.items()]
    )


def test_the_command_stores_a_tree_refined_by_the_rewarded_commands(tmp_path, monkeypatch):
    monkeypatch.setenv("KGCACHE_HOME", str(tmp_path))
    things = [*SEEN["fridge"], *SEEN["wardrobe"]]
    cache = KGCache()
    cache.build("flat", edges=[*((thing, "stuff") for thing in things), ("stuff", "all"), ("rug", "all")])
    files = [str(tmp_path / home) for home in SEEN]
    for home, some in SEEN.items():
        write_transcripts(tmp_path / home, [episode(thing, home) for thing in some])

    def refine(*arguments):
        return CliRunner().invoke(app, ["trees", "refine", *arguments], catch_exceptions=False).stdout

    done = json.loads(refine("flat", "sorted", *files, "--json"))
    tree = cache.tree("sorted")
    assert done["tree"] == done["diff"]["after"] == tree.id
    assert [len({tree.listed[thing].leaf for thing in some}) for some in (*SEEN.values(), things)] == [
        1,
        1,
        2,
    ]
    assert len(done["diff"]["changed"]) == 8
    assert "kgcache trees diff flat again" in refine("flat", "again", *files)
    assert "No split or merge" in refine("sorted", "same", *files)
