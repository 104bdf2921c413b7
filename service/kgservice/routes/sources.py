"""The sources that trees can be mined from."""

from fastapi import Response
from pydantic import BaseModel, Field

from kgservice.routing import new_router, reply
from kgservice.state import TheService

router = new_router("trees")


class SourceSummary(BaseModel):
    name: str = Field(description="What a tree's `source` calls it.")
    title: str
    ready: bool = Field(description="Built in, imported or cached. If not, a build needs its live service.")
    licence: str


class SourceList(BaseModel):
    sources: list[SourceSummary]


@router.get("/sources", summary="List the sources", response_model=SourceList)
def list_sources(service: TheService) -> Response:
    """Those that are built in, then the ontologies that `kgcache sources import` has added."""
    from kgcache.sources.cache.upkeep import holdings

    sources = [
        SourceSummary(name=held.source, title=held.title, ready=held.ready, licence=held.licence)
        for held in holdings(service.cache.settings)
    ]
    return reply(SourceList(sources=sources).model_dump())
