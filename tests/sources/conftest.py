import pytest

from tests.sources.cache import Cache


@pytest.fixture
def cache(tmp_path):
    return Cache(tmp_path)
