"""Asking a SPARQL endpoint about resources, classes and labels."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from msgspec import Struct
from pyoxigraph import Literal, NamedNode

from kgcache.sources.cache.edge_files import Row
from kgcache.sources.cache.remote import CutOff, Remote
from kgcache.sources.dbpedia import vocabulary as v

_PAGE = 2000
_ROWS = 100_000
_PREDICATES = " ".join(f"<{iri}>" for iri, relation in v.RELATIONS.items() if relation != v.LABEL)


class _Term(Struct, frozen=True):
    value: str


class _Binding(Struct, frozen=True):
    s: _Term
    o: _Term
    p: _Term | None = None


class _Results(Struct):
    bindings: list[_Binding]


class _Reply(Struct):
    results: _Results


def ask(remote: Remote, subjects: Sequence[str]) -> list[Row]:
    labels = [subject for subject in subjects if subject.startswith(v.LABELLED)]
    ids = [subject for subject in subjects if subject.startswith((v.RESOURCE, v.CLASS))]
    asked = set(subjects)
    return [row for row in _labelled(remote, labels) + _described(remote, ids) if row[0] in asked]


def _labelled(remote: Remote, labels: list[str]) -> list[Row]:
    if not labels:
        return []
    values = " ".join(str(Literal(label.removeprefix(v.LABELLED), language="en")) for label in labels)
    found = _select(remote, "?s ?o", f"VALUES ?o {{ {values} }} ?s <{v.RDFS_LABEL}> ?o")
    ids = [(row.o.value, v.to_id(row.s.value)) for row in found]
    return [
        (v.LABELLED + label, v.LABEL, id, 1.0)
        for label, id in ids
        if id.startswith(v.RESOURCE) and not id.startswith("dbr:Category:")
    ]


def _described(remote: Remote, ids: list[str]) -> list[Row]:
    nodes = []
    for id in ids:
        with suppress(ValueError):  # what cannot be an IRI is no resource
            nodes.append(str(NamedNode(v.to_iri(id))))
    if not nodes:
        return []
    pattern = f"""
        VALUES ?s {{ {" ".join(nodes)} }} VALUES ?p {{ {_PREDICATES} }} ?s ?p ?o
        FILTER(isIRI(?o) && (?p = <{v.RDFS_SUBCLASS}> || STRSTARTS(STR(?o), "http://dbpedia.org/")))
    """
    rows = (
        v.to_row(row.s.value, v.RELATIONS[row.p.value], row.o.value)
        for row in _select(remote, "?s ?p ?o", pattern)
        if row.p and row.p.value in v.RELATIONS
    )
    return [row for row in rows if row]


def _select(remote: Remote, variables: str, pattern: str) -> list[_Binding]:
    """Every row. An endpoint may cap a page without saying so, so only an empty page ends the result."""
    query = f"SELECT DISTINCT {variables} WHERE {{ {pattern} }} ORDER BY {variables} LIMIT {_PAGE}"
    rows: list[_Binding] = []
    while page := remote.persist(partial(_page, remote, f"{query} OFFSET {len(rows)}")):
        rows += page
        if len(rows) > _ROWS or len(set(rows)) < len(rows):
            raise CutOff("pages that repeat rows or never end", lasting=True)
    return rows


def _page(remote: Remote, query: str) -> list[_Binding]:
    reply, response = remote.json(_Reply, "application/sparql-results+json", form={"query": query})
    rows = reply.results.bindings
    # Virtuoso sends what it has found when time runs out. Such a result is useless, unlike a capped page.
    if "X-SPARQL-MaxRows" in response.headers and "X-SQL-State" not in response.headers and rows:
        return rows
    if response.status_code == 206 or {"x-sql-state", "x-sparql-maxrows"} & set(
        map(str.lower, response.headers)
    ):
        raise CutOff("a cut-off result")
    return rows
