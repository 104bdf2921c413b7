"""What the store's tests share."""

import sqlite3
from contextlib import closing


def tamper(home, sql, *parameters):
    with closing(sqlite3.connect(home / "kgcache.db")) as connection, connection:
        connection.execute(sql, parameters)


def overwrite(path, start, data):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(data)


def names(cache):
    """Every tree's and policy's id, by name."""
    listed = [*cache.trees.page(), *cache.policies.page()]
    return {name: summary["id"] for summary in listed for name in summary["names"]}
