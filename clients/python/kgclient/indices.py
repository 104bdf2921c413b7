"""Mentions as arrays of class indices, for a network. It needs numpy."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kgclient.fields import FIELDS, key_of

PADDING = -1

Shapes = Mapping[str, int | Sequence[int]]
"""How many mentions of each field to keep. A list such as `commands` needs two numbers: texts, and mentions in each."""


class ClassIndices:
    """Turns a wrapper's info, or an answer of `abstract`, into arrays of fixed shapes.

    A field's array is named as its φ is: `classes`, `classes_commands` and so on. Its last axis holds a
    mention's index in each of `vocabulary["layers"]`, and `PADDING` where there is no mention or no class.
    `command_mask` has a 1 for each command. A batch of games adds a first axis.

    >>> layers = [[{"ids": ["entity"]}, {"ids": ["fruit"]}], [{"ids": ["entity"]}]]
    >>> answer = {"tree": "t", "phi": ["fruit", "entity"], "mentions": [{"classes": [["fruit"], ["entity"]]}]}
    >>> ClassIndices({"tree": "t", "layers": layers}, {"text": 2})(answer)["classes"].tolist()
    [[1, 0], [-1, -1]]
    """

    def __init__(self, vocabulary: Mapping[str, Any], shapes: Shapes) -> None:
        self.tree: str = vocabulary["tree"]
        self.sizes = [len(layer) for layer in vocabulary["layers"]]
        """How many classes each layer has: the rows of its embedding table."""
        self.shapes = {field: _shape(field, shape) for field, shape in shapes.items()}
        self._layers = [
            {tuple(class_["ids"]): index for index, class_ in enumerate(layer)}
            for layer in vocabulary["layers"]
        ]

    def __call__(self, info: Mapping[str, Any]) -> dict[str, NDArray[Any]]:
        trees = {info["tree"]} if isinstance(info["tree"], str) else set(info["tree"]) - {None}
        if trees != {self.tree}:
            raise ValueError(f"The vocabulary is of another tree. Abstract with `tree={self.tree!r}`.")
        batch = () if isinstance(info["phi"][0], str) else (len(info["phi"]),)
        arrays: dict[str, NDArray[Any]] = {}
        for field, shape in self.shapes.items():
            if (mentions := info.get(key_of("mentions", field))) is None:
                raise LookupError(f"The game gave no {field}. Tell the wrapper where with `{field}=`.")
            classes = np.full((*batch, *shape, len(self.sizes)), PADDING, np.int64)
            self._fill(classes, mentions, field)
            arrays[key_of("classes", field)] = classes
            if field == "commands":
                counts = [[len(game or ())] for game in mentions] if batch else len(mentions)
                arrays["command_mask"] = (np.arange(shape[0]) < counts).astype(np.int8)
        return arrays

    def _fill(self, array: NDArray[np.int64], items: Sequence[Any], field: str) -> None:
        if len(items) > len(array):
            warnings.warn(
                f"A step's {field} did not fit {self.shapes[field]}, and was cut short.", stacklevel=1
            )
        for part, item in zip(array, items, strict=False):
            if isinstance(item, dict) != (part.ndim == 1):
                raise ValueError(
                    f"The shape of {field} needs one number for a text, and two for a list of them."
                )
            if part.ndim > 1:
                self._fill(part, item or (), field)
            elif item["classes"]:
                part[:] = [
                    layer[tuple(ids)] for layer, ids in zip(self._layers, item["classes"], strict=True)
                ]


def _shape(field: str, shape: int | Sequence[int]) -> tuple[int, ...]:
    sizes = tuple(shape) if isinstance(shape, Sequence) else (shape,)
    if field not in FIELDS:
        raise ValueError(f"{field!r} is not one of {', '.join(FIELDS)}.")
    if field == "commands" and len(sizes) != 2:
        raise ValueError("The shape of commands is (how many commands, how many mentions of each).")
    return sizes
