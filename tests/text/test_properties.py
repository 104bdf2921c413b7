"""What holds of any text and any tree."""

import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from hypothesis import example, given, settings
from hypothesis import strategies as st

from kgcache.names import normalize
from kgcache.text.abstractor import Abstractor
from kgcache.text.mentions.tokens import split
from kgcache.trees.tree import Entry
from tests.text.test_grammar import SENTENCES
from tests.text.trees import listing, plain

TEXTS = [plain(sentence) for sentence in SENTENCES]
WORDS = sorted({word for text in TEXTS for word in text.split()})
GAPS = [" ", " ", " ", "", "  ", "\n", "\t", "-", "_", " - ", "'", "’s ", "\u0301", "\xa0", "\r\n", '"', "\\"]

pieces = st.tuples(st.sampled_from(WORDS) | st.text(max_size=3), st.sampled_from(GAPS)).map("".join)
texts = st.lists(pieces, max_size=25).map("".join)
names = st.lists(pieces, min_size=1, max_size=3).map("".join).map(str.strip).filter(normalize)


def assert_sound(abstractor, text):
    state, spans = abstractor.abstract(text), abstractor.find(text)
    phi, at = [""] * abstractor.tree.depth, 0
    for mention, (start, end, entry) in zip(state["mentions"], spans, strict=True):
        assert at <= start < end <= len(text)
        assert (mention["start"], mention["end"], mention["text"]) == (start, end, text[start:end])
        classes = abstractor.tree.classes(entry.leaf)
        assert mention["classes"] == ([] if entry.kept else [list(class_.ids) for class_ in classes])
        words = [text[start:end] if entry.kept else class_.label for class_ in classes]
        phi, at = [done + text[at:start] + word for done, word in zip(phi, words, strict=True)], end
    assert state["phi"] == [done + text[at:] for done in phi]


@given(texts)
def test_tokens_and_gaps_are_the_text(text):
    assert "".join(token + gap for token, gap in split(text)) == text


@settings(max_examples=200)
@given(texts)
def test_offsets_index_the_text_and_the_rest_is_untouched(default, text):
    assert_sound(default, text)


@settings(max_examples=150)
@given(st.lists(names, min_size=1, max_size=4, unique_by=normalize), st.randoms(use_true_random=False))
def test_any_name_can_be_listed(listed, rng):
    abstractor = listing(*(Entry(name, kept=rng.random() < 0.2) for name in listed))
    assert_sound(abstractor, "".join(rng.choice(listed + WORDS[:4]) + rng.choice(GAPS) for _ in range(12)))
    for entity in abstractor.entities(listed)["entities"]:
        assert entity["classes"] or entity["kept"]


@given(st.lists(texts, max_size=6))
def test_texts_in_a_batch_do_not_affect_each_other(default, batch):
    assert default.encode(batch) == [default.encode([text])[0] for text in batch]


@given(st.lists(texts.map(lambda text: text[:200]), max_size=6))
@example(["door faces north"] * 2 + ["lamp lights up"])
def test_entities_do_not_affect_each_other(default, entities):
    alone = [default.entities([name])["entities"][0] for name in entities]
    assert default.entities(entities)["entities"] == alone


def test_a_long_batch_equals_its_texts(default):
    assert default.encode(TEXTS * 4) == [default.encode([text])[0] for text in TEXTS] * 4


def test_answers_do_not_depend_on_order_threads_or_full_tables(default):
    expected = dict(zip(TEXTS, default.encode(TEXTS), strict=True))
    abstractor = Abstractor(default.tree)

    def ask(seed):
        rng = random.Random(seed)
        for text in rng.sample(TEXTS, len(TEXTS)):
            noise = " ".join(f"{rng.getrandbits(40)}" for _ in range(12))
            assert abstractor.encode([noise, text])[1] == expected[text]

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(ask, range(4)))


def test_another_process_gives_the_same_bytes(default):
    code = (
        "import json, sys; from kgcache.text.abstractor import Abstractor;"
        "from kgcache.trees.default import default_tree;"
        "sys.stdout.buffer.write(b''.join(Abstractor(default_tree()).encode(json.load(sys.stdin))))"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    output = subprocess.check_output(
        [sys.executable, "-c", code], input=json.dumps(TEXTS).encode(), env=environment
    )
    assert output == b"".join(default.encode(TEXTS))
