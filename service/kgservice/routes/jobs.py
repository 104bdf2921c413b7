"""Builds under way and done."""

from typing import TypedDict

from fastapi import Response

from kgcache.store.jobs import Job
from kgservice.reference import returns
from kgservice.routes.paging import Limit, Offset
from kgservice.routing import WRITE, new_router, reply
from kgservice.state import TheService

router = new_router("jobs")


class JobPage(TypedDict):
    jobs: list[Job]


@router.get("/jobs", summary="List builds, newest first", responses=returns(JobPage))
def list_jobs(service: TheService, limit: Limit = 100, offset: Offset = 0) -> Response:
    return reply(JobPage(jobs=service.builds.page(limit, offset)))


@router.get("/jobs/{id}", summary="A build's progress, result or error", responses=returns(Job))
def get_job(service: TheService, id: str) -> Response:
    return reply(service.builds.get(id))


@router.delete("/jobs/{id}", summary="Cancel a build", responses=returns(Job), openapi_extra=WRITE)
def cancel_job(service: TheService, id: str) -> Response:
    """A build that has ended stays as it ended."""
    return reply(service.builds.cancel(id))
