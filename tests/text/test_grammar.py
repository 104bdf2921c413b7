from pathlib import Path

import pytest

from kgcache.text.mentions.finder import object_names
from tests.text.trees import listing, marked, plain

LINES = Path(__file__).with_name("marked.txt").read_text(encoding="utf-8").splitlines()
SENTENCES = [line for line in LINES if line and not line.startswith("#")]
AMBIGUOUS = [
    "can",
    "saw",
    "sink",
    "watch",
    "orange",
    "safe",
    "remote",
    "well",
    "iron",
    "tie",
    "rose",
    "stand",
]
AMBIGUOUS += ["painting", "light", "drink", "plant", "can opener", "trash can", "washing machine"]
AMBIGUOUS += ["chest of drawers", "T-shirt", "black pepper", "zorkmid"]
FRAMES = [
    "take {}",
    "take {} from shelf",
    "put hat on {}",
    "move hat to {}",
    "go to {} 1",
    "You see a {}.",
    "You see a dirty {} here.",
    "The {} is empty.",
    "The {} contains a hat.",
    "On the {} you see a hat.",
    "You see a hat, a {} and a pot.",
    "You are carrying:\n  {}\n  hat",
]


@pytest.mark.parametrize("sentence", SENTENCES)
def test_mentions_are_as_marked(default, sentence):
    assert marked(default, plain(sentence)) == sentence


@pytest.mark.parametrize("name", AMBIGUOUS)
def test_commands_and_descriptions_agree_on_a_name(name):
    abstractor = listing(name)
    for frame in FRAMES:
        assert marked(abstractor, frame.format(name), only_listed=True) == frame.format(f"[{name}]")


@pytest.mark.parametrize("word", ["day", "kind", "nightmare", "time", "thing", "idea", "way", "xyzzy"])
def test_what_is_no_object_is_no_mention(default, word):
    assert default.find(f"You remember the {word}.") == []


def test_all_nouns_are_mentions_under_the_papers_rule():
    text = "What a horrible [day]! You can see an open [door] in the [nightmare], and a xyzzy."
    assert marked(listing(nouns="all"), plain(text)) == text


def test_a_noun_does_not_modify_itself(default):
    assert marked(default, "ox ox ox") == "[ox] [ox] [ox]"


def test_a_line_ends_a_phrase(default):
    assert marked(default, "table\nlamp\tkey\r\ncoffee  table") == "[table]\n[lamp]\t[key]\r\n[coffee  table]"


def test_object_names_are_base_forms_once_each():
    texts = ["Put the dirty socks in the washing machine.", "take sock", "take alarmclock 1", "What a day!"]
    assert object_names(texts) == ["alarm clock", "sock", "washing machine"]
    assert "day" in object_names(texts, nouns="all")
    assert object_names([]) == []
