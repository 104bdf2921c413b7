"""Where ConceptNet's edges come from."""

from kgcache.settings import Settings
from kgcache.sources.cache.provider import Provider
from kgcache.sources.conceptnet import api, dump
from kgcache.sources.dumps.download import Dump


def provider(name: str, title: str, settings: Settings) -> Provider:
    whole = Dump(settings.conceptnet_dump_url, settings.conceptnet_dump_sha256.lower())
    return Provider(
        name=name,
        title=title,
        url=settings.conceptnet_url,
        batch=1,
        ask=api.ask,
        read=dump.read,
        dumps=(whole,),
        whole=whole.sha256,
        edition=2,  # the first dropped sense tags
    )
