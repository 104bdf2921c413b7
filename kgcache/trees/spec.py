"""What a user asks for when building a tree."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from kgcache import limits
from kgcache.errors import InvalidInput
from kgcache.names import normalize

_NO_CONTROLS = r"^[^\x00-\x08\x0e-\x1f\x7f]*$"

Name = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=limits.NAME_CHARS, pattern=_NO_CONTROLS
    ),
]
Text = Annotated[str, StringConstraints(max_length=limits.TEXT_CHARS)]
SourceName = Annotated[
    str, StringConstraints(strip_whitespace=True, to_lower=True, min_length=1, max_length=40)
]


class TreeSpec(BaseModel):
    """Options left out are the base tree's, or else the defaults."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    objects: list[Name] = Field([], max_length=limits.OBJECTS, description="Object names.")
    texts: list[Text] = Field([], max_length=limits.TEXTS, description="Game texts to find objects in.")
    edges: list[tuple[Name, Name]] = Field(
        [], max_length=2 * limits.OBJECTS, description="Your own tree, as [child, parent] pairs."
    )
    base: Name | None = Field(
        None, description="A tree to derive from; untouched objects keep their classes."
    )
    source: SourceName | Annotated[list[SourceName], Field(min_length=1, max_length=8)] | None = Field(
        None, description="A source that `GET /sources` lists, or several to weigh. Default: wordnet."
    )
    sets: bool | None = Field(
        None, description="Make ConceptNet's classes the paper's sets of parents, rather than clusters."
    )
    depth: int | None = Field(
        None, ge=1, le=limits.LAYERS, strict=True, description="The most layers to keep. Default: 6."
    )
    collapse: Literal["auto", "none"] | list[Annotated[int, Field(ge=1, le=100, strict=True)]] | None = Field(
        None,
        description="auto (default) picks cuts by information, none keeps every depth, a list folds those.",
    )
    senses: dict[Name, Name] = Field(
        {}, max_length=limits.OBJECTS, description="Name → the concept that it must take."
    )
    parents: dict[Name, Name] = Field(
        {}, max_length=limits.OBJECTS, description="Name or class → the class to move it under."
    )
    keep: list[Name] = Field([], max_length=limits.OBJECTS, description="Names to leave as they are.")
    release: list[Name] = Field([], max_length=limits.OBJECTS, description="Kept names to abstract again.")
    nouns: Literal["objects", "all"] | None = Field(
        None, description="Which unlisted nouns are mentions: objects (default) or all."
    )


def spellings(names: Iterable[str]) -> dict[str, str]:
    """One spelling of each name, by normalized name, whatever their order.

    >>> spellings(["T-shirt", "Apple", "apple"])
    {'apple': 'apple', 't shirt': 'T-shirt'}
    """
    written = {normalize(name): name for name in sorted(set(names))}
    if "" in written:
        raise InvalidInput(f"{written['']!r} is not a name: it has only spaces, hyphens or accents.")
    return dict(sorted(written.items()))
