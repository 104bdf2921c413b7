import random

import pytest

from kgcache.games.catalog import open_games
from kgcache.policy.evaluation import evaluate, means
from kgcache.policy.game import Turn, over
from kgcache.policy.hyperparameters import Hyperparameters
from kgcache.policy.training import Trainer
from kgcache.policy.training.teacher import Teacher, wins_alone
from kgcache.policy.training.walkthrough import Verbs, make_plan
from tests.policy.errand import errands
from tests.policy.garden import Garden
from tests.policy.house import SEEN, houses
from tests.policy.kitchen import Kitchen


@pytest.mark.parametrize("games", [houses(SEEN, 15), [Kitchen(seed) for seed in range(15)], errands(15)])
def test_the_teacher_wins_after_mistakes_that_no_walkthrough_shows(games):
    rng, verbs = random.Random(0), Verbs()
    for game in games:
        plan = make_plan(game, game.walkthrough(), verbs)
        teacher = Teacher(plan, verbs, turn := game.reset())
        for step in range(40):
            harmless = [command for command in turn.commands if command.split()[0] not in ("cook", "eat")]
            command = rng.choice(harmless if step < 12 else sorted(teacher.advise()))
            teacher.watch(command, turn := game.step(command))
            if over(turn):
                break
        assert turn.score == turn.max_score


def test_the_teacher_opens_doors_and_makes_room_in_its_hands():
    pytest.importorskip("textworld")
    verbs = Verbs()
    for game in open_games("textworld:cooking,games=3"):
        assert any(command.startswith("drop") for command in game.walkthrough())
        assert wins_alone(game, make_plan(game, game.walkthrough(), verbs), verbs, 100)


def test_a_thing_of_the_right_kind_that_earns_no_reward_does_not_stand_in():
    game, verbs = Garden(0), Verbs()
    point, take, *_ = walkthrough = game.walkthrough()
    teacher = Teacher(make_plan(game, walkthrough, verbs), verbs, game.reset())
    assert teacher.watch(point, game.step(point))
    wrong = min(teacher.advise() - {take})
    assert not teacher.watch(wrong, game.step(wrong))
    assert take in teacher.advise()


class Safe:
    """It opens after the knob is turned twice. The turns show nothing, so the teacher thinks that one will do."""

    def __init__(self, walkthrough):
        self.name, self.walkthrough = "safe", lambda: walkthrough

    def reset(self):
        self.turns = 0
        return self.step("")

    def step(self, command):
        self.turns += command == "turn knob"
        done, won = command == "pull handle", int(command == "pull handle" and self.turns == 2)
        return Turn("Click.", "", "", ("pull handle", "turn knob"), won, won, 1, done)


def test_a_teacher_that_loses_is_reported_and_the_walkthrough_is_cloned_instead(tree):
    games = [Safe(["turn knob", "turn knob", "pull handle"])]
    trainer = Trainer(games, tree, Hyperparameters(episodes=12, imitation=1, hidden=16))
    with pytest.warns(UserWarning, match="could not win 1 of the 1 games with a walkthrough, such as safe"):
        agent = trainer.train()
    assert means(evaluate(agent.act, games, 1, greedy=True)) == (1, 3)


def test_a_walkthrough_that_loses_is_never_imitated(tree):
    def trained(walkthrough):
        trainer = Trainer([Safe(walkthrough)], tree, Hyperparameters(episodes=4, max_steps=5, hidden=8))
        while not trainer.finished:
            trainer.step()
        return trainer.bundle().manifest.id, len(trainer.warnings)

    (misled, warnings), (alone, no_warnings) = trained(["pull handle"]), trained([])
    assert (misled, warnings, no_warnings) == (alone, 1, 0)
