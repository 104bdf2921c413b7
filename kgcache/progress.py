"""How long work reports its progress, to a bar or a job."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with the stage, the units done and their total, if known. It may raise, to cancel the work."""


def silent(stage: str, done: int, total: int | None) -> None:
    """Report nothing."""
