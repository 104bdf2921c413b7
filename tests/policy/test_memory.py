import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.policy.history.memory import KEYS, History, Keys
from kgcache.policy.memory import policy_of, seal, unseal

POLICY = "0123456789abcdef" * 2


def test_memory_stays_within_its_limit_and_keeps_what_is_in_use():
    rng, memory = random.Random(0), History(POLICY)
    for _ in range(5_000):
        memory.state, memory.last = rng.getrandbits(32), Keys(7, *(rng.getrandbits(32) for _ in range(4)))
        memory.record(-1e308)
    assert len(memory.played) == len(memory.earned) == KEYS
    assert 7 in memory.played
    assert len(seal(memory)) <= limits.MEMORY_BYTES
    assert unseal(seal(memory), History) == memory


def test_any_changed_or_missing_character_is_noticed():
    text = seal(History(POLICY, steps=3, played={5: 1}))
    assert policy_of(text) == POLICY
    for i in range(len(text)):
        for damaged in text[:i], text[:i] + ("A" if text[i] != "A" else "B") + text[i + 1 :]:
            with pytest.raises(InvalidInput, match="`memory` is damaged"):
                policy_of(damaged)


@given(st.text())
def test_other_text_is_refused(text):
    with pytest.raises(InvalidInput):
        policy_of(text)


@pytest.mark.parametrize(
    "fields",
    [
        {"steps": -1},
        {"played": {1: -1}},
        {"played": dict.fromkeys(range(KEYS + 1), 1)},
        {"earned": {1: 1}},
        {"policy": "../tidy"},
    ],
)
def test_a_right_checksum_does_not_excuse_wrong_contents(fields):
    memory = History()
    for name, value in fields.items():
        setattr(memory, name, value)
    with pytest.raises(InvalidInput):
        unseal(seal(memory), History)
