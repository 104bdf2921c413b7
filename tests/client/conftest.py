import pytest

from kgclient import Client


@pytest.fixture(scope="module")
def client(server):
    return Client(server.url)
