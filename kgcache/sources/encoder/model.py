"""Turning names into sentence vectors with an ONNX model."""

from collections.abc import Sequence
from sys import getsizeof

import numpy as np
from numpy.typing import NDArray

from kgcache.caching import Memoized
from kgcache.errors import SourceUnavailable
from kgcache.pacing import paced

Vectors = NDArray[np.float32]

INSTALL = "In a clone of kgcache, run: pip install '.[encoder]'"


class Encoder:
    """A tokenizer and a transformer, given as the bytes of their files. Threads may share one."""

    def __init__(self, tokenizer: bytes, model: bytes) -> None:
        try:
            import onnxruntime
            import tokenizers
        except ModuleNotFoundError as error:
            raise SourceUnavailable(f"The encoder needs the 'encoder' extra. {INSTALL}") from error

        editable = tokenizers.Tokenizer.from_str(tokenizer.decode())
        editable.padding, editable.truncation = None, tokenizers.Truncation(max_length=256)
        self._tokenizer = editable.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # A name is too short for more threads to pay off.
        options.log_severity_level = 4  # Its errors are raised, and need not be printed too.
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._pooled = Memoized[tuple[str, ...], Vectors](lambda texts: self._run(*texts), getsizeof)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One unit vector for each text."""
        return np.array([self.pool(text)[0] for text in paced(texts)], np.float32)

    def pool(self, text: str, *prefixes: str) -> Vectors:
        """A unit vector for the text, and one for each of its `prefixes` as it is read within the text.

        Texts go through the model one at a time. A quantised model scales its activations by the largest value
        in a batch, so in a batch a text's vector would depend on the texts beside it.
        """
        return self._pooled[text, *prefixes]

    def _run(self, text: str, *prefixes: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {key: inputs[key] for key in self._inputs})[0][0]
        # The tokenizer puts one mark before a text and one after it. An empty prefix gets a vector of zeros.
        spans = [states, *(states[1 : len(self._tokenizer.encode(prefix).ids) - 1] for prefix in prefixes)]
        sums = np.array([span.sum(axis=0) for span in spans], np.float32)
        sums /= np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-9)
        return sums
