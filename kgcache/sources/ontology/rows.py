"""An ontology as rows of the cache, which lead from a name to its terms and from a term upward.

Rows give a term by its id, the end of its IRI. Ids are settled as a file is imported, against the imports that
the source already has, so that one IRI has one id and no id ever comes to mean another thing.
"""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator

from kgcache.names import normalize
from kgcache.sources.cache.edge_files import Import, Imports, Row
from kgcache.sources.dumps.dumpfile import DumpFile
from kgcache.sources.dumps.triples import BASE
from kgcache.sources.ontology.model import Standing, local_name, namespace, plain_text
from kgcache.sources.ontology.rdf import OBO
from kgcache.sources.ontology.reading import load

NAMES, LABEL, GLOSS, PARENT, LICENCE, IRI = "names", "label", "gloss", "parent", "licence", "iri"
MERGED_INTO, ALIAS = "merged into", "alias"
"""They lead from an equivalent class to the term that stands for it, and back."""
NAMESAKE = "namesake"
"""It leads from an id to a term of a later file whose IRI ends alike."""
WHOLE = ""
"""The subject of what is said of the ontology itself."""

_WITH_IRIS = 3  # the first edition of imports that keeps each term's IRI
_QUALIFIER = re.compile(r" \([^()]*\)$")


def key(name: str) -> str:
    """The subject under which a name's terms are found. No id has a space, so none can be mistaken for it.

    >>> key("AmericanHot") == key("american-hot") == "name americanhot"
    True
    """
    return "name " + normalize(name).replace(" ", "")


class Importer:
    """Reads the files of one import command, and gives their terms ids that fit the source's other files."""

    def __init__(self, imports: Imports) -> None:
        self._imports = imports
        self._staged: dict[str, dict[str, str]] = {}  # for each file's checksum, the IRI of each id

    def read(self, dump: DumpFile) -> Iterator[Row]:
        """A row's weight says which of its like is preferred."""
        ontology = load(dump.name, dump.head(), dump.read)
        terms = ontology.terms
        dump.skipped = ontology.skipped + len(ontology.obsolete)
        dump.edges = sum(len(term.parents) for term in terms.values())
        for cycle in ontology.cycles:
            dump.reject(None, f"a cycle was cut at its last edge: {cycle}")
        ids = self._ids([*terms, *(alias for term in terms.values() for alias in term.aliases)], dump)
        if ontology.licence:
            yield WHOLE, LICENCE, ontology.licence[:500], 1
        for iri, id in ids.items():
            yield id, IRI, _absolute(iri, dump.name), 1
            if id != _end(iri):
                yield _end(iri), NAMESAKE, id, 1
        for iri, term in terms.items():
            id = ids[iri]
            yield id, LABEL, term.label, term.names[term.label]
            if term.gloss:
                yield id, GLOSS, term.gloss, 1
            yield from ((id, PARENT, ids[parent], -rank) for rank, parent in enumerate(term.parents))
            for alias in term.aliases:
                yield from ((id, ALIAS, ids[alias], 1), (ids[alias], MERGED_INTO, id, 1))
            codes = ((each, ids[each], ids[each].replace("_", ":")) for each in (iri, *term.aliases))
            keys = {key(code): Standing.CODE for some in codes for code in some}
            keys |= {key(_QUALIFIER.sub("", name)): Standing.FOREIGN_SYNONYM for name in term.names}
            keys |= {key(name): term.names[name] for name in sorted(term.names, key=term.names.__getitem__)}
            yield from ((subject, NAMES, id, int(standing)) for subject, standing in keys.items())

    def _ids(self, iris: list[str], dump: DumpFile) -> dict[str, str]:
        """A term that the source has keeps its id. Of new ones that end alike, the main namespace's comes first."""
        self._staged.pop(dump.sha256, None)
        stored = [
            about for about in self._imports.describe() if about.sha256 not in (dump.sha256, *self._staged)
        ]
        files = [*(_iris(self._imports, about) for about in stored), *self._staged.values()]
        known = {iri: id for file in reversed(files) for id, iri in file.items()}
        taken, spaces = {id for file in files for id in file}, Counter(map(namespace, iris))
        ids = {}
        for iri in sorted(iris, key=lambda iri: -spaces[namespace(iri)]):
            whole = _absolute(iri, dump.name)
            new = f"{_end(iri)}~{zlib.crc32(whole.encode()):x}" if _end(iri) in taken else _end(iri)
            ids[iri] = known.get(whole) or known.get(_folded(whole) + _end(iri)) or new
            taken.add(ids[iri])
        self._staged[dump.sha256] = {id: _absolute(iri, dump.name) for iri, id in ids.items()}
        return ids


def clashes(imports: Imports) -> set[str]:
    """The ids that mean different things in different files, as they can in imports that kept no IRIs."""
    abouts = imports.describe()
    if len(abouts) < 2 or all(about.edition >= _WITH_IRIS for about in abouts):
        return set()
    meanings: dict[str, set[str]] = {}
    for about in abouts:
        for id, iri in _iris(imports, about).items():
            folded = iri if about.edition < _WITH_IRIS else _folded(iri) + id.partition("~")[0]
            meanings.setdefault(id, set()).add(folded)
    return {id for id, iris in meanings.items() if len(iris) > 1}


def clash_advice(source: str, ids: Iterable[str]) -> str:
    return (
        f"An earlier kgcache gave different terms of {source}'s files one id, such as {source}:{min(ids)}. "
        f"Import the files again to tell them apart: kgcache sources import {source} FILE…"
    )


def _iris(imports: Imports, about: Import) -> dict[str, str]:
    """The IRI of each id. An earlier edition has it only as the longest of the keys that lead to the id."""
    if about.edition >= _WITH_IRIS:
        return {id: iri for id, _, iri, _ in imports.related(about, IRI)}
    codes = [row for row in imports.related(about, NAMES) if row[3] == Standing.CODE]
    keys = {id: subject for subject, _, id, _ in sorted(codes, key=lambda row: len(row[0]))}
    iris = {id: _absolute(subject.removeprefix("name "), about.name) for id, subject in keys.items()}
    return {id: _folded(iri) + id.partition("~")[0] for id, iri in iris.items()}


def _folded(iri: str) -> str:
    """As much of an IRI as its key keeps, and the same for an OBO id. The end of the IRI restores its case."""
    return key(iri.removeprefix(OBO)).replace(":", "") + " "


def _absolute(iri: str, file: str) -> str:
    """A relative IRI, such as <#dog>, belongs to its own file."""
    return f"{BASE}{file}/{iri.removeprefix(BASE)}" if iri.startswith(BASE) else iri


def _end(iri: str) -> str:
    return plain_text(re.sub(r"[\s|]", "_", local_name(iri)))[:100]
