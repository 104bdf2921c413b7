import random
from dataclasses import replace
from importlib.metadata import EntryPoint, EntryPoints

import numpy as np
import pytest
import torch
from msgspec import structs

from kgcache import KGCache, limits
from kgcache.errors import InvalidInput, TooLarge
from kgcache.policy import architectures, bundle
from kgcache.policy.agent import Agent
from kgcache.policy.evaluation import evaluate, means, play, step_of
from kgcache.policy.game import Turn
from kgcache.policy.hyperparameters import Hyperparameters
from kgcache.policy.memory import seal, unseal
from kgcache.policy.network import LayeredMLP
from kgcache.policy.reader.memory import Memory, Thing
from kgcache.policy.reader.network import Network, TorchScorer
from kgcache.policy.reader.policy import ReaderPolicy
from kgcache.policy.reader.texts import TextParser
from kgcache.policy.step import Step
from kgcache.policy.training import Trainer
from kgcache.policy.training.survey import survey, tree_of
from kgcache.policy.transcripts import read_transcripts, write_transcripts
from kgcache.text.abstractor import Abstractor
from tests.policy.garden import Garden
from tests.policy.house import SEEN
from tests.policy.kitchen import ENGLISH, RENAMED, Kitchen

SMALL = {"hidden": 24, "features": 800, "text_dropout": 0}


def trained(verbs):
    games = [Kitchen(seed, verbs) for seed in range(100)]
    trainer = Trainer(games, tree_of(survey(games[:20]), 2), Hyperparameters(episodes=300, **SMALL))
    trainer.train()
    return trainer


def result(agent, verbs):
    return means(evaluate(agent.act, [Kitchen(seed, verbs) for seed in range(100, 160)], 1, greedy=True))


@pytest.fixture(scope="module")
def cook():
    return trained(ENGLISH)


def test_it_learns_to_read_a_note_and_keep_a_map_whatever_the_verbs_are_called(cook):
    english, renamed = cook.train(), trained(RENAMED).train()
    for reward, steps in result(english, ENGLISH), result(renamed, RENAMED):
        assert reward >= 0.95
        assert steps <= 8.5  # searching the rooms in the best order takes 7
    assert result(english, RENAMED)[0] < 0.5


def test_numpy_answers_as_torch_does(cook):
    exported = cook.bundle()
    network = Network(*exported.arrays["table"].shape)
    network.load_state_dict({name: torch.from_numpy(array) for name, array in exported.arrays.items()})
    ours = Agent(exported)
    torchs = Agent(exported, ReaderPolicy(exported, TorchScorer(exported.words.met, network)))
    for seed in range(5):
        memory = None
        for step in play(ours.act, Kitchen(seed), seed).steps():
            asked = step.model_copy(update={"memory": memory})
            decision = ours.act(asked)
            assert torchs.act(asked).probabilities == pytest.approx(decision.probabilities, abs=1e-5)
            np.testing.assert_allclose(torchs.hidden(asked), ours.hidden(asked), atol=1e-4)
            memory = decision.memory


class Fetch:
    """One step, in which only the goal says which of two commands with three objects is right."""

    def __init__(self, seed):
        self.name, self.things = str(seed), random.Random(seed).sample(SEEN["fridge"], 2)

    def reset(self):
        commands = tuple(sorted(f"move tray with {thing} to desk" for thing in self.things))
        return Turn(
            "", "", "", commands, 0, 0, 1, False, f"Bring the {self.things[0]}, never the {self.things[1]}."
        )

    def step(self, command):
        won = int(self.things[0] in command)
        return Turn("", "", "", (), won, won, 1, True)


def test_it_follows_a_goal_about_any_of_a_commands_objects_even_if_sent_once(tree):
    agent = Trainer([Fetch(n) for n in range(50)], tree, Hyperparameters(episodes=400, **SMALL)).train()
    commands = ["move tray with hammer to desk", "move tray with radio to desk"]
    for index, goal in enumerate(
        ["Bring the hammer, never the radio.", "Bring the radio, never the hammer."]
    ):
        first = agent.act(Step(observation="", commands=["wait"], goal=goal))
        assert (
            agent.act(Step(observation="", commands=commands, memory=first.memory)).probabilities[index] > 0.8
        )


def test_it_finds_what_holds_the_thing_that_earned_a_reward(tree):
    hyper = Hyperparameters(episodes=120, max_steps=10, imitation=1, **SMALL)
    agent = Trainer([Garden(seed) for seed in range(60)], tree, hyper).train()
    assert means(evaluate(agent.act, [Garden(seed) for seed in range(60, 90)], 1, greedy=True)) == (1, 4)


def test_a_text_may_have_a_names_words_in_another_order(tree):
    text = TextParser(Abstractor(tree)).text(
        "You see a parrot egg, a baby wolf, a red hat, a box 1 and 2 cups."
    )
    assert text.around("room", "egg parrot") == text.around("room", "parrot egg") != ()
    assert text.around("room", "baby baby wolf") == text.around("room", "baby wolf") != ()
    assert text.around("room", "red egg") == text.around("room", "cups 2") == ()


def test_training_that_does_harm_is_not_kept(games, tree):
    trainer = Trainer(games, tree, Hyperparameters(episodes=100, max_steps=15, **SMALL))
    for _ in range(4):
        trainer.step()
    taught = trainer.bundle().manifest.id
    trainer.learner.network.table.data.normal_(generator=torch.Generator().manual_seed(0))
    assert trainer.train().id == taught


def test_memory_stays_within_its_limit_in_an_endless_world(cook):
    agent, memory, longest = cook.train(), None, 0
    for n in range(150):
        commands = ["go north", *(f"put {'é' * 80} {n} {i} in {'長' * 80} {n} {i}" for i in range(3))]
        texts = {"observation": "長" * 1_000, "description": f"Room {n} {'長' * 200}.", "goal": "長" * 5_000}
        memory = agent.act(
            Step(commands=commands, memory=memory, last_command=commands[n % 2], **texts)
        ).memory
        longest = max(longest, len(memory))
    assert "outgrown `memory`" in agent.act(Step(commands=commands, memory=memory, **texts)).warning
    assert limits.MEMORY_BYTES / 2 < longest <= limits.MEMORY_BYTES
    assert unseal(memory, Memory).steps == 150


def test_the_most_commands_with_the_most_names_take_bounded_work(cook):
    commands = [
        "mix " + " in ".join(f"{n}{letter}" for letter in "abcdefghij") for n in range(limits.COMMANDS)
    ]
    policy = ReaderPolicy(cook.bundle())
    memory, view = policy.observe("", Step(observation="", commands=commands))
    assert len(view.parts) < 4 * limits.COMMANDS
    assert len(policy.remember(memory, commands[0])) <= limits.MEMORY_BYTES


def test_a_forged_memory_is_refused_or_played(cook):
    agent, turn = cook.train(), Kitchen(0).reset()
    with pytest.raises(InvalidInput, match="damaged"):
        agent.act(step_of(turn, memory=seal(Memory(agent.id, things={" ": Thing("", "")}))))
    odd = Memory(agent.id, map={"the kitchen": {"north": "nowhere"}}, entered={"nowhere": 99}, notes={"": ""})
    assert agent.act(step_of(turn, memory=seal(odd))).command in turn.commands


def test_a_transcript_replays_to_the_same_commands(cook, tmp_path):
    agent = cook.train()
    write_transcripts(
        tmp_path / "played.jsonl", [play(agent.act, Kitchen(n), 0, greedy=True) for n in (1, 2)]
    )
    for transcript in read_transcripts(tmp_path / "played.jsonl"):
        memory = None
        for step, move in zip(transcript.steps(), transcript.moves, strict=True):
            decision = agent.act(step.model_copy(update={"memory": memory, "greedy": True}))
            memory = decision.memory
            assert decision.command == move.command
        assert transcript.goal == "Make dinner."
        assert transcript.won == (transcript.moves[-1].reward == 1)


class Deeper(Network):
    def __init__(self, features, layers, hidden):
        super().__init__(features, layers, hidden)
        self.body = LayeredMLP(layers, [hidden, 7, hidden], gain=1)


def test_a_network_of_ones_own_is_saved_and_served_only_where_it_is_installed(
    games, tree, tmp_path, monkeypatch
):
    path, step = tmp_path / "own.safetensors", step_of(games[0].reset(), seed=0)
    with monkeypatch.context() as patch:
        patch.setattr(architectures, "_registered", {})
        architectures.register("deeper", Deeper)
        trainer = Trainer(
            games, tree, Hyperparameters(architecture="deeper", episodes=10, max_steps=8, **SMALL)
        )
        expected = trainer.train().act(step)
        path.write_bytes(trainer.bundle().dumps())
    with pytest.raises(InvalidInput, match="'deeper' is not installed"):
        bundle.check(path)

    offered = EntryPoints([EntryPoint("deeper", f"{__name__}:Deeper", architectures.GROUP)])
    monkeypatch.setattr(architectures, "_registered", {})
    monkeypatch.setattr(architectures, "entry_points", lambda group: offered)
    cache = KGCache(tmp_path / "home")
    cache.policies.put("own", path)
    assert cache.agent("own").act(step) == expected

    sound = bundle.load(path)
    path.write_bytes(
        replace(sound, settings=structs.replace(sound.settings, architecture="os:system")).dumps()
    )
    with pytest.raises(InvalidInput, match="'os:system' is not installed"):
        bundle.check(path)


def test_a_tree_that_no_bundle_could_hold_is_refused_before_training(games, tree):
    with pytest.raises(TooLarge, match="bundle's tree"):
        Trainer(games, structs.replace(tree, licences=("x" * limits.TREE_BYTES,)))


def test_games_that_share_an_engine_are_never_played_at_once(games, tree):
    class Sharing:
        owner = None

        def __init__(self, game):
            self.name, self.game = game.name, game

        def reset(self):
            Sharing.owner = self
            return self.game.reset()

        def step(self, command):
            assert Sharing.owner is self
            return self.game.step(command)

    for name in "reader", "history":
        hyper = Hyperparameters(architecture=name, episodes=5, max_steps=4, features=200)
        trainer = Trainer([*map(Sharing, games)], tree, hyper)
        trainer.train()
        assert sum(episode.steps for episode in trainer.curve) == 20
