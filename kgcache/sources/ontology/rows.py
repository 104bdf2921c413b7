"""An ontology as rows of the cache, which lead from a name to its terms and from a term upward."""

import re
from collections.abc import Iterator

from kgcache.names import normalize
from kgcache.sources.cache.edge_files import Row
from kgcache.sources.dumps.dumpfile import DumpFile
from kgcache.sources.ontology.model import Standing
from kgcache.sources.ontology.reading import load

NAMES, LABEL, GLOSS, PARENT, LICENCE = "names", "label", "gloss", "parent", "licence"
WHOLE = ""
"""The subject of what is said of the ontology itself."""

_QUALIFIER = re.compile(r" \([^()]*\)$")


def key(name: str) -> str:
    """The subject under which a name's terms are found. No term's own has a space.

    >>> key("AmericanHot") == key("american-hot") == "name americanhot"
    True
    """
    return "name " + normalize(name).replace(" ", "")


def read(dump: DumpFile) -> Iterator[Row]:
    """A row's weight says which of its like is preferred."""
    ontology = load(dump.name, dump.head(), dump.read)
    dump.skipped, dump.edges = ontology.skipped, sum(len(term.parents) for term in ontology.terms.values())
    shorts = ontology.short_names()
    if ontology.licence:
        yield WHOLE, LICENCE, ontology.licence[:500], 1
    for iri, term in ontology.terms.items():
        short = shorts[iri]
        yield short, LABEL, term.label, term.names[term.label]
        if term.gloss:
            yield short, GLOSS, term.gloss, 1
        yield from ((short, PARENT, shorts[parent], -rank) for rank, parent in enumerate(term.parents))
        keys = dict.fromkeys(map(key, [iri, short.replace("_", ":"), short]), Standing.CODE)
        keys |= {key(_QUALIFIER.sub("", name)): Standing.FOREIGN_SYNONYM for name in term.names}
        keys |= {key(name): term.names[name] for name in sorted(term.names, key=term.names.__getitem__)}
        yield from ((subject, NAMES, short, int(standing)) for subject, standing in keys.items())
