"""Word vectors: read from a word2vec or GloVe text file, and seeded at random for every other word."""

import gzip
import hashlib
import zlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kgcache.errors import InvalidInput
from kgcache.names import normalize

Vector = NDArray[np.float32]


@dataclass(frozen=True)
class Embeddings:
    """Every vector has length √size, so that each of its numbers is about 1."""

    size: int
    seed: int = 0
    table: Mapping[str, Vector] = field(default_factory=dict)
    """The pretrained vectors, by normalized word."""

    def vector(self, word: str) -> Vector:
        """The word's pretrained vector, or else a random one that is the same on every machine and release.

        >>> Embeddings(4).vector("apple").shape
        (4,)
        """
        if (known := self.table.get(word)) is not None:
            return known
        # This is a hash, because numpy's generators may change between versions and a bundle must outlive them.
        noise = hashlib.shake_128(f"{self.seed} {word}".encode(errors="replace")).digest(self.size)
        return _scaled(np.frombuffer(noise, np.uint8).astype(np.float32) - 127.5)

    def knows(self, words: str) -> bool:
        """Is there a pretrained vector for the name, or for each of its words?"""
        return words in self.table or all(part in self.table for part in words.split(" "))

    def phrase(self, words: str) -> Vector:
        """A name's pretrained vector, or the mean of its words' if all have one, or else a random one."""
        if words not in self.table and self.knows(words):
            return self.mean(words.split(" "))
        return self.vector(words)

    def mean(self, members: Iterable[str]) -> Vector:
        """The vector of a set of classes, which is the mean of its members' vectors."""
        mean: Vector = np.mean([self.phrase(member) for member in members], axis=0)
        return mean


def read(path: Path, wanted: Collection[str] | None = None, seed: int = 0) -> Embeddings:
    """Read the `wanted` normalized words (default: all) of a word2vec or GloVe text file, gzipped or not."""
    table: dict[str, Vector] = {}
    plain: set[str] = set()
    size = 0
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                # `split()` would also split at a no-break space, which some words contain.
                fields = list(filter(None, line.rstrip("\n").replace("\t", " ").split(" ")))
                if not fields or (not size and len(fields) == 2 and "".join(fields).isdigit()):
                    continue  # blank, or word2vec's "count size" header
                if not size:
                    size = len(_parse(fields[1:], number))
                if len(fields) != size + 1 and (len(fields) <= size or _is_number(fields[-size - 1])):
                    raise ValueError(f"line {number} is not a word and {size} numbers")
                # Some GloVe words hold spaces, and multilingual Numberbatch writes /c/en/word.
                written = " ".join(fields[:-size]).removeprefix("/c/en/")
                word = normalize(written)
                # Of "Rose", "rose" and "rosé" the plain spelling counts, or else the first.
                is_plain = written.replace("_", " ") == word
                is_best = word not in table or (is_plain and word not in plain)
                if word and is_best and (wanted is None or word in wanted):
                    table[word] = _parse(fields[-size:], number)
                    if is_plain:
                        plain.add(word)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InvalidInput(
            f"Cannot read vectors from {path}: {error}. Give a UTF-8 word2vec or GloVe text file."
        ) from error
    if not table:
        raise InvalidInput(f"{path} has no vector for any word that is needed. Give English word vectors.")
    return Embeddings(size, seed, table)


def _parse(fields: list[str], line: int) -> Vector:
    try:
        vector = np.array(fields or [""], np.float32)
    except ValueError:
        raise ValueError(f"line {line} is not a word and its numbers, with spaces between") from None
    if not np.isfinite(vector).all():
        raise ValueError(f"line {line} holds a number that is not finite")
    return _scaled(vector)


def _is_number(field: str) -> bool:
    return field.lstrip("-").replace(".", "", 1).isdigit()


def _scaled(vector: Vector) -> Vector:
    return vector / np.float32(np.sqrt(np.mean(vector * vector)) or 1)
