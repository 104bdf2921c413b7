import json

from typer.testing import CliRunner

from kgservice.cli import app


def test_the_command_sweeps_what_its_flags_and_file_choose(tmp_path):
    (tmp_path / "toy.toml").write_text("length = 0.01")
    options = "--quick --task basic --method sum --method base --seeds 1 --workers 1 --json"
    paths = ["--settings", str(tmp_path / "toy.toml"), "--out", str(tmp_path / "out")]
    done = CliRunner().invoke(app, ["experiment", "toy", *options.split(), *paths], catch_exceptions=False)
    assert json.loads(done.stdout) == {"runs": 2, "report": str(tmp_path / "out/report.md")}
    raw = json.loads((tmp_path / "out/results.json").read_text())
    assert [run["run"]["method"] for run in raw["runs"]] == ["sum", "base"]
    assert raw["settings"]["length"] == 0.01
