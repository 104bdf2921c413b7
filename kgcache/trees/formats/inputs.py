"""A user's file as the input of a tree or an analysis, with a preview of how it was read."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Literal, TypedDict

from msgspec import Struct

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files import decode, read_texts, tree_of
from kgcache.files.account import Ambiguous, Choice, Concept, Options, Reading
from kgcache.files.columns import Table
from kgcache.files.decoding import ENCODINGS, unpack
from kgcache.files.forms import load
from kgcache.files.hierarchy import Hierarchy
from kgcache.files.objects import objects_of
from kgcache.files.samples import samples_of
from kgcache.lexicon import Lexicon
from kgcache.lexicon.ids import synset
from kgcache.trees.formats import document

Kind = Literal["objects", "texts", "edges", "samples"]

EXPORTED = (
    "The file is an exported tree. Store it with `kgcache trees import NAME FILE` or `PUT /trees/NAME`."
)
_ROWS, _CELL_CHARS = 10, 200


class Parsed(TypedDict, total=False):
    """The field that was asked for, ready to send to `POST /trees` or to the analysis."""

    objects: list[str]
    texts: list[str]
    edges: list[tuple[str, str]]
    samples: list[tuple[str, str]]
    senses: dict[str, str]
    """Only in a preview, and where the file gives WordNet ids."""


class Preview(Struct, kw_only=True):
    """What a file gives, how it was read, and how else it could be."""

    count: int = 0
    """Of objects, texts or samples. A hierarchy's objects are its leaves."""
    summary: str = ""
    rows: list[list[str]] = []
    """The first few."""
    choices: list[Choice] = []
    notes: list[str] = []
    question: str | None = None
    """Set when the last of `choices` is the user's to make. Nothing is `parsed` until then."""
    offer: Literal["import", "edges"] | None = None
    """`import`: the file is an exported tree. `edges`: this list of objects is also a hierarchy."""
    parsed: Parsed | None = None


def preview(
    lexicon: Lexicon,
    kind: Kind,
    data: bytes,
    options: Options,
    names: bytes | None = None,
) -> Preview:
    """Read `data` as `kind`. `names` is a second file, which names the ids in the first."""

    def look_up(id: str) -> Concept | None:
        concept = synset(lexicon.wordnet, id) if id else None
        return Concept(concept, lexicon.wordnet.label(concept)) if concept else None

    reading = Reading(options, look_up)
    if names is not None and kind in ("objects", "texts"):
        raise InvalidInput("A second file of names goes only with edges or samples.")
    reading.take("encoding", ENCODINGS, options.encoding or ENCODINGS[0])
    try:
        if document.is_document(as_utf8(data, options.encoding)):
            return Preview(summary="An exported tree.", notes=[EXPORTED], offer="import")
        found = _read(kind, data, reading, names)
    except Ambiguous as error:
        made = [choice for choice in reading.choices.values() if choice.option != error.choice.option]
        return Preview(choices=[*made, error.choice], question=str(error))

    unused = [option for option, value in asdict(options).items() if value and option not in reading.choices]
    reading.note("Options that do not apply to this file", unused)
    found.choices, found.notes = list(reading.choices.values()), reading.notes
    taken = (f"{c.option.replace('_', ' ')} {c.taken!r}" for c in found.choices if c.option != "encoding")
    found.summary += f", read with {how}." if (how := ", ".join(taken)) else "."
    if found.parsed and reading.senses:
        found.parsed["senses"] = reading.senses
        found.notes.append(f"WordNet ids give the senses of {_counted(len(reading.senses), 'object')}.")
    return found


def as_utf8(data: bytes, encoding: str | None) -> bytes:
    """For the readers of exports and ontologies, which take bytes."""
    return decode(unpack(data), encoding).encode() if encoding else unpack(data)


def _load(data: bytes, reading: Reading, pairs: bool) -> Table | Hierarchy:
    from kgcache.sources.ontology.reading import is_ontology, loads

    if not is_ontology(text := as_utf8(data, reading.options.encoding)):
        return load(data, reading, pairs)
    found, terms = Hierarchy(reading), loads(text).terms
    nodes = {iri: found.node(iri, term.label) for iri, term in terms.items()}
    for iri, term in terms.items():
        for parent in term.parents:
            found.link(nodes[iri], nodes[parent])
    return found


def _read(kind: Kind, data: bytes, reading: Reading, names: bytes | None) -> Preview:
    match kind:
        case "texts":
            texts = read_texts(data, reading.options.encoding)
            return _listed(Parsed(texts=texts), [[text] for text in texts[:_ROWS]], len(texts), "text")
        case "objects":
            objects = objects_of(_load(data, reading, pairs=False), reading)
            found = _listed(
                Parsed(objects=objects), [[name] for name in objects[:_ROWS]], len(objects), "name"
            )
            found.offer = "edges" if reading.is_hierarchy else None
            return found
        case "samples":
            samples = samples_of(_load(data, reading, pairs=True), reading, names)
            found = _listed(Parsed(samples=samples), samples[:_ROWS], len(samples), "sample")
            found.summary += f" with {_counted(len({label for _, label in samples}), 'label')}"
            return found
    tree = tree_of(_load(data, reading, pairs=True), reading, names)
    edges = tree.edges()
    found = _listed(Parsed(edges=edges), edges[:_ROWS], len(tree.leaves), "object")
    found.summary += (
        f" under {_counted(len(edges) + 1 - found.count, 'class')} in {_counted(tree.layers, 'level')}"
    )
    if tree.layers > limits.LAYERS:
        reading.notes.append(
            f"A tree has at most {limits.LAYERS} layers, so only the most informative are kept."
        )
    return found


def _listed(parsed: Parsed, rows: Iterable[Iterable[str]], count: int, what: str) -> Preview:
    first = [[cell[:_CELL_CHARS] for cell in row] for row in rows]
    return Preview(count=count, summary=_counted(count, what), rows=first, parsed=parsed)


def _counted(count: int, what: str) -> str:
    return f"{count:,} {what}" + ("" if count == 1 else "es" if what.endswith("s") else "s")
