"""The record of builds, shared by every server on a data folder."""

import json
import uuid
from collections.abc import Callable
from typing import Literal, TypedDict, cast

from kgcache import limits
from kgcache.errors import Busy, Conflict, KGCacheError, NotFound
from kgcache.store.database import Database
from kgcache.store.named import now
from kgcache.store.trees import BuiltTree

State = Literal["queued", "running", "done", "failed", "cancelled"]
ACTIVE = ("queued", "running")

_ACTIVE = f"state IN {ACTIVE}"
_KEPT = 1000


class Failure(TypedDict):
    status: int
    detail: str


def failure(error: KGCacheError) -> Failure:
    return Failure(status=error.status, detail=str(error)[:4000])


INTERRUPTED = failure(
    Busy("The server stopped before this build finished. Nothing was stored: send it again.")
)


class Job(TypedDict):
    id: str
    name: str
    state: State
    created: str
    stage: str | None
    done: int | None
    total: int | None
    result: BuiltTree | None
    error: Failure | None


class JobStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, name: str, request: str, owner: str) -> tuple[str, bool]:
        """Queue a job, unless one with the same `request` hash is under way. Returns its id, and whether it is new."""
        with self._database.write() as db:
            active = dict(self._database.rows(f"SELECT request, id FROM jobs WHERE {_ACTIVE}"))
            if request in active:
                return active[request], False
            if len(active) >= limits.JOBS:
                raise Busy(f"{limits.JOBS} builds are waiting, which is the limit. Try again shortly.")
            id, jobs = uuid.uuid4().hex, db.table("jobs")
            jobs.delete_where(f"NOT {_ACTIVE} AND rowid < (SELECT max(rowid) FROM jobs) - {_KEPT}")
            jobs.insert(
                {
                    "id": id,
                    "request": request,
                    "owner": owner,
                    "name": name,
                    "state": "queued",
                    "created": now(),
                }
            )
        return id, True

    def update(self, id: str, **columns: object) -> bool:
        """Change a job that is still active. Returns False if it has ended."""
        changes = ", ".join(f"{column} = :{column}" for column in columns)
        with self._database.write() as db:
            cursor = db.execute(
                f"UPDATE jobs SET {changes} WHERE id = :id AND {_ACTIVE}", columns | {"id": id}
            )
        return cursor.rowcount > 0

    def fail(self, id: str, error: Failure) -> None:
        self.update(id, state="failed", error=json.dumps(error))

    def finish(self, id: str, result: BuiltTree) -> None:
        """Call this in the transaction that stores the tree. If the job was cancelled, it raises to undo that."""
        if not self.update(id, state="done", result=json.dumps(result)):
            raise Conflict("The build was cancelled.")

    def fail_orphans(self, is_alive: Callable[[str], bool]) -> None:
        """Fail the jobs of servers that are no longer running."""
        for id, owner in self._database.rows(f"SELECT id, owner FROM jobs WHERE {_ACTIVE}"):
            if not is_alive(owner):
                self.fail(id, INTERRUPTED)

    def get(self, id: str) -> Job:
        for job in self._select("WHERE id = ?", id):
            return job
        raise NotFound(f"There is no job {id[:100]!r}. Only the last {_KEPT:,} are kept.")

    def page(self, limit: int, offset: int) -> list[Job]:
        """Jobs, newest first."""
        return self._select("ORDER BY rowid DESC LIMIT ? OFFSET ?", limit, offset)

    def forget_ended(self) -> None:
        with self._database.write() as db:
            db.table("jobs").delete_where(f"NOT {_ACTIVE}")

    def counts(self) -> dict[State, int]:
        return dict(self._database.rows("SELECT state, count(*) FROM jobs GROUP BY state"))

    def _select(self, clause: str, *parameters: object) -> list[Job]:
        columns = list(Job.__annotations__)
        rows = self._database.rows(f"SELECT {', '.join(columns)} FROM jobs {clause}", *parameters)
        jobs = [dict(zip(columns, row, strict=True)) for row in rows]
        try:
            return [
                cast(Job, job | {key: json.loads(job[key] or "null") for key in ("result", "error")})
                for job in jobs
            ]
        except (ValueError, TypeError) as error:
            raise self._database.damaged("the record of a build") from error
