"""The store's tables, as the migrations that make them."""

from sqlite_utils import Database

from kgcache.store.database import Migration

FILE = "kgcache.db"


def _first(db: Database) -> None:
    # A summary is JSON. Its column comes before the body, so that listing trees does not read their bodies.
    db.table("trees").create({"id": str, "created": str, "summary": str, "body": bytes}, pk="id")
    db.table("policies").create(
        {"id": str, "created": str, "summary": str, "tree": str},
        pk="id",
        foreign_keys=[("tree", "trees", "id")],
    )
    for kind, table in (("tree", "trees"), ("policy", "policies")):
        names = db.table(f"{kind}_names")
        names.create({"name": str, "id": str}, pk="name", foreign_keys=[("id", table, "id")])
        names.create_index(["id"])
    db.execute(
        "CREATE TABLE tree_editions "
        "(edition TEXT PRIMARY KEY, id TEXT REFERENCES trees (id) ON DELETE CASCADE, summary TEXT, body BLOB)"
    )
    db.table("tree_names").add_column("edition", str)
    db.table("jobs").create(
        {
            "id": str,
            "request": str,
            "owner": str,
            "name": str,
            "state": str,
            "created": str,
            "stage": str,
            "done": int,
            "total": int,
            "result": str,
            "error": str,
        },
        pk="id",
    )


def _policy_history(db: Database) -> None:
    """Record every name that has pointed at a policy, since an episode may continue under any of them."""
    db.execute(
        "CREATE TABLE policy_history "
        "(id TEXT REFERENCES policies (id) ON DELETE CASCADE, name TEXT, PRIMARY KEY (id, name))"
    )
    db.execute("INSERT INTO policy_history SELECT id, name FROM policy_names")
    # A policy without a name lost it to a later policy. The store does not say which, so all of them count.
    db.execute("""
        INSERT INTO policy_history SELECT old.id, name
        FROM policies old, policies later JOIN policy_names ON policy_names.id = later.id
        WHERE later.rowid > old.rowid AND old.id NOT IN (SELECT id FROM policy_names)
    """)


def _safe_writes(db: Database) -> None:
    """Add what it takes to notice that a write would undo another one."""
    tree = "REFERENCES trees ON DELETE CASCADE"
    db.execute(f"CREATE TABLE tree_digests (id TEXT PRIMARY KEY {tree}, digest TEXT UNIQUE) WITHOUT ROWID")
    db.execute(f"CREATE TABLE tree_history (id TEXT {tree}, name TEXT, PRIMARY KEY (id, name))")
    db.execute("INSERT INTO tree_history SELECT id, name FROM tree_names JOIN trees USING (id)")
    db.execute("CREATE TABLE receipts (key TEXT PRIMARY KEY, outcome TEXT)")
    db.execute("CREATE TABLE preloaded (kind TEXT, name TEXT, PRIMARY KEY (kind, name))")


MIGRATIONS: list[Migration] = [_first, _policy_history, _safe_writes]
