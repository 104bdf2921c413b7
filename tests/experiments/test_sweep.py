import json
import shutil
from pathlib import Path

import pytest
import torch

import kgclient
from kgcache.errors import Conflict, InvalidInput
from kgcache.experiments import fingerprints
from kgcache.experiments.experiment import Curve, Episodes, Experiment, Result, Run
from kgcache.experiments.report import write_report
from kgcache.experiments.sweep import Sweep, perform

performed = []


class Dice(Experiment):
    """Cheap enough to sweep many times. A run's score is its seed, times `scale`."""

    title = "Dice"
    x_label = "throws"
    published = {("roll", "fair"): {"score": "0.91 (0.04)"}}  # noqa: RUF012
    findings = {"roll": "The paper: dice are fair."}  # noqa: RUF012

    tasks: tuple[str, ...] = ("roll",)
    methods: tuple[str, ...] = ("fair", "loaded")
    scale: float = 1
    data: Path | None = None

    def inputs(self, run):
        return [self.data] if self.data and run.method == "loaded" else []

    def perform(self, run):
        performed.append(run)
        curve = Curve([0, 1], torch.rand(2).tolist())
        return Result(
            {"score": run.seed * self.scale}, {"score": curve}, {"test": Episodes([1], [4])}, "t", "p"
        )


def sweep(folder, **settings):
    """The runs that it had to perform."""
    performed.clear()
    Sweep(Dice(**settings), folder).finish(cores=1)
    return list(performed)


def test_an_interrupted_sweep_reports_what_it_has_and_resumes(tmp_path):
    def interrupt(stage, done, total):
        if done == 3:
            raise KeyboardInterrupt

    first = Sweep(Dice(), tmp_path / "cut")
    with pytest.raises(KeyboardInterrupt):
        first.finish(cores=1, progress=interrupt)
    page = write_report(first).page.read_text()
    assert "3 of 6 runs" in page and "| fair | 2 |" in page and "| loaded | 1 | 0.000 |" in page

    assert sweep(tmp_path / "cut") == Dice().runs()[3:]
    sweep(tmp_path / "whole")
    whole = Sweep(Dice(), tmp_path / "whole")
    assert [record.result for record in first.records()] == [record.result for record in whole.records()]


def test_asking_for_more_performs_only_what_is_new(tmp_path):
    sweep(tmp_path, seeds=1, methods=["fair", "fair"])
    assert performed == [Run("roll", "fair", 0)]
    assert sweep(tmp_path, seeds=1) == [Run("roll", "loaded", 0)]
    assert sweep(tmp_path, seeds=1) == []


def test_runs_under_other_settings_are_neither_reused_nor_lost(tmp_path):
    sweep(tmp_path)
    assert len(sweep(tmp_path, scale=2)) == 6
    assert sweep(tmp_path) == []


def test_an_input_counts_by_its_content_not_its_place(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a" / "game.json").write_text("1")
    sweep(tmp_path, seeds=1, data=tmp_path / "a")
    moved = (tmp_path / "a").rename(tmp_path / "b")
    assert sweep(tmp_path, seeds=1, data=moved) == []
    (moved / "game.json").write_text("2")
    assert sweep(tmp_path, seeds=1, data=moved) == [Run("roll", "loaded", 0)]


def test_results_are_reused_only_while_the_code_is_the_same(tmp_path, monkeypatch, request):
    copy = shutil.copytree(kgclient.__path__[0], tmp_path / "kgclient")
    sweep(tmp_path, seeds=1)
    monkeypatch.setattr(kgclient, "__path__", [str(copy)])
    request.addfinalizer(fingerprints.library_digest.cache_clear)

    def after_writing(name):
        (copy / name).parent.mkdir(exist_ok=True)
        (copy / name).write_text("LIMIT = 2\n")
        fingerprints.library_digest.cache_clear()
        return len(sweep(tmp_path, seeds=1))

    before = fingerprints.library_digest()
    assert (after_writing("__pycache__/fields.pyc"), after_writing("fields.py")) == (0, 2)
    with pytest.raises(Conflict, match="other code"):
        perform(Dice(), Run("roll", "fair", 0), code=before)


def test_a_report_replaces_only_its_own_earlier_state(tmp_path):
    def report(**settings):
        sweep(tmp_path, **settings)
        return write_report(Sweep(Dice(**settings), tmp_path)).moved_to

    def contents(folder):
        return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}

    (tmp_path / "results.json").write_text("mine")
    assert contents(report(seeds=1)) == {"results.json": b"mine"}
    assert report(seeds=2) is None
    (tmp_path / "table.tex").write_text("edited")
    assert contents(report(seeds=2)) == {"table.tex": b"edited"}
    earlier = contents(tmp_path)
    assert contents(report(seeds=2, scale=2)) == earlier


def test_a_damaged_run_is_performed_again(tmp_path):
    sweep(tmp_path)
    (file,) = tmp_path.glob("runs/roll_fair_1_*.json")
    file.write_bytes(file.read_bytes()[:50])
    assert sweep(tmp_path) == [Run("roll", "fair", 1)]


def test_a_sweep_leaves_its_callers_generator_alone(tmp_path):
    state = torch.get_rng_state()
    sweep(tmp_path)
    assert torch.equal(torch.get_rng_state(), state)


@pytest.mark.parametrize(
    ("settings", "cause"), [({"methods": []}, "nothing to run"), ({"data": "gone"}, "no gone")]
)
def test_what_cannot_run_is_refused(tmp_path, settings, cause):
    with pytest.raises(InvalidInput, match=cause):
        Sweep(Dice(**settings), tmp_path)


def test_the_report_sets_the_papers_figures_beside_ours(tmp_path):
    sweep(tmp_path)
    page = write_report(Sweep(Dice(), tmp_path)).page.read_text()
    assert "| method | seeds | score | paper |" in page
    assert "| fair | 3 | 1.000 ± 2.484 | 0.91 (0.04) |\n| loaded | 3 | 1.000 ± 2.484 |  |" in page
    assert "The paper: dice are fair." in page
    assert "(roll.png)" in page and (tmp_path / "roll.png").read_bytes().startswith(b"\x89PNG")

    raw = json.loads((tmp_path / "results.json").read_text())
    last = raw["runs"][-1]
    assert raw["settings"]["scale"] == 1
    assert last["run"] == {"task": "roll", "method": "loaded", "seed": 2}
    assert last["result"]["episodes"] == {"test": {"scores": [1], "steps": [4]}}
    assert (last["result"]["tree"], last["result"]["policy"]) == ("t", "p")
    assert last["versions"]["torch"] == torch.__version__
