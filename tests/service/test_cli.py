import json
import os
import subprocess

import pytest
from typer.testing import CliRunner

from benchmarks.server import KGCACHE
from kgcache.errors import InvalidInput
from kgservice.cli import app


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(line, input=None, as_text=False):
        result = CliRunner().invoke(app, line, input=input, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in line and not as_text else result.stdout

    return invoke


def test_abstract_prints_a_line_for_each_layer(run):
    phi = run("abstract --json", input="put apple in fridge\n")["phi"]
    assert run("abstract put apple in fridge").splitlines() == [
        f"φ{n}  {text}" for n, text in enumerate(phi, 1)
    ]


def test_a_tree_goes_from_a_file_through_corrections_to_an_export(run, tmp_path):
    (tmp_path / "objects.csv").write_text("id;Name\n1;apple\n2;pear\n3;shirt\n4;bat\n")
    (tmp_path / "room.txt").write_text("You see a hammer and a coat.")
    built = run("trees build cli --objects objects.csv --texts room.txt fig --json")
    names = [entry["name"] for entry in run("trees show cli --json")["entries"]]
    assert names == ["apple", "bat", "coat", "fig", "hammer", "pear", "shirt"]

    edited = run("trees edit cli --sense bat=wn:squash_racket.n.01 --keep fig --json")
    assert run("abstract --tree cli take fig and bat").splitlines()[-1].endswith("take fig and entity")
    assert "bat" in run(f"trees diff {built['id']} cli")

    run("trees export cli -o cli.json")
    run("trees export cli -o cli.dot")
    assert (tmp_path / "cli.dot").read_text().startswith("digraph")
    run("trees delete cli")
    assert edited["id"] not in run("trees list")
    assert run("trees import again cli.json --json")["id"] == edited["id"]


def test_a_users_own_tree_is_imported_and_analysed(run, tmp_path):
    (tmp_path / "own.csv").write_text(
        "child,parent\napple,food\npear,food\ncoat,wear\nhat,wear\nfood,all\nwear,all\n"
    )
    (tmp_path / "labels.csv").write_text("object,label\napple,fridge\npear,fridge\ncoat,hook\nhat,hook\n")
    run("trees import own own.csv")
    assert run("abstract --tree own --json take pear")["phi"] == ["take food", "take all"]
    layers = run("trees analyze own labels.csv --json")["layers"]
    assert [layer["classes"] for layer in layers][-2:] == [2, 1]
    assert "Use layer" in run("trees analyze own labels.csv")


@pytest.mark.parametrize(
    ("arguments", "variables", "message"),
    [
        (["trees", "show", "defualt"], {}, "Nearest: default"),
        (["trees", "build", "x", "--objects", "absent.txt"], {}, "absent.txt: No such file"),
        (["trees", "build", "x", "apple", "--depth", "99"], {}, "depth"),
        (["trees", "build", "x", "--depht", "3"], {}, "See `kgcache trees build --help`"),
        (["trees", "show"], {}, "Missing argument"),
        (["trees", "build", "x", "apple", "--collapse", "9-3"], {}, "--collapse takes"),
        (["trees", "build", "x", "objects.csv"], {}, "--objects"),
        (["trees", "edit", "default", "--keep", "apple"], {}, "--name"),
        ([b"abstract", b"\xff"], {}, "UTF-8"),
        (["serve"], {"KGCACHE_PORT": "many"}, "KGCACHE_PORT"),
    ],
)
def test_a_mistake_is_one_line(arguments, variables, message):
    result = subprocess.run(
        [*KGCACHE, *arguments], capture_output=True, text=True, env=os.environ | variables
    )
    assert result.returncode == (2 if "--help`" in result.stderr else 1)
    (line,) = result.stderr.splitlines()
    assert message in line


@pytest.mark.parametrize(
    "line",
    ["build x", "edit default --name x --add", "edit default --preview --add", "predict default a.csv"],
)
@pytest.mark.parametrize("file", ["things.xlsx", "things.csv.gz"])
def test_a_file_of_any_kind_is_not_taken_for_an_object(run, tmp_path, line, file):
    (tmp_path / file).touch()
    with pytest.raises(InvalidInput, match="--objects"):
        run(f"trees {line} {file}")


def test_a_preview_that_changes_nothing_says_why(run):
    run("trees build folded apple pear carrot shirt coat --depth 2")
    assert "folded away" in run("trees edit folded --preview --parent clothing=wn:physical_entity.n.01")


HOSTILE = "red\x1b]0;title\x07\x9b2J\rx\u202e"


def test_control_characters_in_a_users_text_are_printed_as_text(run):
    assert "red\\u001b]0;title\\u0007\\u009b2J\\u000dx\\u202e" in run(["abstract", f"apple {HOSTILE}"])
    printed = run(["abstract", "--json", HOSTILE], as_text=True)
    assert printed.replace("\n", "").isprintable() and json.loads(printed)["phi"][0].endswith(HOSTILE[3:])


@pytest.mark.parametrize(
    "words", [["trees", "import", "x", HOSTILE], [f"--{HOSTILE}"], ["--home", HOSTILE, "check"]]
)
def test_control_characters_in_an_error_are_printed_as_text(words):
    error = subprocess.run([*KGCACHE, *words], capture_output=True).stderr.decode()
    assert "title" in error and error.strip().isprintable()
