"""Reading users' files. Nothing is stored."""

from typing import Annotated

from fastapi import Depends, Query, Request, Response

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files.account import Options, some
from kgcache.trees.formats.inputs import Kind, Parsed, Preview, preview
from kgservice.bodies import read
from kgservice.reference import returns, takes_file
from kgservice.routing import body_limit, new_router, reply
from kgservice.state import TheService

router = new_router("trees")

_FILE = body_limit(limits.TREE_BYTES) | takes_file("text/plain")


async def _preview(
    request: Request,
    service: TheService,
    kind: Kind,
    options: Annotated[Options, Depends()],
    names_at: Annotated[
        int | None,
        Query(ge=0, description="The byte at which a second file starts, with a name for each id."),
    ] = None,
) -> Preview:
    data = await read(request, limits.TREE_BYTES)
    data, names = (data, None) if names_at is None else (data[:names_at], data[names_at:])
    return await service.run_long(preview, service.cache.lexicon, kind, data, options, names)


ThePreview = Annotated[Preview, Depends(_preview)]


@router.post("/parse/{kind}", summary="Read a file", responses=returns(Parsed), openapi_extra=_FILE)
async def parse_file(kind: Kind, found: ThePreview) -> Response:
    """The body is the file itself: a list, a table, a hierarchy or an ontology. The reply has only `kind`."""
    if found.question:
        choice = found.choices[-1]
        raise InvalidInput(
            f"{found.question} Set ?{choice.option}= to one of {some(choice.values, most=12)}."
        )
    if found.parsed is None:
        raise InvalidInput(found.notes[0])
    return reply({kind: found.parsed[kind]})


@router.post(
    "/parse/{kind}/preview",
    summary="Show how a file is read",
    responses=returns(Preview),
    openapi_extra=_FILE,
)
async def preview_file(found: ThePreview) -> Response:
    """As `/parse/{kind}`, with the choices made and notes. To choose otherwise, send a choice's `option`."""
    return reply(found)
