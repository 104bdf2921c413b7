import pytest

from kgcache.text.abstractor import Abstractor
from kgcache.trees.default import default_tree


@pytest.fixture(scope="session")
def default():
    return Abstractor(default_tree())
