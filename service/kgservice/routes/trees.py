"""Building, listing, importing and deleting trees."""

import asyncio
from functools import partial
from time import monotonic
from typing import TypedDict

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import ConfigDict, Field

from kgcache import limits
from kgcache.store.jobs import ACTIVE, Job
from kgcache.store.named import check_name
from kgcache.store.trees import BuiltTree, TreeSummary
from kgcache.trees.formats import document
from kgcache.trees.spec import Name, TreeSpec
from kgservice.bodies import read
from kgservice.problems import problem
from kgservice.reference import returns, takes_json
from kgservice.routes.paging import Limit, Offset
from kgservice.routing import REPEATABLE_WRITE, body_limit, location, new_router, receipt_key, reply
from kgservice.state import TheService, TreeRef, service_of

router = new_router("trees")


class TreeRequest(TreeSpec):
    """Options left out are the base tree's, or else the defaults."""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"name": "kitchen", "objects": ["apple", "pear", "fridge", "oven"]}]}
    )

    name: Name
    replace: bool = Field(False, description="Take the name from another tree, which stays under its id.")


class TreePage(TypedDict):
    trees: list[TreeSummary]
    total: int


@router.post(
    "/trees",
    summary="Build a tree",
    status_code=201,
    responses=returns(BuiltTree, 201, "Built") | returns(Job, 202, "Still building: follow `Location`"),
    openapi_extra=REPEATABLE_WRITE | body_limit(limits.TREE_BYTES),
)
async def build_tree(request: Request, body: TreeRequest) -> Response:
    """Waits up to 30 s for the build, or not at all with the header `Prefer: respond-async`."""
    service = service_of(request)
    id = await run_in_threadpool(
        lambda: service.builds.submit(
            body.name, body, body.replace, receipt_key(request, body.model_dump_json())
        )
    )
    patience = 0 if "respond-async" in request.headers.get("prefer", "") else service.settings.build_wait
    started = monotonic()
    while (job := await run_in_threadpool(service.builds.get, id))["state"] in ACTIVE:
        if (waited := monotonic() - started) >= patience:
            return reply(job, 202, {"Location": location(request, f"/jobs/{id}")})
        await asyncio.sleep(min(0.02 + waited / 10, 0.5))
    if job["result"]:
        return _created(request, job["result"])
    if job["error"]:
        return problem(**job["error"])
    return problem(409, "The build was cancelled.")


@router.get("/trees", summary="List the stored trees", responses=returns(TreePage))
def list_trees(service: TheService, limit: Limit = 100, offset: Offset = 0) -> Response:
    return reply(TreePage(trees=service.cache.trees.page(limit, offset), total=len(service.cache.trees)))


@router.get("/trees/{tree}", summary="Describe a tree", responses=returns(TreeSummary))
def get_tree(service: TheService, tree: TreeRef) -> Response:
    return reply(service.cache.trees.summary(tree))


@router.put(
    "/trees/{tree}",
    summary="Import an exported tree under this name",
    status_code=201,
    responses=returns(TreeSummary, 201, "Stored"),
    openapi_extra=REPEATABLE_WRITE | body_limit(limits.TREE_BYTES) | takes_json(document.Document),
)
async def import_tree(request: Request, service: TheService, tree: str, replace: bool = False) -> Response:
    check_name(tree)
    imported = await service.run_long(document.loads, await read(request, limits.TREE_BYTES))
    put = partial(service.cache.trees.put, tree, imported, replace=replace)
    summary = await run_in_threadpool(
        lambda: service.receipts.once(receipt_key(request, imported.checksum), put)
    )
    return _created(request, summary)


@router.delete("/trees/{tree}", summary="Delete a tree", status_code=204, openapi_extra=REPEATABLE_WRITE)
def delete_tree(request: Request, service: TheService, tree: TreeRef) -> None:
    """By id, the tree is deleted with all its names. By name, the tree is kept if it has another name."""
    service.receipts.once(receipt_key(request), partial(service.cache.trees.delete, tree))


def _created(request: Request, summary: TreeSummary) -> Response:
    return reply(summary, 201, {"Location": location(request, f"/trees/{summary['id']}")})
