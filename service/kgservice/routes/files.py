"""Reading users' files. Nothing is stored."""

from typing import Annotated, NamedTuple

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


class _Upload(NamedTuple):
    data: bytes
    options: Options
    names: bytes | None


async def _upload(
    request: Request,
    options: Annotated[Options, Depends()],
    names_at: Annotated[
        int | None,
        Query(ge=0, description="The byte at which a second file starts, with a name for each id."),
    ] = None,
) -> _Upload:
    data = await read(request, limits.TREE_BYTES)
    return _Upload(data[:names_at], options, None if names_at is None else data[names_at:])


TheUpload = Annotated[_Upload, Depends(_upload)]


@router.post("/parse/{kind}", summary="Read a file", responses=returns(Parsed), openapi_extra=_FILE)
async def parse_file(kind: Kind, upload: TheUpload, service: TheService) -> Response:
    """The body is the file itself: a list, a table, a workbook, a hierarchy or an ontology.

    The reply has only the field `kind`. The preview says what was left out.
    """
    found = await service.run_long(preview, service.cache.lexicon, kind, *upload)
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
async def preview_file(kind: Kind, upload: TheUpload, service: TheService) -> Response:
    """Reads the file as `/parse/{kind}` does, and adds the choices that were made and what was left out.

    To choose otherwise, send a choice's `option` as a parameter of the query.
    """
    from kgcache.text.harvest import harvest

    lexicon = service.cache.lexicon

    def find_objects(texts: list[str]) -> list[str]:
        return harvest(texts, lexicon=lexicon).names

    return reply(await service.run_long(preview, lexicon, kind, *upload, find_objects))
