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
ID_CHARS = 6 * limits.NAME_CHARS
"""The longest id is that of a ConceptNet set, which joins five names."""
NameOrId = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=ID_CHARS, pattern=_NO_CONTROLS)
]
Text = Annotated[str, StringConstraints(max_length=limits.TEXT_CHARS)]
SourceName = Annotated[
    str, StringConstraints(strip_whitespace=True, to_lower=True, min_length=1, max_length=40)
]
Depths = Annotated[list[Annotated[int, Field(ge=1, le=100, strict=True)]], Field(fail_fast=True)]


class Move(BaseModel):
    """An object, or a class with exactly the objects that it has at its layer, goes under another class."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: NameOrId = Field(description="An object's name, or a class's label or id.")
    layer: int | None = Field(
        None,
        ge=0,
        le=limits.LAYERS,
        strict=True,
        description="The class's layer, or 0 for an object. If it is left out, a listed object is meant, "
        "or else the class at its highest layer.",
    )
    to: NameOrId | None = Field(
        description="A class's label or id, or user:NAME for a new class. "
        "Null moves an object back to the place of its own sense."
    )


class Corrections(BaseModel):
    """The fields of `POST /trees` that correct or extend a base tree."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        json_schema_extra={"examples": [{"moves": [{"name": "tomato", "to": "fruit"}]}]},
    )

    objects: list[Name] = Field([], max_length=limits.OBJECTS, fail_fast=True, description="Object names.")
    senses: dict[Name, Name] = Field(
        {}, max_length=limits.OBJECTS, fail_fast=True, description="The concept that each name must take."
    )
    moves: list[Move] = Field(
        [], max_length=limits.OBJECTS, fail_fast=True, description="Objects and classes to move."
    )
    parents: dict[Name, Name] = Field(
        {},
        max_length=limits.OBJECTS,
        fail_fast=True,
        description="A short form of `moves`: each name or class, and its new class.",
    )
    keep: list[Name] = Field(
        [], max_length=limits.OBJECTS, fail_fast=True, description="Names to leave as they are."
    )
    release: list[Name] = Field(
        [], max_length=limits.OBJECTS, fail_fast=True, description="Kept names to abstract again."
    )

    def all_moves(self) -> list[Move]:
        return [*self.moves, *(Move(name=name, to=target) for name, target in self.parents.items())]


class TreeSpec(Corrections):
    """An option that is left out is taken from the base tree, or else has its default."""

    model_config = ConfigDict(json_schema_extra=None)

    texts: list[Text] = Field(
        [], max_length=limits.TEXTS, fail_fast=True, description="Game texts to find objects in."
    )
    edges: list[tuple[Name, Name]] = Field(
        [],
        max_length=2 * limits.OBJECTS,
        fail_fast=True,
        description="Your own tree, as [child, parent] pairs.",
    )
    base: Name | None = Field(
        None, description="A tree to derive from. Objects that you do not correct keep their classes."
    )
    source: (
        SourceName | Annotated[list[SourceName], Field(min_length=1, max_length=8, fail_fast=True)] | None
    ) = Field(None, description="A source that `GET /sources` lists, or several to weigh. Default: wordnet.")
    sets: bool | None = Field(
        None, description="Make ConceptNet's classes the paper's sets of parents, rather than clusters."
    )
    depth: int | None = Field(
        None, ge=1, le=limits.LAYERS, strict=True, description="The most layers to keep. Default: 6."
    )
    collapse: Literal["auto", "none"] | Depths | None = Field(
        None,
        description="auto (the default) chooses layers by information, none keeps every depth, "
        "and a list names the depths to fold.",
    )
    nouns: Literal["objects", "all"] | None = Field(
        None, description="Which unlisted nouns are mentions: objects (default) or all."
    )


def spellings(names: Iterable[str]) -> dict[str, str]:
    """Choose one spelling for each normalized name. The choice does not depend on the order of the names.

    >>> spellings(["T-shirt", "Apple", "apple"])
    {'apple': 'apple', 't shirt': 'T-shirt'}
    """
    written = {normalize(name): name for name in sorted(set(names))}
    if "" in written:
        raise InvalidInput(f"{written['']!r} is not a name: it has only spaces, hyphens or accents.")
    return dict(sorted(written.items()))
