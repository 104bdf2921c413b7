"""Reading the OBO flat file format."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from kgcache.sources.ontology.model import Ontology, Standing, Term

_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(\w*)')
_PLAIN = re.compile(r"(?:\\.|(?!\s!|\s\{\w+=).)*")  # up to a comment or a qualifier
_ESCAPE = re.compile(r"\\(.)")
_BLANKS = {"n": " ", "t": " ", "W": " "}
_LICENCE = re.compile(r'\S*licen[cs]e\s+"?([^"\s]+)')
_LINE_CHARS = 10_000

Stanza = dict[str, list[str]]


def read(lines: Iterable[str]) -> Ontology:
    terms: dict[str, Term] = defaultdict(Term)
    obsolete, licence, skipped = set(), "", 0
    for kind, tags in _stanzas(lines):
        if not kind:
            licence = next((m[1] for value in tags["property_value"] if (m := _LICENCE.match(value))), "")
        elif kind not in ("term", "instance") or not (id := "".join(map(_plain, tags["id"][:1]))):
            skipped += 1
        elif "true" in map(_plain, tags["is_obsolete"]):
            obsolete.add(id)
        else:
            _describe(terms[id], tags)
            terms[id].individual = kind == "instance"
            skipped += len(tags["relationship"])
    # A parent may be defined in another file.
    named = {parent: Term() for term in terms.values() for parent in term.parents} | terms
    return Ontology.of({id: named[id] for id in named.keys() - obsolete}, licence, skipped + len(obsolete))


def _stanzas(lines: Iterable[str]) -> Iterator[tuple[str, Stanza]]:
    """The header, then each stanza with its kind."""
    kind, tags = "", defaultdict[str, list[str]](list)
    for line in map(str.strip, lines):
        if line.startswith("["):
            yield kind, tags
            kind, tags = line[1:].partition("]")[0].lower() or "?", defaultdict(list)
        else:
            tag, _, value = line[:_LINE_CHARS].partition(":")
            tags[tag.strip().lower()].append(value.strip())
    yield kind, tags


def _describe(term: Term, tags: Stanza) -> None:
    for name in tags["name"]:
        term.call(_plain(name), Standing.ENGLISH)
    for match in filter(None, map(_QUOTED.match, tags["synonym"] + tags["exact_synonym"])):
        if match[2] != "BROAD":  # a broader word does not name this term
            term.call(_unescaped(match[1]), Standing.SYNONYM)
    for match in filter(None, map(_QUOTED.match, tags["def"][:1])):
        term.define(_unescaped(match[1]))
    # Of an intersection's parts, the genus has one word and a restriction two.
    genera = [genus for genus in map(_plain, tags["intersection_of"]) if " " not in genus]
    term.parents += filter(None, [*map(_plain, tags["is_a"] + tags["instance_of"]), *genera])


def _plain(value: str) -> str:
    match = _PLAIN.match(value)
    return _unescaped(match[0]).strip() if match else ""


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: _BLANKS.get(match[1], match[1]), text)
