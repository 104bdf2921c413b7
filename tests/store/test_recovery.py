import json
import shutil
import sqlite3
import threading
from contextlib import closing

import pytest
from typer.testing import CliRunner

from kgcache import KGCache
from kgcache.errors import Conflict, DamagedStore, NotFound, StoreError
from kgcache.recovery import check
from kgcache.store.folder import backup
from kgservice.cli import app
from tests.store.damage import names, overwrite, tamper


@pytest.fixture(scope="module")
def sound(stocked):
    cache = KGCache(stocked / "home")
    found = names(cache)
    cache.database.close()
    return found


def unmended(findings):
    assert findings
    return " ".join(detail for mended, detail, _ in findings if not mended)


def root_page(home, table):
    with closing(sqlite3.connect(home / "kgcache.db")) as connection:
        return connection.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table]).fetchone()[0]


def test_a_sound_store_is_left_as_it_is(home):
    before = (home / "kgcache.db").read_bytes()
    assert check(home) == []
    assert (home / "kgcache.db").read_bytes() == before
    with pytest.raises(NotFound, match="no data folder"):
        check(home / "mistyped")


def test_bundles_return_by_id_and_all_else_from_the_database_that_was_moved_aside(home, sound):
    aside = (home / "kgcache.db").rename(home / "aside.db")
    assert "--from" in unmended(check(home))
    assert KGCache(home).policies.find(sound["mine"])
    assert not unmended(check(home, aside))
    assert names(KGCache(home)) == sound
    assert check(home) == []


@pytest.mark.parametrize("page", ["first", "sqlite_autoindex_trees_1", "jobs", "policies"])
def test_a_damaged_page_costs_only_what_is_nowhere_else(home, sound, page):
    number = 1 if page == "first" else root_page(home, page)
    overwrite(home / "kgcache.db", (number - 1) * 4096, b"junk" * 1024)
    damaged = (home / "kgcache.db").read_bytes()
    with pytest.raises(DamagedStore, match="kgcache check"):
        KGCache(home)
    assert not unmended(check(home))
    assert names(KGCache(home)) == sound
    assert [kept.read_bytes() for kept in home.glob("kgcache.*.db")] == [damaged]


def test_what_was_cut_off_the_file_is_reported_by_name(home, sound):
    cache = KGCache(home)
    cache.build("last", objects=[f"thing {number}" for number in range(1500)])
    cache.database.close()
    path = home / "kgcache.db"
    path.write_bytes(path.read_bytes()[:-4096])
    assert unmended(check(home)).startswith("The tree 'last' is lost.")
    assert names(KGCache(home)) == sound


def test_a_file_of_junk_leaves_the_policies(home, sound):
    (home / "kgcache.db").write_bytes(b"junk" * 100)
    assert "No name can be read" in unmended(check(home))
    assert KGCache(home).policies.find(sound["mine"])


def test_rows_and_files_are_mended_from_whatever_else_holds_them(home, sound):
    cache = KGCache(home)
    before = cache.trees.page(), cache.policies.page()
    tamper(home, "UPDATE trees SET summary = '{'")
    tamper(home, "UPDATE policies SET summary = NULL")
    tamper(
        home, "UPDATE trees SET body = 7 WHERE id = ? OR id IN (SELECT tree FROM policies)", sound["default"]
    )
    tamper(home, "INSERT INTO jobs (id, state, result) VALUES ('job', 'done', '{')")
    cache.policies.path("tidy").unlink()
    assert not unmended(check(home))
    assert (cache.trees.page(), cache.policies.page()) == before
    assert check(home) == []


def test_what_cannot_be_mended_is_named_and_kept(home, sound, monkeypatch):
    tamper(
        home,
        "UPDATE trees SET body = (SELECT body FROM trees WHERE id = ?) WHERE id = ?",
        sound["hall"],
        sound["kitchen"],
    )
    overwrite(damaged := KGCache(home).policies.path("mine"), 5000, b"junk")
    (stray := home / "policies" / "stray.safetensors").write_bytes(b"junk")
    monkeypatch.setenv("KGCACHE_HOME", str(home))
    result = CliRunner().invoke(app, "check --json")
    details = [finding["detail"] for finding in json.loads(result.stdout) if not finding["mended"]]
    assert result.exit_code == 1
    assert [
        word in detail for word, detail in zip(["stray", "(kitchen)", "(mine)"], details, strict=True)
    ] == [True] * 3
    assert damaged.exists() and stray.exists()


def test_a_backup_taken_during_writes_is_a_sound_data_folder(home, sound, mine, tmp_path):
    cache, done = KGCache(home), threading.Event()

    def churn():
        while not done.wait(0.005):
            cache.policies.delete("mine")
            done.wait(0.005)
            cache.policies.put("mine", mine)

    (writer := threading.Thread(target=churn)).start()
    try:
        for number in range(4):
            backup(home, copy := tmp_path / str(number))
            assert all(finding.mended for finding in check(copy))
            assert names(KGCache(copy)) | {"mine": sound["mine"]} == sound
    finally:
        done.set()
        writer.join()


def test_a_backup_holds_what_was_imported(home, tmp_path, monkeypatch):
    (edges := tmp_path / "edges.csv").write_text("apple,fruit\npear,fruit\nfork,tool\n")
    monkeypatch.setenv("KGCACHE_HOME", str(home))
    monkeypatch.setenv("KGCACHE_OFFLINE", "1")
    for line in (["sources", "import", "conceptnet", str(edges)], ["backup", str(tmp_path / "copy")]):
        assert CliRunner().invoke(app, line).exit_code == 0
    built = KGCache(tmp_path / "copy").build("mined", objects=["apple", "fork"], source="conceptnet")
    assert built["coverage"]["placed"] == 2


def test_a_backup_overwrites_nothing_and_a_failed_one_leaves_nothing(home, tmp_path, monkeypatch):
    monkeypatch.setenv("KGCACHE_HOME", str(home))
    assert CliRunner().invoke(app, ["backup", str(tmp_path / "copy")]).exit_code == 0
    assert isinstance(CliRunner().invoke(app, ["backup", str(tmp_path / "copy")]).exception, Conflict)

    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(shutil, "copyfileobj", full)
    assert isinstance(CliRunner().invoke(app, ["backup", str(tmp_path / "failed")]).exception, StoreError)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["copy", "home"]
