"""A digest of the linker's answers, over a corpus and trees that never change."""

import hashlib
import json
from itertools import cycle
from pathlib import Path

HERE = Path(__file__).parent
DIGESTS = HERE / "linkers.json"
TEXTS = [
    line.replace("\\n", "\n").replace("\\x1b", "\x1b")
    for line in (HERE / "corpus.txt").read_text(encoding="utf-8").splitlines()
]
FRAMES = ["take {}", "You see a {} here.", "the old {}s are on it", "{}", "Put the {} in the box of {}."]


def digest(first):
    """`first` is the first release's data folder, opened by the code under test."""
    names = [entry.name for entry in first.tree().objects]
    framed = [frame.format(name, name) for name, frame in zip(names, cycle(FRAMES))]
    words = [f"the {name}" for name in names if " " not in name]
    asked = {"default": framed[::12], "kitchen": words, "edited": framed[::24], "own": words[::8]}
    asked |= {"conceptnet": words[1::8], "nouns": framed[1::24]}
    answers = hashlib.sha256()
    for tree, texts in asked.items():
        texts = TEXTS + texts
        for start in range(0, len(texts), 1000):
            for state in first.abstract_batch(texts[start : start + 1000], tree)["states"]:
                mentions = [[m["start"], m["end"], m["concept"], m["classes"]] for m in state["mentions"]]
                answers.update(json.dumps([state["phi"], mentions]).encode())
        answers.update(json.dumps(first.abstract_entities(names[::100], tree=tree)["phi"]).encode())
    return answers.hexdigest()
