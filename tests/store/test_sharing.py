"""One database, shared by threads, processes and forked children."""

import multiprocessing
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from filelock import FileLock, Timeout

import kgcache
from kgcache import KGCache
from kgcache.caching import cached_property
from kgcache.store.database import Database

forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system does not fork")

# The parent's last connection tidies the log away as it closes, unless the child really holds its locks.
OUTLIVING = """
import os, sys
from pathlib import Path
from kgcache.store.database import Database
database = Database(Path(sys.argv[1]), [None], cache=True)
def add(name):
    with database.write() as db:
        db["things"].insert({"name": name})
add("parent")
(opened, tell_parent), (closed, tell_child) = os.pipe(), os.pipe()
if not os.fork():
    add("child")
    os.write(tell_parent, b".")
    os.read(closed, 1)
    add("orphan")
    os._exit(0)
os.read(opened, 1)
database.rows("SELECT * FROM things")
database.close()
os.write(tell_child, b".")
sys.exit(os.wait()[1])
"""


def create(db):
    db.execute("CREATE TABLE things (name TEXT)")


@forks
def test_what_a_child_wrote_outlives_its_parents_connection(tmp_path):
    Database(tmp_path / "test.db", [create]).close()
    subprocess.run([sys.executable, "-c", OUTLIVING, tmp_path / "test.db"], check=True, timeout=120)
    kept = Database(tmp_path / "test.db", [create]).rows("SELECT name FROM things")
    assert kept == [("parent",), ("child",), ("orphan",)]


@forks
def test_children_forked_while_threads_write_and_load_neither_hang_nor_lose(home, monkeypatch):
    monkeypatch.setenv("KGCACHE_CACHE_MIB", "0")  # so that trees are forever being loaded
    cache, done = KGCache(home), threading.Event()
    hall, expected = cache.tree("hall"), cache.abstract("take apple", "kitchen")
    for number in range(4):
        cache.build(f"spare {number}", objects=[f"thing {number}"])

    def work(name):
        cache.trees.put(name, hall)
        for number in range(4):
            cache.tree(f"spare {number}")
        assert cache.abstract("take apple", "kitchen") == expected

    def busy():
        while not done.is_set():
            work("parent")

    (thread := threading.Thread(target=busy)).start()
    fork = multiprocessing.get_context("fork").Process
    children = [fork(target=work, args=[f"child {number}"], daemon=True) for number in range(8)]
    try:
        for child in children:
            child.start()
    finally:
        done.set()
        thread.join()
    for child in children:
        child.join(60)
    assert [child.exitcode for child in children] == [0] * 8
    assert len(KGCache(home).trees.summary("hall")["names"]) == 2 + 8


@pytest.mark.parametrize("cache", [False, True])
def test_no_one_can_write_during_a_commit_and_the_checkpoint_within_it(tmp_path, cache):
    database, seen = Database(tmp_path / "test.db", [create], cache=cache), {}

    def try_lock(statement):
        try:
            with FileLock(tmp_path / "test.lock", blocking=False):
                seen[statement] = "free"
        except Timeout:
            seen[statement] = "held"

    with database.write() as db:
        db.execute("INSERT INTO things VALUES ('one')")
        db.conn.set_trace_callback(try_lock)
    try_lock("afterwards")
    assert seen == {"COMMIT": "held", "afterwards": "free"}


def test_no_other_module_opens_a_database_with_a_write_ahead_log():
    sources = Path(kgcache.__file__).parent.rglob("*.py")
    found = [file.name for file in sources if "journal_mode=wal" in "".join(file.read_text().lower().split())]
    assert found == ["database.py"]


def test_the_file_is_whole_without_its_log(tmp_path):
    database = Database(tmp_path / "test.db", [create])
    with database.write() as db:
        db.execute("INSERT INTO things VALUES ('one')")
    copy = shutil.copy(tmp_path / "test.db", tmp_path / "copy.db")
    assert Database(copy, [create]).rows("SELECT name FROM things") == [("one",)]


def test_a_new_database_keeps_the_log_of_one_that_is_gone(tmp_path):
    (tmp_path / "test.db-wal").write_bytes(b"the last writes")
    Database(tmp_path / "test.db", [create])
    assert [log.read_bytes() for log in tmp_path.glob("test.*.db-wal")] == [b"the last writes"]


@forks
def test_a_child_computes_a_property_that_a_thread_was_computing_at_the_fork():
    parent, entered, forked = os.getpid(), threading.Event(), threading.Event()

    class Slow:
        @cached_property
        def value(self):
            entered.set()
            return os.getpid() != parent or forked.wait(60)

    (thread := threading.Thread(target=lambda: Slow().value)).start()
    entered.wait(60)
    (child := multiprocessing.get_context("fork").Process(target=lambda: Slow().value, daemon=True)).start()
    forked.set()
    thread.join()
    child.join(20)
    assert child.exitcode == 0
