"""The sources by name: the knowledge graphs that are built in, the encoder, and a user's imported ontologies."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from kgcache.errors import InvalidInput, NotFound
from kgcache.lexicon import ENGLISH, Lexicon
from kgcache.settings import Settings
from kgcache.sources.cache.edge_files import Imports
from kgcache.sources.cache.lookup import Lookup, Opener
from kgcache.sources.cache.provider import Provider
from kgcache.sources.conceptnet.source import ConceptNetSource
from kgcache.sources.conceptnet.source import provider as conceptnet
from kgcache.sources.dbpedia.source import DBpediaSource
from kgcache.sources.dbpedia.source import provider as dbpedia
from kgcache.sources.encoder.source import EncoderSource
from kgcache.sources.encoder.stored import ENCODER, StoredEncoder
from kgcache.sources.ontology.source import OntologySource
from kgcache.sources.source import Source
from kgcache.sources.wordnet.source import WordNetSource

WORDNET = "wordnet"
"""The source that ships with the lexicon, and the default."""

_NAME = re.compile(r"[a-z][a-z0-9_.-]{0,39}")


@dataclass(frozen=True)
class Declaration:
    title: str
    prefixes: tuple[str, ...]
    """What the ids of its concepts begin with."""
    cached: tuple[Callable[[str, str, Settings], Provider], Callable[[Opener, Lexicon], Source]] | None = None
    """For a source that is imported or asked live: where its edges come from, and what mines them."""
    noise: tuple[int, int] = (0, 0)
    """How noisy it is on common nouns, and on proper names. Beside WordNet, a noisier source is trusted less."""


BUILT_IN = {
    WORDNET: Declaration("WordNet", ("wn", "kg")),
    "conceptnet": Declaration("ConceptNet", ("cn",), (conceptnet, ConceptNetSource), noise=(2, 2)),
    "dbpedia": Declaration("DBpedia", ("dbo", "dbr"), (dbpedia, DBpediaSource), noise=(1, 0)),
}
OWNERS = {prefix: name for name, declared in BUILT_IN.items() for prefix in declared.prefixes}
"""The source that owns each prefix of an id. An ontology's prefix is its name."""


def declaration(name: str) -> Declaration:
    return BUILT_IN.get(name) or Declaration(name, (name,))


def ontologies(settings: Settings) -> list[str]:
    """The names under which ontologies have been imported."""
    return sorted({path.parent.name for path in settings.home.glob("sources/*/*.edges")} - BUILT_IN.keys())


def open_sources(settings: Settings, lexicon: Lexicon = ENGLISH) -> Mapping[str, Source]:
    """Every source by name. None of them reads its cache or uses the network until it is asked to mine."""
    sources: dict[str, Source] = {WORDNET: WordNetSource(lexicon=lexicon)}
    for name, declared in BUILT_IN.items():
        if declared.cached:
            opener = partial(Lookup, provider_of(settings, name), settings)
            sources[name] = declared.cached[1](opener, lexicon)
    sources[ENCODER] = EncoderSource(StoredEncoder(settings.home))
    # An ontology that an earlier release imported under the name "encoder" keeps that name.
    for name in ontologies(settings):
        sources[name] = OntologySource(name, Imports(settings.home, name), lexicon)
    return sources


def provider_of(settings: Settings, name: str) -> Provider:
    declared = declaration(name)
    if not declared.cached:
        raise NotFound.among("source with a live service", name, (n for n in BUILT_IN if BUILT_IN[n].cached))
    return declared.cached[0](name, declared.title, settings)


def check_ontology_name(name: str) -> None:
    if name in (*BUILT_IN, *OWNERS, ENCODER, "user"):
        raise InvalidInput(f"{name!r} is built in, so nothing can be imported under it. Choose another name.")
    if not _NAME.fullmatch(name):
        raise InvalidInput(
            f"{name[:50]!r} cannot name a source. Begin with a letter, and use at most 40 letters, "
            "digits, dots, hyphens and underscores."
        )
