"""A slice of a long listing."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from pydantic import BaseModel, Field

Row = TypeVar("Row")
Item = TypeVar("Item")

PAGE_SIZE = 100


class Page(BaseModel, Generic[Item]):
    total: int = Field(description="How many there are in all. Raise `offset` for the rest.")
    offset: int
    items: list[Item]


def page(rows: Sequence[Row], view: Callable[[Row], Item], offset: int, limit: int) -> Page[Item]:
    """Build views for the rows on one page only.

    >>> page("abcde", str.upper, offset=3, limit=10)
    Page(total=5, offset=3, items=['D', 'E'])
    """
    return Page(total=len(rows), offset=offset, items=[view(row) for row in rows[offset : offset + limit]])
