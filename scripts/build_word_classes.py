"""Make kgcache/lexicon/data/: how often each English word is a noun, a verb, an adjective and an adverb.

    python scripts/build_word_classes.py /usr/share/wordnet

The folder is WordNet 3.0's `dict` (Debian's `wordnet-base`). The same input gives the same bytes.
"""

import argparse
import lzma
import re
from collections import defaultdict
from pathlib import Path

DATA = Path(__file__).parents[1] / "kgcache" / "lexicon" / "data"
PARTS = ("noun", "verb", "adj", "adv")
PARTICLES = {"away", "back", "down", "in", "off", "on", "out", "over", "up"}
CLAUSE_FRAME = re.compile(r"\+ (?:26|29) [0-9a-f]{2} ")  # WordNet's frames for "that …" and "whether …"
CLAUSE_OPENERS = {"how", "if", "that", "what", "whether"}
SENSE_KEY_PARTS = {"1": 0, "2": 1, "3": 2, "4": 3, "5": 2}


def rows(path: Path) -> list[list[str]]:
    """The fields of each line about a single word. The licence's lines start with a space."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if line.partition(" ")[0].partition("%")[0].isalpha()]


def weights(folder: Path) -> dict[str, list[int]]:
    """A word's tagged uses in each part of speech, plus one a sense, so that a rare word has weights too."""
    table: dict[str, list[int]] = defaultdict(lambda: [0] * len(PARTS))
    for column, part in enumerate(PARTS):
        for word, _, senses, *_ in rows(folder / f"index.{part}"):
            table[word][column] = int(senses)
    for sense_key, _, uses in rows(folder / "cntlist.rev"):
        word, _, key = sense_key.partition("%")
        column = SENSE_KEY_PARTS[key[0]]
        if word in table and table[word][column]:
            table[word][column] += int(uses)
    # The noun index already tells of the many words that are a noun, in one sense, and nothing else.
    return {word: counts for word, counts in table.items() if counts != [1, 0, 0, 0]}


def particles(folder: Path) -> dict[str, set[str]]:
    """Each verb with the words after it that show it to be a verb: "switch off", "check whether"."""
    following: dict[str, set[str]] = defaultdict(set)
    for line in (folder / "data.verb").read_text(encoding="utf-8").splitlines():
        if line.startswith(" "):
            continue
        _, _, _, count, *fields = line.partition("|")[0].split()
        for word in fields[: 2 * int(count, 16) : 2]:
            verb, _, particle = word.lower().partition("_")
            if particle in PARTICLES:
                following[verb].add(particle)
            elif not particle and CLAUSE_FRAME.search(line):
                following[verb] |= CLAUSE_OPENERS
    return following


def write(name: str, lines: list[str]) -> None:
    (DATA / f"{name}.tsv.xz").write_bytes(lzma.compress("\n".join(sorted(lines)).encode()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("wordnet", type=Path)
    folder = parser.parse_args().wordnet
    write("weights", [f"{word}\t{' '.join(map(str, row))}" for word, row in weights(folder).items()])
    irregular = rows(folder / "verb.exc") + rows(folder / "adj.exc")
    write("irregular", [f"{form}\t{base}" for form, base, *_ in irregular if form != base])
    write("particles", [f"{verb}\t{' '.join(sorted(row))}" for verb, row in particles(folder).items()])


if __name__ == "__main__":
    main()
