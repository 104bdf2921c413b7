"""Every listing is bounded and paged."""

from typing import Annotated

from fastapi import Query

Limit = Annotated[int, Query(ge=1, le=1000, description="The most items to give.")]
Offset = Annotated[int, Query(ge=0, le=10**9, description="How many to skip.")]
