"""A few small real games for any test. Import `small_games` into a conftest.py to use it."""

import pytest

from kgcache.games.cleanup import Cleanup, generate

SMALL = Cleanup(
    train=4, valid=1, test=2, objects=1, distractors=1, rooms=1, furniture=4, room_names=("kitchen",)
)


@pytest.fixture(scope="session")
def small_games(tmp_path_factory):
    """A folder with train/, valid/ and test/: one kitchen, one misplaced food, solved in two steps."""
    pytest.importorskip("textworld")
    folder = tmp_path_factory.mktemp("games")
    generate(folder, SMALL)
    return folder
