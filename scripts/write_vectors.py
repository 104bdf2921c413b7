"""Write a spaCy model's vectors for the words of WordNet's nouns as a word2vec text file.

python scripts/write_vectors.py en_core_web_lg vectors.txt [FILE whose words are wanted too]...
"""

import re
import sys
from pathlib import Path

import spacy

from kgcache.lexicon import ENGLISH


def main(model: str, out: str, *files: str) -> None:
    vocab = spacy.load(model).vocab
    text = " ".join([*ENGLISH.wordnet.nouns(), *(Path(file).read_text(encoding="utf-8") for file in files)])
    stems = set(re.findall("[a-z]{2,}", text.lower()))
    words = sorted(word for word in stems | {f"{stem}s" for stem in stems} if vocab.has_vector(word))
    with Path(out).open("w", encoding="utf-8") as lines:
        print(len(words), vocab.vectors_length, file=lines)
        for word in words:
            print(word, *(f"{number:.4g}" for number in vocab.get_vector(word).tolist()), file=lines)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
