import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from kgcache.errors import StoreError
from kgcache.store.database import Database
from kgcache.store.loaded import Loaded


def first(db):
    db.table("things").insert_all({"name": f"thing {n}"} for n in range(2000))


def second(db):
    db.table("things").add_column("colour", str, not_null_default="red")


@pytest.fixture
def path(tmp_path):
    Database(tmp_path / "test.db", [first]).close()
    return tmp_path / "test.db"


def test_an_older_store_is_migrated_once_with_its_rows(path):
    with ThreadPoolExecutor(6) as pool:
        opened = list(pool.map(lambda _: Database(path, [first, second]), range(6)))
    assert opened[0].rows("SELECT count(*) FROM things WHERE colour = 'red'") == [(2000,)]


def test_a_store_opens_and_is_read_while_another_writes(path):
    with Database(path, [first]).write() as db:
        db["things"].delete_where()
        assert Database(path, [first]).rows("SELECT count(*) FROM things") == [(2000,)]


def test_many_that_start_together_make_one_store(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        opened = list(pool.map(lambda _: Database(tmp_path / "new.db", [first]), range(8)))
    assert [database.rows("SELECT count(*) FROM things") for database in opened] == [[(2000,)]] * 8


def test_a_failed_migration_changes_nothing(path):
    with pytest.raises(ZeroDivisionError):
        Database(path, [first, second, lambda db: 1 / 0])
    assert Database(path, [first]).rows("SELECT name FROM pragma_table_info('things')") == [("name",)]


def test_a_failed_write_changes_nothing(path):
    database = Database(path, [first])
    with pytest.raises(ZeroDivisionError), database.write() as db:
        db["things"].delete_where()
        with database.write() as inner:
            inner["things"].insert({"name": "new"})
        raise ZeroDivisionError
    assert database.rows("SELECT count(*) FROM things") == [(2000,)]


def run(sql):
    def change(path):
        with closing(sqlite3.connect(path)) as connection:
            connection.execute(sql)

    return change


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (run("PRAGMA user_version = 9"), "newer kgcache"),
        (run("PRAGMA application_id = 1"), "not a kgcache store"),
        (lambda path: path.write_bytes(b"not a database" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-5000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096), "damaged"),
    ],
)
def test_a_store_that_cannot_be_trusted_is_refused_and_left_untouched(path, change, message):
    change(path)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=message):
        Database(path, [first, second])
    assert path.read_bytes() == before


def test_a_home_that_is_a_file_is_explained(path):
    with pytest.raises(StoreError, match="KGCACHE_HOME"):
        Database(path / "test.db", [first])


def test_what_is_loaded_stays_within_its_bytes():
    loaded = Loaded(lambda id: (id.upper(), 30), budget=100)
    assert [loaded.get(id) for id in "abcad"] == list("ABCAD")
    assert [loaded.peek(id) for id in "abcd"] == ["A", None, "C", "D"]
