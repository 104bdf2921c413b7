"""A way for a server to pause the library's long loops, so that its small requests are not kept waiting."""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

PACER: ContextVar[Callable[[Iterable[Any]], Iterable[Any]]] = ContextVar("pacer", default=iter)
"""Wraps every `paced` loop of the current context. By default it changes nothing."""


def paced(items: Iterable[T]) -> Iterable[T]:
    """Mark a loop whose length depends on a user's input as one that may pause between items."""
    return PACER.get()(items)
