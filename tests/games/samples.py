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


def follows_its_walkthrough(game):
    """Whether the walkthrough wins. Each of its commands must be admissible."""
    commands, turn = game.walkthrough(), game.reset()
    assert turn.score < turn.max_score
    for command in commands:
        if not turn.done:
            assert command in turn.commands
            turn = game.step(command)
    return turn.done and turn.score == turn.max_score
