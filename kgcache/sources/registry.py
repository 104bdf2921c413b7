"""The sources by name."""

from collections.abc import Mapping

from kgcache.settings import Settings
from kgcache.sources.conceptnet.source import ConceptNetSource
from kgcache.sources.dbpedia.source import DBpediaSource
from kgcache.sources.source import Source
from kgcache.sources.wordnet.source import WordNetSource


def open_sources(settings: Settings, refresh: bool = False) -> Mapping[str, Source]:
    """Every source; none touches the disk or the network until it mines.

    With `refresh` they ask their live services again, rather than use earlier answers.
    """
    return {
        "wordnet": WordNetSource(),
        "conceptnet": ConceptNetSource(settings, refresh),
        "dbpedia": DBpediaSource(settings, refresh),
    }
