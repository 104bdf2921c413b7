"""Asking the ConceptNet API for a term's parents."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct, field

from kgcache.sources.cache.edge_files import Row
from kgcache.sources.cache.remote import CutOff, Fault, Remote
from kgcache.sources.conceptnet.terms import noun, to_row

_PAGE = 1000  # the most that the API gives
_PASSES = 12
_PAGES = 100


class _Id(Struct, frozen=True):
    id: str = field(name="@id")


class _Edge(Struct, frozen=True):
    rel: _Id
    start: _Id
    end: _Id
    weight: Annotated[float, Meta(ge=-1e6, le=1e6)] = 1.0


class _View(Struct):
    next_page: str | None = field(name="nextPage", default=None)


class _Error(Struct):
    status: int | None = None


class _Page(Struct):
    edges: list[_Edge] | None = None
    view: _View | None = None
    error: _Error | None = None


def ask(remote: Remote, terms: Sequence[str]) -> list[Row]:
    return [
        row
        for term in terms
        for edge in _edges(remote, term)
        if edge.rel.id == "/r/IsA" and (row := to_row(noun(edge.start.id), noun(edge.end.id), edge.weight))
        if row[0] == term
    ]


def _edges(remote: Remote, term: str) -> set[_Edge]:
    """Edges of equal weight come in no fixed order, so pages can overlap and miss some. Ask until none is missing."""
    edges: set[_Edge] = set()
    for _ in range(_PASSES):
        pages = _pages(remote, term)
        edges.update(*pages)
        if len(edges) >= sum(len(set(page)) for page in pages):
            return edges
    raise CutOff("its pages keep repeating some edges and leaving out others", lasting=True)


def _pages(remote: Remote, term: str) -> list[list[_Edge]]:
    pages: list[list[_Edge]] = []
    while len(pages) < _PAGES:
        page = remote.persist(lambda: _page(remote, term, offset=sum(map(len, pages))))
        pages.append(page.edges or [])
        if not (page.view and page.view.next_page):
            return pages
    raise CutOff(f"over {_PAGES} pages for one term", lasting=True)


def _page(remote: Remote, term: str, offset: int) -> _Page:
    # `nextPage` is not escaped, so the query is built again for each page.
    query = {"start": f"/c/en/{term}", "rel": "/r/IsA", "offset": str(offset), "limit": str(_PAGE)}
    page, response = remote.json(_Page, "application/json", path="/query", params=query)
    if page.error:
        if page.error.status == 404 and not offset:  # an unknown node
            return _Page([])
        raise Fault(f"error {page.error.status} in its reply")
    if page.edges is None:
        raise Fault("a reply with no list of edges")
    if response.status_code == 206 or (not page.edges and page.view and page.view.next_page):
        raise CutOff("a cut-off result")
    return page
