import shutil

import pytest

from benchmarks.harness import another_policy
from kgcache import KGCache


@pytest.fixture(scope="package")
def stocked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stocked")
    cache = KGCache(folder / "home")
    for name, objects in {"kitchen": ["apple", "pear", "fork"], "hall": ["coat", "hat", "lamp"]}.items():
        cache.build(name, objects=objects)
    cache.policies.put("mine", another_policy(folder, 0))
    cache.database.close()
    return folder


@pytest.fixture
def home(stocked, tmp_path):
    """A data folder with the trees `kitchen` and `hall` and the policy `mine`, which nothing has open."""
    return shutil.copytree(stocked / "home", tmp_path / "home")


@pytest.fixture
def mine(stocked):
    """The bundle of `mine`."""
    return stocked / "policy-0.safetensors"
