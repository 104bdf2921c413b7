"""Reading ConceptNet's dump of assertions, or an edge list."""

import re
from collections.abc import Iterator
from typing import Annotated

import msgspec

from kgcache.sources.cache.edge_files import Row
from kgcache.sources.conceptnet.terms import PREFIX, Sense, noun, term, to_row
from kgcache.sources.dumps.dumpfile import DumpFile
from kgcache.sources.dumps.edgelist import read_pairs

_ASSERTION = re.compile(rb"/a/\[/r/|\t/r/\w+\t/c/[^\t\n]+\t/c/[^\t\n]+\t\{")
_RELATIONS = {b"/r/IsA", b"/r/InstanceOf"}


class _Details(msgspec.Struct):
    weight: Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)] = 1.0


def read(dump: DumpFile) -> Iterator[Row]:
    """The is-a edges between English nouns."""
    head = dump.head()
    return _assertions(dump) if _ASSERTION.search(head) else _pairs(dump, head)


def _assertions(dump: DumpFile) -> Iterator[Row]:
    details = msgspec.json.Decoder(_Details)
    for first, lines in dump.blocks():
        skipped = 0
        for number, line in enumerate(lines, first):
            fields = line.split(b"\t", 4)
            if len(fields) < 5:
                if line.strip():
                    dump.reject(number, f"expected 5 fields separated by tabs, found {len(fields)}")
            elif fields[1] not in _RELATIONS:
                skipped += 1  # Nearly every row is skipped, so nothing is decoded before this.
            else:
                try:
                    child, parent = noun(fields[2].decode()), noun(fields[3].decode())
                    weight = details.decode(fields[4]).weight
                except (ValueError, RecursionError, msgspec.DecodeError) as error:
                    dump.reject(number, str(error))
                    continue
                if row := to_row(child, parent, weight):
                    yield row
                else:
                    skipped += 1
        dump.skipped += skipped


def _pairs(dump: DumpFile, head: bytes) -> Iterator[Row]:
    for pair in read_pairs(dump, head):
        if row := to_row(_sense(pair.child), _sense(pair.parent), pair.weight):
            yield row
        else:
            dump.skipped += 1


def _sense(name: str) -> Sense | None:
    return noun(name) if name.startswith("/c/") else Sense(term(name.removeprefix(PREFIX)))
