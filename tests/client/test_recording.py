import gymnasium
import numpy as np
import pytest
from gymnasium.vector import SyncVectorEnv

from kgcache import KGCache
from kgcache.policy.transcripts import Move, read_transcripts
from kgclient import AbstractionWrapper
from kgclient.gymnasium import VectorAbstractionWrapper
from tests.client.games import Echo

COMMANDS = ("look", "quit", "quit well")


class Paid(Echo):
    def __init__(self):
        super().__init__(COMMANDS, goal="Leave.", inventory=["a mug", "a pen"])

    def step(self, action):
        action = action if isinstance(action, str) else COMMANDS[action]
        observation, _, *rest = super().step(action)
        return observation, float(action == "quit well"), *rest


def summary(path):
    return [([move.command for move in it.moves], it.won) for it in read_transcripts(path)]


@pytest.mark.parametrize("name", ["play.jsonl", "logs/play.jsonl.gz"])
def test_every_episode_is_appended_however_it_ends(tmp_path, name):
    for episodes in ([["look", np.int64(2)], ["look"]], [["quit"], [], ["dance"]]):
        with AbstractionWrapper(Paid(), KGCache(), record=tmp_path / name) as env:
            for actions in episodes:
                env.reset()
                for action in actions:
                    env.step(action)
    assert summary(tmp_path / name) == [
        (["look", "quit well"], True),
        (["look"], False),
        (["quit"], False),
        (["dance"], False),
    ]
    first = read_transcripts(tmp_path / name)[0]
    assert (first.goal, first.moves[1]) == (
        "Leave.",
        Move("look", "", "a mug, a pen", COMMANDS, "quit well", 1),
    )


@pytest.mark.parametrize(("mode", "second"), [("SameStep", ["look", "quit"]), ("NextStep", ["quit"])])
def test_the_games_of_a_vector_are_recorded_apart(tmp_path, mode, second):
    vector = SyncVectorEnv([Paid] * 2, autoreset_mode=mode)
    with VectorAbstractionWrapper(vector, KGCache(), record=tmp_path / "log") as env:
        env.reset()
        for actions in [("quit well", "look"), ("look", "look"), ("quit", "quit well")]:
            env.step(actions)
    assert summary(tmp_path / "log") == [
        (["quit well"], True),
        (second, False),
        (["look", "look", "quit well"], True),
    ]
    assert {it.moves[0].observation for it in read_transcripts(tmp_path / "log")} == {"an apple"}


def test_textworlds_running_score_is_recorded_as_rewards(tmp_path):
    class Scoring(Paid):
        __module__ = "textworld.gym"

        def step(self, action):
            return ["Fine."], [int(action[0])], [action[0] == "2"], {"admissible_commands": [["1", "2"]]}

        def reset(self):
            return ["Hello."], {"admissible_commands": [["1", "2"]], "max_score": [2]}

    with AbstractionWrapper(Scoring(), KGCache(), record=tmp_path / "log") as env:
        env.reset()
        for action in "1122":
            env.step([action])
    [episode] = read_transcripts(tmp_path / "log")
    assert ([move.reward for move in episode.moves], episode.reward, episode.won) == ([1, 0, 1], 1, True)


def test_a_game_without_commands_cannot_be_recorded(tmp_path):
    with pytest.raises(LookupError, match="no commands"):
        AbstractionWrapper(gymnasium.Wrapper(Echo(key="menu")), KGCache(), record=tmp_path / "log").reset()
