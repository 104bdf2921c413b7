from collections import Counter

import numpy as np
import pytest
import torch

from kgcache import KGCache
from kgcache.errors import InvalidInput
from kgcache.policy.agent import Agent
from kgcache.policy.embeddings import Embeddings
from kgcache.policy.evaluation import evaluate, means
from kgcache.policy.game import Turn
from kgcache.policy.hyperparameters import Hyperparameters
from kgcache.policy.reader.network import Network
from kgcache.policy.step import Step
from kgcache.policy.training import Trainer
from kgcache.policy.training.runs import Run
from kgcache.policy.training.table import FeatureTable
from kgcache.policy.transcripts import Move, Transcript
from tests.policy.house import SEEN, UNSEEN, houses


def interrupt_at(games):
    def progress(stage, done, total):
        if done == games:
            raise KeyboardInterrupt

    return progress


def test_it_learns_and_generalises_to_objects_that_it_never_saw(trainer, agent, tree):
    assert not set().union(*UNSEEN.values()) & set(tree.listed)
    untrained = Trainer(trainer.games, tree, trainer.hyper).agent()
    assert means(evaluate(untrained.act, houses(SEEN, 10, seed=1), plays=1, max_steps=30))[0] < 0.6
    for objects in SEEN, UNSEEN:
        reward, steps = means(evaluate(agent.act, houses(objects, 20, seed=1), plays=2))
        assert reward >= 0.95
        # Seeds and processors spread it from 7 to 9.5. Without classes, unseen objects take over 12.
        assert steps <= 11


def test_classes_and_not_trial_and_error_place_an_unseen_object(agent, games, tree):
    def first_try(agent):
        chances = []
        for home, things in UNSEEN.items():
            for thing in things:
                commands = [f"put {thing} in {place}" for place in UNSEEN]
                decision = agent.act(Step(observation="", commands=commands))
                chances.append(decision.probabilities[list(UNSEEN).index(home)])
        return np.mean(chances)

    base = Trainer(games, tree, Hyperparameters(method="base", episodes=20)).train()
    assert first_try(base) == pytest.approx(0.5, abs=1e-4)
    assert first_try(agent) > 0.85


class Errand:
    """One step, in which only the observation says which command is right."""

    def __init__(self, thing):
        self.name = thing

    def reset(self):
        commands = tuple(f"take {thing}" for thing in SEEN["fridge"])
        return Turn(f"Fetch the {self.name.title()}!", "", "", commands, 0, 0, 1, False)

    def step(self, command):
        won = int(command == f"take {self.name}")
        return Turn("", "", "", (), won, won, 1, True)


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("sum", {"text": True}),
        ("residual", {"features": 200, "hidden": 16}),
        ("base", {"features": 200, "hidden": 16}),
    ],
)
def test_from_reward_alone_it_learns_to_read_the_observation(tree, method, settings, tmp_path):
    errands = [Errand(thing) for thing in SEEN["fridge"]]
    trainer = Trainer(errands, tree, Hyperparameters(method=method, episodes=400, **settings))
    Run(tmp_path / "errand").train(trainer)
    assert means(evaluate(Agent.load(tmp_path / "errand").act, errands))[0] >= 0.9


class Sorting:
    """One step, in which nothing but the object's own name says where it belongs."""

    def __init__(self, thing, place):
        self.name, self.right = thing, f"put {thing} in {place}"

    def reset(self):
        return Turn(
            "", "", "", tuple(f"put {self.name} in {p}" for p in ("box", "bag", "tin")), 0, 0, 1, False
        )

    def step(self, command):
        return Turn("", "", "", (), won := int(command == self.right), won, 1, True)

    def walkthrough(self):
        return [self.right]


@pytest.mark.parametrize("method", ["base", "residual"])
def test_it_fits_games_whose_facts_occur_once_in_a_batch(tree, method):
    games = [Sorting(thing, ("box", "bag", "tin")[n % 3]) for n, thing in enumerate(SEEN["fridge"])]
    agent = Trainer(games, tree, Hyperparameters(method=method, episodes=160, hidden=16)).train()
    assert means(evaluate(agent.act, games, 1, greedy=True))[0] == 1


def test_a_full_table_gives_its_rows_to_the_commonest_facts_whenever_they_come():
    network, rng = Network(0, 2, 4), np.random.default_rng(0)
    table = FeatureTable(network, capacity=2, classes=True)
    for counts in {"early": 1, "steady@0": 9}, {"late": 2}, {"late": 2}:
        table.count(Counter(counts))
        table.admit(rng)
    assert table.names == ["late", "steady@0"]
    assert network.visible.flatten().tolist() == [1, 1, 1, 0]


def test_ppo_compares_policies_that_both_have_the_repeat_penalty(games, tree):
    """With weights that cannot move, the old policy is the one that played, and the new one is the same."""
    hyper = Hyperparameters(
        episodes=3, imitation=0, learning_rate=1e-12, repeat_penalty=50, hidden=8, epochs=1
    )
    trainer = Trainer(games, tree, hyper)
    trainer.step()
    free = Trainer(games, tree, hyper.model_copy(update={"repeat_penalty": 0}))
    free.step()
    assert trainer.log[0]["kl"] < 0.01
    assert trainer.log[0]["entropy"] < free.log[0]["entropy"] - 0.02


@pytest.fixture(scope="module")
def demonstrations():
    def demonstration(game):
        turn, moves = game.reset(), []
        for command in game.walkthrough():
            seen, turn = turn, game.step(command)
            moves.append(Move(*seen[:4], command, turn.reward))
        return Transcript(game.name, "", "", 1, True, moves)

    return [demonstration(game) for game in houses(SEEN, 40)]


def test_it_clones_recorded_episodes_and_a_later_run_goes_on_from_the_bundle(demonstrations, games, tmp_path):
    def reward(agent):
        return means(evaluate(agent.act, houses(SEEN, 15, seed=1), 1, greedy=True))[0]

    cloned = Trainer([], hyper=Hyperparameters(hidden=16, passes=4), demonstrations=demonstrations).train()
    assert reward(cloned) >= 0.8
    cloned.save(tmp_path / "cloned")
    trainer = Trainer(
        games, hyper=Hyperparameters(episodes=20, max_steps=12), start=Agent.load(tmp_path / "cloned")
    )
    step = Step(observation="", commands=["take pear from oven", "look"])
    assert trainer.agent().act(step).probabilities == cloned.act(step).probabilities
    assert reward(trainer.train()) >= 0.8
    with pytest.raises(InvalidInput, match="hidden=16"):
        Trainer(games, hyper=Hyperparameters(hidden=8), start=cloned)


def test_it_takes_a_stored_trees_name_and_stores_its_result(games, tmp_path, monkeypatch):
    monkeypatch.setenv("KGCACHE_HOME", str(tmp_path))
    tree = KGCache().build("mine", objects=["apple", "shirt"])
    agent = Trainer(games, "mine", Hyperparameters(episodes=1, max_steps=2, hidden=4)).train()
    agent.store("mine")
    assert (KGCache().agent("mine").id, agent.manifest.tree.id) == (agent.id, tree["id"])


def test_the_released_name_of_smoothing_is_still_read():
    assert Hyperparameters(doubt=0.5).smoothing == 0.5


@pytest.mark.parametrize("architecture", ["reader", "history"])
def test_an_interrupted_run_resumes_to_the_same_policy(games, tree, tmp_path, architecture, monkeypatch):
    def trainer(**changes):
        small = {"episodes": 18, "batch": 5, "max_steps": 10, "features": 500}
        return Trainer(games, tree, Hyperparameters(architecture=architecture, **small, **changes))

    whole, broken = Run(tmp_path / "whole.safetensors"), Run(tmp_path / "broken.safetensors")
    whole.train(trainer())
    with pytest.raises(KeyboardInterrupt):
        broken.train(trainer(), progress=interrupt_at(10))
    with pytest.raises(InvalidInput, match="differs in: seed, gamma"):
        broken.train(trainer(seed=1, gamma=0.5))
    with monkeypatch.context() as patch, pytest.raises(InvalidInput, match="differs in: games"):
        patch.setattr(games[0], "content", "another game under its name", raising=False)
        broken.train(trainer())
    seen = []
    broken.train(trainer(), progress=lambda stage, done, total: seen.append(done))
    assert 5 not in seen
    assert broken.bundle.read_bytes() == whole.bundle.read_bytes()
    assert broken.curve.read_bytes() == whole.curve.read_bytes()
    assert len(whole.curve.read_text().splitlines()) == 1 + 18

    assert whole.log.read_text().startswith("episodes,loss,kl,entropy,share/0,share/1")
    assert broken.log.read_bytes() == whole.log.read_bytes()

    data = broken.checkpoint.read_bytes()
    middle = len(data) // 2
    for damaged in data[:-9], data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]:
        broken.checkpoint.write_bytes(damaged)
        with pytest.raises(InvalidInput, match="damaged"):
            broken.train(trainer())


def test_pretrained_vectors_travel_in_the_bundle(games, tree, tmp_path):
    table = {word: Embeddings(6, 9).vector(word) for word in ("apple", "peach")}
    trainer = Trainer(games, tree, Hyperparameters(method="base", episodes=5), Embeddings(6, table=table))
    Run(tmp_path / "policy").train(trainer)
    step = Step(observation="", commands=["take peach", "take plum", "take jacket"], seed=0)
    decision = Agent.load(tmp_path / "policy").act(step)
    peach, plum, jacket = decision.probabilities
    assert decision == trainer.train().act(step)
    assert peach != pytest.approx(plum) == jacket


@pytest.mark.parametrize("device", ["cuda:99", "toaster", "meta"])
def test_a_device_that_is_not_there_is_refused(games, tree, device):
    with pytest.raises(InvalidInput, match=f"Cannot train on the device '{device}'"):
        Trainer(games, tree, device=device)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_a_run_resumed_on_a_gpu_learns_and_is_served_from_the_cpu(games, tree, tmp_path):
    run, hyper = Run(tmp_path / "policy"), Hyperparameters(episodes=300, max_steps=30)
    with pytest.raises(KeyboardInterrupt):
        run.train(Trainer(games, tree, hyper, device="cuda"), progress=interrupt_at(100))
    trainer = Trainer(games, tree, hyper, device="cuda")
    run.train(trainer)
    served, step = (
        Agent.load(run.bundle),
        Step(observation="", commands=["take peach", "take jacket", "look"]),
    )
    assert next(trainer.learner.network.parameters()).device.type == "cuda"
    assert served.act(step).probabilities == pytest.approx(trainer.train().act(step).probabilities, abs=1e-5)
    assert means(evaluate(served.act, houses(UNSEEN, 20, seed=1), plays=2))[0] >= 0.95
