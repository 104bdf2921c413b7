"""A user's file as the input of a tree or an analysis, with a preview of how it was read."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Literal, TypedDict

from msgspec import Struct

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.files.account import Ambiguous, Choice, Options, Reading
from kgcache.files.decoding import ENCODINGS, decode, unpack
from kgcache.files.headings import Nouns
from kgcache.files.hierarchies import Hierarchy
from kgcache.files.loading import load, read_texts
from kgcache.files.results import objects_of, samples_of, tree_of
from kgcache.files.tables import Table
from kgcache.files.workbooks import is_workbook
from kgcache.lexicon import Lexicon
from kgcache.trees.formats import document

Kind = Literal["objects", "texts", "edges", "samples"]
FindObjects = Callable[[list[str]], list[str]]

EXPORTED = (
    "The file is an exported tree. Store it with `kgcache trees import NAME FILE` or `PUT /trees/NAME`."
)
_FIRST_ROWS, _LAST_ROWS, _CELL_CHARS = 10, 3, 200
_TEXTS_SEARCHED, _OBJECTS_SHOWN = 5, 500


class Parsed(TypedDict, total=False):
    """The field that was asked for, ready to send to `POST /trees` or to the analysis."""

    objects: list[str]
    texts: list[str]
    edges: list[tuple[str, str]]
    samples: list[tuple[str, str]]
    senses: dict[str, str]
    """Only in a preview, and only if the file gives WordNet ids."""


class Preview(Struct, kw_only=True):
    """What a file gives, how it was read, and how else it could be read."""

    count: int = 0
    """The number of objects, texts or samples. A hierarchy's objects are its leaves."""
    summary: str = ""
    rows: list[list[str]] = []
    """The first rows."""
    last_rows: list[list[str]] = []
    """The last rows, if they are not among the first."""
    objects: list[str] = []
    """The first 500 of the objects that game text mentions."""
    choices: list[Choice] = []
    notes: list[str] = []
    """What was left out, merged or decided."""
    question: str | None = None
    """Set when the last of `choices` is the user's to make. Nothing is `parsed` until then."""
    offer: Literal["import", "edges"] | None = None
    """`import` means that the file is an exported tree, and `edges` that this list is also a hierarchy."""
    parsed: Parsed | None = None


def preview(
    lexicon: Lexicon,
    kind: Kind,
    data: bytes,
    options: Options,
    names: bytes | None = None,
    find_objects: FindObjects | None = None,
) -> Preview:
    """Read `data` as `kind`. `names` is a second file, which names the ids in the first.

    With `find_objects`, the preview of game text shows the objects that it mentions.
    """
    reading = Reading(options, Nouns(lexicon))
    if names is not None and kind in ("objects", "texts"):
        raise InvalidInput("A second file of names goes only with edges or samples.")
    try:
        if not is_workbook(data := unpack(data)):
            reading.take("encoding", ENCODINGS, options.encoding or ENCODINGS[0])
        if document.is_document(as_utf8(data, options.encoding)):
            return Preview(summary="An exported tree.", notes=[EXPORTED], offer="import")
        found = _texts(data, reading, find_objects) if kind == "texts" else _read(kind, data, reading, names)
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
    """The unpacked file, for the readers of exports and ontologies, which take bytes."""
    data = unpack(data)
    return decode(data, encoding).encode() if encoding and not is_workbook(data) else data


def _texts(data: bytes, reading: Reading, find_objects: FindObjects | None) -> Preview:
    texts = read_texts(data, reading.options.encoding)
    found = _listed(Parsed(texts=texts), [[text] for text in texts], len(texts), "text")
    if find_objects:
        objects = find_objects(texts[:_TEXTS_SEARCHED])
        found.objects = objects[:_OBJECTS_SHOWN]
        part = f"the first {_TEXTS_SEARCHED} of " if texts[_TEXTS_SEARCHED:] else ""
        found.summary = f"{_counted(len(objects), 'object')} in {part}{found.summary}"
    return found


def _read(kind: Kind, data: bytes, reading: Reading, names: bytes | None) -> Preview:
    loaded = _load(data, reading, pairs=kind != "objects")
    if kind == "objects":
        objects = objects_of(loaded, reading)
        found = _listed(Parsed(objects=objects), [[name] for name in objects], len(objects), "name")
        found.offer = "edges" if reading.has_classes else None
    elif kind == "samples":
        samples = samples_of(loaded, reading, names)
        found = _listed(Parsed(samples=samples), samples, len(samples), "sample")
        found.summary += f" with {_counted(len({label for _, label in samples}), 'label')}"
    else:
        tree = tree_of(loaded, reading, names)
        edges = tree.edges()
        found = _listed(Parsed(edges=edges), edges, len(tree.objects), "object")
        classes = _counted(len(edges) + 1 - found.count, "class")
        found.summary += f" under {classes} in {_counted(tree.layers, 'level')}"
        if tree.layers > limits.LAYERS:
            reading.notes.append(f"Only the {limits.LAYERS} most informative levels become layers.")
    return found


def _load(data: bytes, reading: Reading, pairs: bool) -> Table | Hierarchy:
    from kgcache.sources.ontology.reading import is_ontology, loads

    if is_workbook(data) or not is_ontology(text := as_utf8(data, reading.options.encoding)):
        return load(data, reading, pairs)
    found, ontology = Hierarchy(reading), loads(text)
    if ontology.skipped:
        statements = _counted(ontology.skipped, "statement")
        reading.notes.append(f"Left out {statements} with no name or parent, such as restrictions.")
    reading.note("Left out obsolete terms", ontology.obsolete)
    reading.note("Merged with an equivalent class", ontology.merged)
    reading.note("Cycles that were cut at their last edge", ontology.cycles)
    nodes = {iri: found.node(iri, term.label) for iri, term in ontology.terms.items()}
    for iri, term in ontology.terms.items():
        for parent in term.parents:
            found.link(nodes[iri], nodes[parent])
    return found


def _listed(parsed: Parsed, rows: Sequence[Sequence[str]], count: int, what: str) -> Preview:
    def cut(some: Sequence[Sequence[str]]) -> list[list[str]]:
        return [[cell[:_CELL_CHARS] for cell in row] for row in some]

    first, last = cut(rows[:_FIRST_ROWS]), cut(rows[max(_FIRST_ROWS, len(rows) - _LAST_ROWS) :])
    return Preview(count=count, summary=_counted(count, what), rows=first, last_rows=last, parsed=parsed)


def _counted(count: int, what: str) -> str:
    return f"{count:,} {what}" + ("" if count == 1 else "es" if what.endswith("s") else "s")
