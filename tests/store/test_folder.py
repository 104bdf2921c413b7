"""Backups, upgrades and mistyped paths, as the command line meets them."""

import os
import shutil
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kgcache import KGCache
from kgcache.errors import DamagedStore, NotFound
from kgcache.sources.encoder.stored import StoredEncoder
from kgservice.cli import app

RELEASES = sorted((Path(__file__).parents[1] / "released").glob("*/home.tar.xz"))


@pytest.fixture
def run(monkeypatch):
    def invoke(home, *words):
        monkeypatch.setenv("KGCACHE_HOME", str(home))
        return CliRunner().invoke(app, list(map(str, words)))

    return invoke


@pytest.fixture(params=RELEASES, ids=lambda archive: archive.parent.name)
def old(request, tmp_path):
    """A data folder that an earlier release wrote."""
    shutil.unpack_archive(request.param, tmp_path / "old")
    return tmp_path / "old"


def contents(home):
    """The database's version and rows, and the bytes of every bundle and import."""
    with closing(sqlite3.connect(home / "kgcache.db")) as db:
        rows = db.execute("PRAGMA user_version").fetchone(), list(db.iterdump())
    files = (*home.glob("policies/*"), *home.glob("sources/*/*.edges"))
    return rows, {file.relative_to(home): file.read_bytes() for file in files}


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_backup_and_check_leave_an_older_folder_and_its_copy_unmigrated(run, old, tmp_path):
    before, database = contents(old), (old / "kgcache.db").read_bytes()
    assert run(old, "backup", tmp_path / "copy").exit_code == 0
    assert run(old, "check").exit_code == run(tmp_path / "copy", "check").exit_code == 0
    assert (old / "kgcache.db").read_bytes() == database
    assert contents(old) == contents(tmp_path / "copy") == before


def test_a_migration_leaves_the_folder_as_it_was_to_go_back_to(old, caplog):
    before = contents(old)
    KGCache(old).policies.delete("small")
    (kept,) = old.glob("rollback-*")
    assert contents(kept) == before != contents(old)
    assert str(kept) in caplog.text


@pytest.mark.parametrize("exists", [False, True], ids=["missing", "empty"])
@pytest.mark.parametrize(
    "line",
    [
        "check",
        "backup copy",
        "update",
        "trees delete kitchen",
        "trees show kitchen",
        "trees export kitchen",
        "trees edit kitchen --add sock",
        "trees diff default kitchen",
        "abstract --tree kitchen apple",
        "policies delete mine",
        "sources remove conceptnet edges.csv",
        "sources refresh conceptnet",
        "policies export mine -o mine.safetensors",
    ],
)
def test_a_mistyped_home_is_an_error_and_nothing_is_made(run, tmp_path, monkeypatch, line, exists):
    monkeypatch.chdir(tmp_path)
    if exists:
        (tmp_path / "typo").mkdir()
    error = run(tmp_path / "typo", *line.split()).exception
    assert isinstance(error, NotFound) and "no data folder" in str(error)
    assert [path.name for path in tmp_path.rglob("*")] == ["typo"] * exists


def test_a_first_use_works_and_says_that_it_started_a_folder(run, tmp_path):
    first, second = (run(tmp_path / "new", "trees", "list") for _ in range(2))
    assert "default" in first.stdout and "a new one was started" in first.stderr
    assert (second.stdout, second.stderr) == (first.stdout, "")


def test_listing_sources_says_that_there_is_no_folder_and_makes_none(run, tmp_path):
    listed = run(tmp_path / "typo", "sources", "list")
    assert "wordnet" in listed.stdout and "no data folder" in listed.stderr
    assert not (tmp_path / "typo").exists()


def cut(path, lost):
    os.truncate(path, max(path.stat().st_size - lost, 0))


DAMAGE = {
    "an import's last bytes": (lambda home: cut(*home.glob("sources/*/*.edges"), 10), "sources remove"),
    "an import's last page": (lambda home: cut(*home.glob("sources/*/*.edges"), 4096), "sources remove"),
    "an emptied import": (lambda home: cut(*home.glob("sources/*/*.edges"), 10**9), "sources remove"),
    "a deleted import": (lambda home: next(home.glob("sources/*/*.edges")).unlink(), "'edges.csv'"),
    "all sources deleted": (lambda home: shutil.rmtree(home / "sources"), "'tiny' of the source encoder"),
    "the encoder": (lambda home: cut(*home.glob("sources/encoder/*"), 10), "import encoder"),
    "a missing bundle": (lambda home: KGCache(home).policies.path("mine").unlink(), "(mine)"),
    "a short bundle": (lambda home: cut(KGCache(home).policies.path("mine"), 10), "(mine)"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_check_and_backup_report_a_damaged_file(run, home, tmp_path, kind):
    damage, words = DAMAGE[kind]
    (edges := tmp_path / "edges.csv").write_text("apple,fruit\npear,fruit\n")
    assert run(home, "sources", "import", "conceptnet", edges).exit_code == 0
    StoredEncoder(home).put("tiny", b"tokenizer", b"model")
    damage(home)
    checked, copied = run(home, "check"), run(home, "backup", tmp_path / "copy")
    assert checked.exit_code == 1 and words in checked.stdout
    assert isinstance(copied.exception, DamagedStore) and words in str(copied.exception)
    assert KGCache(tmp_path / "copy").tree("kitchen")  # what is sound is saved all the same


def test_a_shipped_bundle_that_is_missing_fails_the_check_that_restores_it(run, home):
    KGCache(home).policies.path("tidy").unlink()
    first, second = run(home, "check"), run(home, "check")
    assert (first.exit_code, second.exit_code) == (1, 0) and "(tidy)" in first.stdout


def test_an_emptied_database_fails_the_check(run, home):
    (home / "kgcache.db").write_bytes(b"")
    checked = run(home, "check")
    assert checked.exit_code == 1 and "missing or empty" in checked.stdout


@pytest.mark.parametrize("cure", ["import conceptnet edges.csv", "remove conceptnet edges.csv"])
def test_a_missing_import_is_reported_until_it_is_imported_again_or_removed(run, tmp_path, monkeypatch, cure):
    monkeypatch.chdir(tmp_path)
    Path("edges.csv").write_text("apple,fruit\npear,fruit\n")
    assert run("home", "sources", "import", "conceptnet", "edges.csv").exit_code == 0
    StoredEncoder(Path("home")).put("tiny", b"tokenizer", b"model")
    shutil.rmtree("home/sources/conceptnet")
    assert run("home", "check").exit_code == 1
    assert run("home", "sources", *cure.split()).exit_code == 0
    assert "is sound" in run("home", "check").stdout


def test_an_import_of_an_earlier_release_is_missed_once_the_folder_is_upgraded(run, old):
    KGCache(old)
    next(old.glob("sources/*/*.edges")).unlink()
    assert "is missing" in run(old, "check").stdout


@pytest.mark.skipif(os.name != "posix", reason="it needs modes and links")
@pytest.mark.parametrize("target", ["new", "empty", ".", "link", "open"])
def test_a_backup_goes_into_any_empty_folder_and_stays_private(run, home, tmp_path, monkeypatch, target):
    home.chmod(0o700)
    (home / "kgcache.db").chmod(0o640)
    folder, wanted = tmp_path / "copy", 0o755 if target == "open" else 0o700
    if target != "new":
        folder.mkdir()
        folder.chmod(wanted)
        monkeypatch.chdir(folder)
    (tmp_path / "link").symlink_to(folder)
    assert run(home, "backup", {".": ".", "link": tmp_path / "link"}.get(target, folder)).exit_code == 0
    assert (mode(folder), mode(folder / "kgcache.db")) == (wanted, 0o600 if target == "open" else 0o640)
    assert (tmp_path / "link").is_symlink() and (target == "new" or Path("kgcache.db").exists())
    assert contents(folder) == contents(home)
