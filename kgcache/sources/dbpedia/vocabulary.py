"""The triples of DBpedia that bear on classes, as rows of the cache."""

import re
from urllib.parse import unquote

from kgcache.sources.cache.edge_files import Row

RESOURCE, CLASS, YAGO = "dbr:", "dbo:", "yago:"
LABELLED = "label:"
"""This prefix and a label make a subject whose edges lead to the resources with that label."""
CALLED = "class:"
"""This prefix and a class's name, as `squash` gives it, make a subject whose edge leads to the class."""

TYPE, SUBCLASS, HYPERNYM, REDIRECT, SENSE, LABEL = (
    "type",
    "subClassOf",
    "hypernym",
    "redirect",
    "sense",
    "label",
)
TOP = "top"
"""Marks a class whose parent, such as `owl:Thing`, is outside the ontology. It is known, but has no parent."""
PARENT = "parent"
"""A relation from an edge list. Its target is a name, which may be that of a class or of a resource."""

NAMESPACES = {
    RESOURCE: "http://dbpedia.org/resource/",
    CLASS: "http://dbpedia.org/ontology/",
    YAGO: "http://dbpedia.org/class/yago/",
}
RDFS_LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
RDFS_SUBCLASS = "http://www.w3.org/2000/01/rdf-schema#subClassOf"
RELATIONS = {
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#type": TYPE,
    RDFS_SUBCLASS: SUBCLASS,
    "http://purl.org/linguistics/gold/hypernym": HYPERNYM,
    "http://dbpedia.org/ontology/wikiPageRedirects": REDIRECT,
    "http://dbpedia.org/ontology/wikiPageDisambiguates": SENSE,
    RDFS_LABEL: LABEL,
}

_ENDS = {TYPE: (RESOURCE, (CLASS, YAGO)), SUBCLASS: (CLASS, (CLASS,))}
_HELPER = re.compile(r"__\d+$")
_SYNSET = re.compile(r"1(\d{8})$")
_UNSAFE = re.compile(r'["#%<>?\[\\\]^`{|}\x00-\x20\x7f-\x9f]')  # what DBpedia escapes in an IRI


def to_id(iri: str) -> str:
    """An IRI's short id, which is empty outside DBpedia's namespaces.

    >>> to_id("http://dbpedia.org/resource/%22Café%22"), to_id("http://www.w3.org/2002/07/owl#Thing")
    ('dbr:"Café"', '')
    """
    for prefix, namespace in NAMESPACES.items():
        if iri.startswith(namespace):
            return prefix + unquote(iri[len(namespace) :])
    return ""


def to_iri(id: str) -> str:
    prefix, colon, title = id.partition(":")
    return NAMESPACES[prefix + colon] + _UNSAFE.sub(lambda m: "%" + m[0].encode().hex("%").upper(), title)


def resource(title: str) -> str:
    """Wikipedia capitalises the first letter of a title and no other."""
    return RESOURCE + "_".join((title[:1].upper() + title[1:]).split())


def squash(name: str) -> str:
    """A class's name without case or punctuation, so that all its spellings match.

    >>> squash("MusicalArtist") == squash("musical_artist") == "musicalartist"
    True
    """
    return "".join(filter(str.isalnum, name.casefold()))


def offset(id: str) -> int | None:
    """The WordNet 3.0 offset in a YAGO class, as in `yago:Plant100017222`."""
    match = _SYNSET.search(id) if id.startswith(YAGO) else None
    return int(match[1]) if match else None


def to_row(subject: str, relation: str, target: str) -> Row | None:
    """The row of a triple of IRIs, unless it says nothing about a class."""
    child, parent = to_id(subject), to_id(target)
    if relation == SUBCLASS and child.startswith(CLASS) and not parent.startswith(CLASS):
        return child, TOP, "", 1.0
    start, end = _ENDS.get(relation, (RESOURCE, (RESOURCE,)))
    if child == parent or not child.startswith(start) or not parent.startswith(end):
        return None
    if ("__" in child and _HELPER.search(child)) or (parent.startswith(YAGO) and offset(parent) is None):
        return None
    return child, relation, parent, 1.0
