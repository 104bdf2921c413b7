"""Exporting, comparing and analysing trees."""

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, Field

from kgcache import limits
from kgcache.text.analysis import analyze
from kgcache.trees.formats.document import Document
from kgcache.trees.formats.exports import FORMATS, FormatName
from kgcache.trees.measuring.diff import Diff, diff
from kgcache.trees.measuring.information import Analysis
from kgcache.trees.spec import Name, Text
from kgservice.bodies import download
from kgservice.reference import returns, schema_of
from kgservice.routing import new_router, reply
from kgservice.state import TheService, TheTree, TreeRef, service_of

router = new_router("trees")

_EXPORTS: dict[str, object] = {format.media_type: {} for format in FORMATS.values()}


class Samples(BaseModel):
    model_config = ConfigDict(extra="forbid")

    samples: list[tuple[Text, Name]] = Field(
        min_length=1,
        max_length=limits.MENTIONS,
        fail_fast=True,
        description="[object or state, label] pairs. A label is a best action or a goal location.",
        examples=[[["apple", "fridge"], ["pear", "fridge"], ["shirt", "wardrobe"], ["coat", "wardrobe"]]],
    )


@router.get(
    "/trees/{tree}/export",
    summary="Export a tree",
    response_class=Response,
    responses={200: {"content": _EXPORTS | {"application/json": {"schema": schema_of(Document)}}}},
)
async def export_tree(
    service: TheService, tree: TreeRef, found: TheTree, format: FormatName = "json"
) -> Response:
    """`json` imports again with the same id. `csv` has rows of child and parent, and `table` a row for each object."""
    write, media_type, suffix = FORMATS[format]
    if tree == found.id:
        tree = (await run_in_threadpool(service.cache.trees.summary, tree))["name"] or tree
    return download(await service.run_long(write, found), f"{tree}{suffix}", media_type)


@router.get("/trees/{tree}/diff/{other}", summary="Compare two trees", responses=returns(Diff))
async def diff_trees(service: TheService, found: TheTree, other: TreeRef) -> Response:
    return reply(await service.run_long(diff, found, (await service.abstractor(other)).tree))


@router.post(
    "/trees/{tree}/analysis", summary="Measure what each layer is worth", responses=returns(Analysis)
)
async def analyze_tree(request: Request, tree: TreeRef, body: Samples) -> Response:
    service = service_of(request)
    found = (await service.abstractor(tree)).tree
    return reply(await service.run_long(analyze, found, body.samples))
