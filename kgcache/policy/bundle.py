"""A policy as one portable safetensors file: weights, vectors, settings, its tree and how it was trained.

The file is a header and flat arrays, so it holds no path and no code, and is checked without torch.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from kgcache import limits
from kgcache.caching import cached_property
from kgcache.errors import InvalidInput
from kgcache.lexicon import LINKER
from kgcache.policy.architectures import HISTORY, READER, network_of
from kgcache.policy.history import features as history
from kgcache.policy.hyperparameters import MAX_WIDTH
from kgcache.policy.reader import scorer as reader
from kgcache.policy.reader.goals import GoalVocabulary
from kgcache.trees.formats import document
from kgcache.trees.tree import Tree

SHIPPED = Path(__file__).with_name("shipped")
TIDY = SHIPPED / "tidy.safetensors"
VERSION = 3
"""Raise it when the arrays or the features change meaning, and go on reading the older ones."""

_HEADER_BYTES = 64 * 1024
_DOCUMENT_BYTES = {"settings": 64 * 1024, "words": 16 * limits.MIB, "tree": limits.TREE_BYTES}
_LARGEST = 1e4
"""The largest weight that a bundle may hold. No trained weight comes near it, and below it no logit overflows."""

Arrays = dict[str, NDArray[Any]]


class Training(Struct, frozen=True):
    games: int
    """How many different games it played."""
    steps: int
    reward: float
    """The mean share of a game's score, over the last tenth of its episodes."""
    vectors: str | None = None
    """The name of the file of pretrained vectors."""


class ReaderSettings(Struct, frozen=True):
    """What format 3 added for the reader."""

    repeat_penalty: Annotated[float, Meta(ge=0, le=100)] = 2.5
    needs_goal: bool = False
    """Whether its training games were told apart by their goals."""
    goal_cues: Annotated[tuple[Annotated[str, Meta(max_length=100)], ...], Meta(max_length=8)] = ()
    """The phrases that led up to the goal in its training games' first observations."""


class Settings(Struct, frozen=True):
    hyperparameters: dict[str, str | bool | int | float]
    training: Training
    layers: Annotated[int, Meta(ge=1, le=limits.LAYERS + 1)]
    hidden: Annotated[int, Meta(ge=1, le=MAX_WIDTH)]
    architecture: str = HISTORY
    """Bundles of format 1 name none, because `history` was the only one."""
    linker: int = LINKER
    reads: tuple[str, ...] = ()
    """The optional texts that its games had."""
    temperature: Annotated[float, Meta(ge=0.01, le=100)] = 1.0
    reader: ReaderSettings | None = None
    # The rest are the history architecture's.
    embedding_size: Annotated[int, Meta(ge=1, le=MAX_WIDTH)] = 1
    embedding_seed: int = 0
    text: bool = False
    history: bool = True

    def shapes(self, words: "Words") -> dict[str, tuple[int, ...]]:
        """The shapes that the bundle's arrays must have."""
        if self.architecture == HISTORY:
            return history.shapes(self.layers, self.hidden, self.embedding_size, len(words.pretrained))
        goals = words.goals.shapes() if words.goals else {}
        if self.architecture == READER:
            return reader.shapes(len(words.met), self.layers, self.hidden) | goals
        make = network_of(self.architecture)
        import torch

        with torch.device("meta"):
            network = make(len(words.met), self.layers, self.hidden)
        return {name: tuple(weight.shape) for name, weight in network.state_dict().items()} | goals


class Words(Struct, frozen=True, omit_defaults=True):
    met: list[str]
    """The features or words that it was trained on: the rows of the reader's `table`."""
    pretrained: list[str]
    """The rows of the array `vectors`."""
    goals: GoalVocabulary | None = None


class _Stamp(Struct):
    version: Annotated[int, Meta(ge=1)]
    checksum: str = ""


@dataclass(frozen=True)
class Manifest:
    id: str
    tree: Tree
    settings: Settings

    @property
    def warning(self) -> str | None:
        if self.settings.linker == LINKER:
            return None
        return (
            f"This policy was trained with linker {self.settings.linker} and runs with linker {LINKER}, "
            "which may find other mentions. Evaluate it again, or retrain it."
        )

    def summary(self) -> dict[str, Any]:
        """The manifest as JSON, for listings."""
        warning = {"warning": self.warning} if self.warning else {}
        return {"id": self.id, "tree": self.tree.id, **msgspec.to_builtins(self.settings), **warning}


@dataclass(frozen=True)
class Bundle:
    tree: Tree
    settings: Settings
    words: Words
    arrays: Arrays

    @cached_property
    def manifest(self) -> Manifest:
        """The id hashes what decides the policy's answers, not the record of its training."""
        settings = self.settings
        content: tuple[Any, ...] = (
            self.tree.id,
            self.words,
            settings.embedding_seed,
            settings.linker,
            settings.text,
        )
        if (settings.architecture, settings.history) != (HISTORY, True):  # so that format 1 keeps its ids
            content += settings.architecture, settings.history, settings.reads, settings.temperature
        if settings.reader:  # so that format 2 keeps its ids
            content += (settings.reader,)
        return Manifest(digest(self.arrays | {"": _bytes(content)})[:32], self.tree, self.settings)

    def dumps(self) -> bytes:
        tree = np.frombuffer(document.dumps(self.tree), np.uint8)
        arrays = self.arrays | {"settings": _bytes(self.settings), "words": _bytes(self.words), "tree": tree}
        for name, most in _DOCUMENT_BYTES.items():
            limits.check(arrays[name].size, most, f"bytes in a bundle's {name}")
        data = save(arrays, {"kgcache-policy": msgspec.json.encode(_Stamp(VERSION, digest(arrays))).decode()})
        limits.check(len(data), limits.BUNDLE_BYTES, "bytes in a bundle")
        return data


def check_room(tree: Tree) -> None:
    """Refuse, before any training, a tree that no bundle could hold."""
    limits.check(len(document.dumps(tree)), _DOCUMENT_BYTES["tree"], "bytes in a bundle's tree")


def check(path: Path) -> Manifest:
    """Refuse, with `InvalidInput`, any file that an agent could not act from."""
    return load(path).manifest


def load(path: Path) -> Bundle:
    try:
        limits.check(path.stat().st_size, limits.BUNDLE_BYTES, "bytes in a bundle")
        with path.open("rb") as raw:
            if int.from_bytes(raw.read(8), "little") > _HEADER_BYTES:
                raise ValueError("it does not begin as a safetensors file does")
        with safe_open(path, "numpy") as file:
            return _read(file)
    except InvalidInput:
        raise
    except OSError as error:
        raise InvalidInput(f"Cannot read the policy {path}: {error.strerror or error}.") from error
    except (SafetensorError, msgspec.DecodeError, ValueError, RecursionError) as error:
        raise InvalidInput(
            f"This is not a sound policy bundle: {str(error)[:300]}. Use the file that `kgcache train` wrote."
        ) from error


def _read(file: Any) -> Bundle:
    stamped = (file.metadata() or {}).get("kgcache-policy")
    if stamped is None:
        raise ValueError("it holds some other model")
    stamp = msgspec.json.decode(stamped, type=_Stamp)
    if stamp.version > VERSION:
        raise InvalidInput(f"This bundle has format {stamp.version}, from a newer release. Upgrade kgcache.")

    documents = {name: _document(file, name) for name in _DOCUMENT_BYTES}
    settings = msgspec.json.decode(documents["settings"].data, type=Settings)
    words = msgspec.json.decode(documents["words"].data, type=Words)
    shapes = settings.shapes(words)
    if strangers := set(file.keys()) ^ {*documents, *shapes}:
        raise ValueError(f"the array {min(strangers)!r} is missing or out of place")
    arrays = {name: _array(file, name, shape) for name, shape in shapes.items()}
    if digest(arrays | documents) != stamp.checksum:
        raise ValueError("its checksum is wrong")

    tree = document.loads(documents["tree"].tobytes())
    if settings.layers not in (1, tree.depth + 1):
        raise ValueError(f"it has {settings.layers} networks for a tree of {tree.depth} layers")
    return Bundle(tree, settings, words, arrays)


def _document(file: Any, name: str) -> NDArray[np.uint8]:
    described = file.get_slice(name)
    shape = described.get_shape()
    if described.get_dtype() != "U8" or len(shape) != 1:
        raise ValueError(f"its {name} is not text")
    limits.check(shape[0], _DOCUMENT_BYTES[name], f"bytes in a bundle's {name}")
    return np.asarray(file.get_tensor(name))


def _array(file: Any, name: str, shape: tuple[int, ...]) -> NDArray[np.float32]:
    described = file.get_slice(name)
    if described.get_dtype() not in ("F16", "F32") or tuple(described.get_shape()) != shape:
        raise ValueError(f"{name} is not floats of shape {shape}")
    array = np.asarray(file.get_tensor(name))
    if not np.abs(array, dtype=np.float32).max(initial=0) <= _LARGEST:
        raise ValueError(f"{name} holds a number that is not finite, or is past {_LARGEST:g}")
    return array


def _bytes(value: object) -> NDArray[np.uint8]:
    return np.frombuffer(msgspec.json.encode(value), np.uint8)


def digest(arrays: Mapping[str, NDArray[Any]]) -> str:
    hashed = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        hashed.update(f"{name} {array.shape}".encode())
        hashed.update(np.ascontiguousarray(array).data)
    return hashed.hexdigest()
