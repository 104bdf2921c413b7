import pytest

from kgcache import KGCache
from kgcache.sources.encoder.importing import import_encoder


@pytest.fixture(scope="package")
def cache(tmp_path_factory):
    """A data folder without the encoder."""
    return KGCache(tmp_path_factory.mktemp("plain"))


@pytest.fixture(scope="package")
def encoded(tmp_path_factory, encoder_folder):
    """A data folder with the encoder."""
    cache = KGCache(tmp_path_factory.mktemp("encoded"))
    import_encoder(cache.settings, [encoder_folder])
    return cache
