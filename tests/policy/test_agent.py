import math
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs
from pydantic import ValidationError

from kgcache import limits
from kgcache.errors import Conflict
from kgcache.policy.agent import Agent
from kgcache.policy.bundle import load
from kgcache.policy.step import Step

COMMANDS = [
    "look",
    "put peach in fridge",
    "put peach in oven",
    "put peach in stool",
    "take vase from counter",
]


def step(**fields):
    return Step(**{"observation": "", "commands": COMMANDS} | fields)


def test_a_loaded_bundle_answers_as_the_trained_model(agent, trainer):
    assert agent.act(step(seed=1)) == trainer.train().act(step(seed=1))


def test_probabilities_are_the_softmax_of_every_layers_logits(agent, tree):
    decision = agent.act(step(explain=True, greedy=True))
    weights = np.exp(np.sum(decision.logits, axis=0))
    assert np.shape(decision.logits) == (tree.depth + 1, len(COMMANDS))
    assert decision.probabilities == pytest.approx(weights / weights.sum())
    assert decision.command == COMMANDS[decision.index] == "put peach in fridge"


def test_the_order_of_commands_does_not_matter(agent):
    backwards = agent.act(step(commands=COMMANDS[::-1])).probabilities
    assert backwards[::-1] == pytest.approx(agent.act(step()).probabilities, abs=1e-6)


def test_the_layers_above_cannot_tell_two_objects_of_one_class_apart(agent):
    commands = ["put apple in fridge", "put pear in fridge"]
    logits = agent.act(step(commands=commands, explain=True)).logits
    assert logits[0][0] != pytest.approx(logits[0][1], abs=1e-4)
    for apple, pear in logits[2:]:
        assert apple == pytest.approx(pear, abs=1e-5)


def test_a_seed_repeats_on_any_agent_and_is_mixed_with_the_step_count(agent, bundle):
    def episode(agents, seed):
        memory, played = None, []
        for n in range(12):
            alike = step(commands=["zig"] * 9, memory=memory, seed=seed)
            decision = agents[n % len(agents)].act(alike)
            memory, played = decision.memory, [*played, decision.index]
        return played

    assert episode([agent], 5) == episode([Agent.load(bundle), agent], 5) != episode([agent], 6)
    assert len(set(episode([agent], 5))) > 3


def test_samples_follow_the_probabilities(agent):
    commands = ["take vase from oven", "take lamp from oven", "look", "examine oven"]
    decisions = [agent.act(step(commands=commands, seed=seed)) for seed in range(500)]
    counts = Counter(decision.index for decision in decisions)
    assert [counts[i] / 500 for i in range(4)] == pytest.approx(decisions[0].probabilities, abs=0.07)


def test_it_remembers_what_was_really_played_and_what_that_earned(agent):
    peach, plum = "put peach in fridge", "put plum in fridge"
    other = {peach: "take plum from fridge", plum: "take peach from fridge"}
    first = agent.act(step(commands=[*COMMANDS, plum], greedy=True))
    after = {"commands": list(other.values()), "memory": first.memory, "reward": 1, "greedy": True}
    for played, command in other.items():
        assert agent.act(step(**after, last_command=played)).command == command
    assert agent.act(step(**after, last_command=first.command)) == agent.act(step(**after))


def test_another_policys_memory_is_a_conflict(agent):
    with pytest.raises(Conflict, match=Agent.load().id):
        agent.act(step(memory=Agent.load().act(step()).memory))


def test_threads_and_batches_get_the_same_answers(bundle, agent):
    steps = [step(commands=[*COMMANDS, f"take red {n} coat from bed"], seed=n) for n in range(60)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(Agent.load(bundle).act, steps)) == agent.act_batch(steps)


@given(st.lists(st.text(), min_size=1, max_size=5), st.floats(allow_nan=False, allow_infinity=False))
def test_any_commands_and_any_finite_reward_are_scored(agent, commands, reward):
    decision = agent.act(step(commands=commands, reward=reward, last_command=commands[0]))
    assert sum(decision.probabilities) == pytest.approx(1)
    assert math.isfinite(decision.value)


def test_the_most_and_the_longest_commands_are_scored(agent):
    commands = ["ox " * (limits.COMMAND_CHARS // 3), *(f"take coat {n}" for n in range(limits.COMMANDS - 1))]
    commands[-2] = "put peach in fridge"
    decision = agent.act(step(commands=commands, greedy=True))
    assert len(decision.probabilities) == limits.COMMANDS
    assert agent.act(step(commands=commands[::-1])).probabilities[::-1] == pytest.approx(
        decision.probabilities, rel=1e-4
    )


@pytest.mark.parametrize(
    "fields", [{"commands": []}, {"reward": math.nan}, {"reward": math.inf}, {"score": 1}]
)
def test_a_step_that_makes_no_sense_is_refused(fields):
    with pytest.raises(ValidationError, match=next(iter(fields))):
        step(**fields)


def test_another_linker_warns(agent, bundle, tmp_path):
    sound = load(bundle)
    (tmp_path / "old").write_bytes(replace(sound, settings=structs.replace(sound.settings, linker=0)).dumps())
    with pytest.warns(UserWarning, match="trained with linker 0"):
        old = Agent.load(tmp_path / "old")
    assert "linker 0" in old.act(step()).warning
    assert agent.act(step()).warning is None
