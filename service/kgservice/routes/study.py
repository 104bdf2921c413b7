"""Exporting, comparing and analysing trees, and reading users' files."""

from typing import Literal, TypedDict

from fastapi import Request, Response
from pydantic import BaseModel, ConfigDict, Field

from kgcache import limits, tables
from kgcache.text.analysis import Analysis, analyze
from kgcache.trees.diff import Diff, diff
from kgcache.trees.formats import FORMATS, FormatName
from kgcache.trees.spec import Name, Text
from kgservice.reference import returns, takes_file
from kgservice.routing import admitted, body_limit, new_router, read, reply
from kgservice.state import TheService, TheTree, TreeRef, service_of

router = new_router("trees")


class Samples(BaseModel):
    model_config = ConfigDict(extra="forbid")

    samples: list[tuple[Text, Name]] = Field(
        min_length=1,
        max_length=limits.MENTIONS,
        description="[object or state, label] pairs. A label is a best action or a goal location.",
        examples=[[["apple", "fridge"], ["pear", "fridge"], ["shirt", "wardrobe"], ["coat", "wardrobe"]]],
    )


class Parsed(TypedDict, total=False):
    """The one field that was asked for, ready to send to `POST /trees` or to the analysis."""

    objects: list[str]
    texts: list[str]
    edges: list[tuple[str, str]]
    samples: list[tuple[str, str]]


@router.get(
    "/trees/{tree}/export",
    summary="Export a tree",
    response_class=Response,
    responses={200: {"content": {format.media_type: {} for format in FORMATS.values()}}},
)
async def export_tree(service: TheService, found: TheTree, format: FormatName = "json") -> Response:
    """`json` imports again with the same id; `csv` is child,parent; `table` has a row for each object."""
    write, media_type, suffix = FORMATS[format]
    with admitted(service):
        data = await service.run(True, write, found)
    return Response(
        data, 200, {"Content-Disposition": f'attachment; filename="{found.id}{suffix}"'}, media_type
    )


@router.get("/trees/{tree}/diff/{other}", summary="Compare two trees", responses=returns(Diff))
async def diff_trees(service: TheService, found: TheTree, other: TreeRef) -> Response:
    with admitted(service):
        return reply(await service.run(True, diff, found, (await service.abstractor(other)).tree))


@router.post(
    "/trees/{tree}/analysis", summary="Measure what each layer is worth", responses=returns(Analysis)
)
async def analyze_tree(request: Request, tree: TreeRef, body: Samples) -> Response:
    service = service_of(request)
    found = (await service.abstractor(tree)).tree
    with admitted(service):
        return reply(await service.run(True, analyze, found, body.samples))


@router.post(
    "/parse/{kind}",
    summary="Read a text, CSV or JSON file",
    responses=returns(Parsed),
    openapi_extra=body_limit(limits.TREE_BYTES) | takes_file("text/plain"),
)
async def parse_file(
    request: Request, service: TheService, kind: Literal["objects", "texts", "edges", "samples"]
) -> Response:
    """The body is the file itself. Nothing is stored."""
    with admitted(service):
        data = await read(request, limits.TREE_BYTES)
        return reply({kind: await service.run(True, tables.READERS[kind], data)})
