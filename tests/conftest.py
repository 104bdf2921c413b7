import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# No test may reach a real service or the user's own store: remote sources point at a closed loopback port.
os.environ["KGCACHE_CONCEPTNET_URL"] = os.environ["KGCACHE_SPARQL_URL"] = "http://127.0.0.1:9"


@pytest.fixture(scope="session", autouse=True)
def default_home(tmp_path_factory):
    os.environ["KGCACHE_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="session")
def data():
    """The folder of public games and gold sets."""
    folder = os.environ.get("KGCACHE_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set KGCACHE_TEST_DATA to the folder of public data (docs/development.md)")
    return Path(folder)
