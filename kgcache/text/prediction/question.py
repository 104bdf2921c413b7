"""What a user asks a prediction for."""

from pydantic import BaseModel, ConfigDict, Field

from kgcache import limits
from kgcache.trees.spec import Name


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")

    samples: list[tuple[Name, Name]] = Field(
        min_length=1,
        max_length=limits.MENTIONS,
        fail_fast=True,
        description="The examples, as [object, label] pairs. A label may be a place, an action or a category.",
        examples=[[["apple", "fridge"], ["cheese", "fridge"], ["shirt", "wardrobe"], ["coat", "wardrobe"]]],
    )
    objects: list[Name] = Field(
        max_length=limits.PREDICTIONS,
        fail_fast=True,
        description="The names to predict a label for. With none, the answer has only the rule.",
        examples=[["pear", "jeans"]],
    )
    encoder: bool = Field(
        False, description="Also use the sentence encoder, which `kgcache sources import encoder` fetches."
    )
