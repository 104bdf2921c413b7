"""Where DBpedia's edges come from."""

from kgcache.settings import Settings
from kgcache.sources.cache.provider import Provider
from kgcache.sources.dbpedia import dump, sparql
from kgcache.sources.dumps.download import Dump

_DUMPS = (
    "ontologies/dbpedia.org/ontology--DEV/2023.02.21-124003/ontology--DEV_type=parsed_sorted.nt",
    "dbpedia/mappings/instance-types/2022.12.01/instance-types_inference=specific_lang=en.ttl.bz2",
    "dbpedia/generic/redirects/2022.12.01/redirects_lang=en.ttl.bz2",
    "dbpedia/generic/disambiguations/2022.12.01/disambiguations_lang=en.ttl.bz2",
)


def provider(name: str, title: str, settings: Settings) -> Provider:
    return Provider(
        name=name,
        title=title,
        url=settings.sparql_url,
        batch=40,
        ask=sparql.ask,
        read=dump.read,
        dumps=tuple(Dump(f"{settings.databus_url.rstrip('/')}/{path}") for path in _DUMPS),
    )
